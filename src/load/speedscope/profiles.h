/* A file of speedscope's own format. Its frames may follow the profiles that refer to them. */
#pragma once

#include "base/array.h"
#include "load/speedscope/builder.h"

struct document_frame {
    name_id name, file;
    uint32_t line;
    uint32_t procedure;
};

struct document_event {
    double at, frame;
    bool opens;
};

struct document_profile {
    name_id name, type, unit;
    double end;
    number_list frames; /* the stacks of all samples, concatenated */
    ARRAY(size_t) sample_ends;
    number_list weights;
    ARRAY(struct document_event) events;
    bool is_cut;
};

/* A zeroed one is empty. */
struct document {
    name_id exporter;
    ARRAY(struct document_frame) frames;
    bool has_all_frames;
    ARRAY(struct document_profile) profiles;
};

/* Reads the value of the file's current member, if its key is one of this format's. */
bool speedscope_read_member(struct document *document, struct stack_builder *builder);
/* For a file that is cut short: drops what is unfinished, and returns whether anything is left. */
bool speedscope_salvage(struct document *document);
void speedscope_build(struct document *document, struct stack_builder *builder);
void speedscope_free(struct document *document);
