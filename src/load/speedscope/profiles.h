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
    number_list frames; /* of one sample after another */
    ARRAY(size_t) sample_ends;
    number_list weights;
    ARRAY(struct document_event) events;
};

/* A zeroed one is empty. */
struct document {
    name_id exporter;
    ARRAY(struct document_frame) frames;
    ARRAY(struct document_profile) profiles;
};

/* Reads the value of the file's current member, if its key is one of this format's. */
bool speedscope_read_member(struct document *document, struct stack_builder *builder);
void speedscope_build(struct document *document, struct stack_builder *builder);
void speedscope_free(struct document *document);
