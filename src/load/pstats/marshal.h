/* Decodes the part of Python's marshal encoding that cProfile's files use. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/input.h"

/* The error message for a file from Python's other profiler. */
#define MARSHAL_USE_CPROFILE                                                                       \
    "written by Python's module profile, which does not time the calls; use cProfile"

struct marshal_value {
    enum {
        MARSHAL_UNFINISHED, /* a container whose members are still being read */
        MARSHAL_NUMBER,
        MARSHAL_STRING,
        MARSHAL_TUPLE,
        MARSHAL_DICTIONARY
    } kind;
    bool is_or_has_dictionary;
    size_t offset; /* in the file */
    double number;
    struct bytes text;
    uint32_t first, count; /* its range in `members`; a dictionary alternates keys and values */
    uint32_t cached_id;    /* NO_ID, until the caller caches its own id for this value here */
};

/* The first value is the outermost. Texts point into the input's bytes. */
struct marshal {
    ARRAY(struct marshal_value) values;
    id_list members;
    bool is_truncated; /* the file ends early; the outermost value has its complete entries */
};

/* Decodes the input's first value. The caller must free `marshal` even after a failure. */
bool marshal_read(struct marshal *marshal, struct input *input);
void marshal_free(struct marshal *marshal);

static inline struct marshal_value *
marshal_member(const struct marshal *marshal, const struct marshal_value *container, uint32_t at)
{
    return &marshal->values.items[marshal->members.items[container->first + at]];
}
