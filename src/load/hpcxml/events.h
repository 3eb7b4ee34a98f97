/* Decodes the elements of the data section: looks up their ids and reads their numbers. This works
 * on any piece of the file, without knowing what came before it. */
#pragma once

#include "load/hpcxml/tables.h"

enum tag {
    TAG_UNKNOWN,
    TAG_VALUE,
    TAG_FRAME,
    TAG_PR, /* <Pr>: a procedure, which is inlined if `is_alien` */
    TAG_CALL,
    TAG_LOOP,
    TAG_STATEMENT,
    /* These occur only in flat profiles. */
    TAG_MODULE,
    TAG_FILE,
    TAG_PROCEDURE,
    TAG_ALIEN, /* "alien" is HPCToolkit's word for inlined code */
};

/* A scope's start tag. `id`, `trace_id`, `file` and `module` are NO_ID if the tag lacks them. */
struct start_tag {
    enum tag tag;
    bool is_alien;               /* the code is inlined */
    uint32_t id, trace_id, line; /* the threads' values use `id`, and traces use `trace_id` */
    name_id file, module;
    uint32_t routine; /* an index into the table of routines, or NO_ID */
    name_id name;     /* the routine's name, if it is not in the table */
};

/* An <M> element: one metric's value for the enclosing scope. */
struct value {
    uint32_t column; /* an index into the table of columns */
    double amount;
};

struct decoder {
    const struct tables *tables;
    struct xml *xml;
    /* Interns names that are in no table. If it is NULL, such a name makes decoding fail. */
    struct profile *profile;
};

bool decode_start_tag(const struct decoder *decoder, enum tag tag,
                      const struct xml_element *element, struct start_tag *start_tag);
bool decode_value(const struct decoder *decoder, const struct xml_element *element,
                  struct value *value);

const char *tag_name(enum tag tag);

static inline enum tag tag_from_text(const char *name, size_t size)
{
    if (size == 1) {
        switch (name[0]) {
        case 'M':
            return TAG_VALUE;
        case 'S':
            return TAG_STATEMENT;
        case 'C':
            return TAG_CALL;
        case 'L':
            return TAG_LOOP;
        case 'F':
            return TAG_FILE;
        case 'P':
            return TAG_PROCEDURE;
        case 'A':
            return TAG_ALIEN;
        default:
            return TAG_UNKNOWN;
        }
    }
    if (size == 2 && name[0] == 'P')
        return name[1] == 'F' ? TAG_FRAME : name[1] == 'r' ? TAG_PR : TAG_UNKNOWN;
    return size == 2 && name[0] == 'L' && name[1] == 'M' ? TAG_MODULE : TAG_UNKNOWN;
}

/* No tag has more than two letters, so this avoids a call of strlen. */
static inline enum tag tag_from_name(const char *name)
{
    return tag_from_text(name, !name[0] ? 0 : !name[1] ? 1 : !name[2] ? 2 : 3);
}
