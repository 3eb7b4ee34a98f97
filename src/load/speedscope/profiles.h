/* Reads speedscope's own JSON format. A file (a "document") has a table of frames, and "profiles"
 * that each hold one thread's samples or events. The frames may come last, so the whole file is
 * read before the tree is built. */
#pragma once

#include "base/array.h"
#include "load/speedscope/builder.h"

struct document_frame {
    name_id name, file;
    uint32_t line;      /* 0 if unknown */
    uint32_t procedure; /* set by speedscope_build */
};

struct document_event {
    double at, frame; /* the time, and an index in document.frames */
    bool opens;       /* the frame is entered, not left */
};

struct document_profile {
    name_id name, type, unit;  /* the type is "sampled" or "evented" */
    double end;                /* the time at which it ends, or NaN */
    number_list frames;        /* all samples' stacks, outermost first, as indices of frames */
    ARRAY(size_t) sample_ends; /* by sample: where its stack ends in `frames` */
    number_list weights;       /* by sample: its cost, in `unit` */
    ARRAY(struct document_event) events;
    bool is_truncated; /* the file ends inside this profile */
};

/* A zeroed struct is empty. */
struct document {
    name_id exporter; /* the tool that wrote the file */
    ARRAY(struct document_frame) frames;
    bool has_all_frames; /* the table of frames was read to its end */
    ARRAY(struct document_profile) profiles;
};

/* Reads the value of the current JSON key. Returns false if this format has no such key. */
bool speedscope_read_member(struct document *document, struct stack_builder *builder);
/* Drops the unfinished end of a truncated file. Returns whether anything is left. */
bool speedscope_salvage(struct document *document);
/* Adds the document's profiles to the builder. */
void speedscope_build(struct document *document, struct stack_builder *builder);
void speedscope_free(struct document *document);
