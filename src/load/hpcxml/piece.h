/* A stretch of the file that any thread can parse by itself, on the guess that it lies between the
 * scopes of the data section. Whoever takes its events must check that guess. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "load/hpcxml/scopes.h"

struct piece_event {
    enum { EVENT_VALUE, EVENT_OPEN, EVENT_CLOSE } kind;
    uint32_t column;
    double amount;
};

typedef ARRAY(char) text_buffer;

struct piece {
    text_buffer text;
    bool ends_before_tag;

    /* Set by piece_parse. */
    bool is_plain;          /* nothing but scopes and values, all known and without an error */
    ARRAY(enum tag) closed; /* the elements from before it that it ends, innermost first */
    ARRAY(struct piece_event) events;
    ARRAY(struct opening) openings; /* one for each EVENT_OPEN */
    uint64_t newlines;
};

/* What all pieces are parsed with. */
struct piece_context {
    const struct tables *tables;
    struct bytes prolog; /* all before the root element: the encoding, and defaults in the DTD */
};

/* Whether a root element can follow these bytes. */
bool piece_prolog_is_whole(struct bytes prolog);

void piece_parse(struct piece *piece, const struct piece_context *context);

/* Whether its events are what a parser that had read all before it would report. */
bool piece_fits(const struct piece *piece, const struct scopes *scopes);
void piece_apply(const struct piece *piece, struct scopes *scopes);
void piece_free(struct piece *piece);
