/* A piece of the file that any thread can parse, on the assumption that it starts between two tags
 * of the data section. Check that with piece_matches_scopes before using its events. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "load/hpcxml/scopes.h"

struct piece_event {
    enum { EVENT_VALUE, EVENT_OPEN, EVENT_CLOSE } kind;
    uint32_t column; /* this and `amount` are set only for EVENT_VALUE */
    double amount;
};

typedef ARRAY(char) text_buffer;

struct piece {
    text_buffer text;
    bool ends_before_tag; /* the byte after `text` is a "<" */

    /* Set by piece_parse. */
    bool is_usable; /* it has only known scopes and values, and no error */
    /* The elements that earlier pieces opened and this one closes, innermost first. */
    ARRAY(enum tag) outer_end_tags;
    ARRAY(struct piece_event) events;
    ARRAY(struct start_tag) start_tags; /* one for each EVENT_OPEN */
    uint64_t newlines;
};

/* The data that the parsers of all pieces share. */
struct piece_context {
    const struct tables *tables;
    /* The text before the root element, which gives the encoding and the DTD's defaults. */
    struct bytes prolog;
};

/* Whether these bytes are a complete XML prolog, so that the root element can follow. */
bool piece_prolog_is_complete(struct bytes prolog);

void piece_parse(struct piece *piece, const struct piece_context *context);

/* Whether the piece's events are certainly those that a parser would report if it had read the file
 * from its start. */
bool piece_matches_scopes(const struct piece *piece, const struct scopes *scopes);
/* Passes the piece's events to `scopes`, in order. */
void piece_apply(const struct piece *piece, struct scopes *scopes);
void piece_free(struct piece *piece);
