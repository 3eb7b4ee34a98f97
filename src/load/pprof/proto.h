/* Holds one file's bytes and strings, and iterates over its messages with bounds checks. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/protobuf.h"
#include "model/profile.h"

struct proto {
    struct profile *profile;
    struct input *input;
    struct bytes all; /* the whole file */
    ARRAY(struct bytes) strings;
    id_list names;           /* by string: its interned name, or NO_NAME until it is first used */
    const unsigned char *at; /* where the last field that was read starts, for errors */
};

/* Reads the whole input, checks its outer fields and lists its strings. */
bool proto_open(struct proto *proto, struct profile *profile, struct input *input);
void proto_close(struct proto *proto);

#define proto_fail(proto, ...)                                                                     \
    fail_at_byte((proto)->input->error, (proto)->input->name,                                      \
                 (uint64_t)((proto)->at - (proto)->all.at), __VA_ARGS__)

/* Reads the next field. Returns false at the end of the message, or once anything has failed. */
bool proto_next(struct proto *proto, struct bytes *message, struct wire_field *field);
/* The same, but skips fields with other numbers. */
bool proto_next_numbered(struct proto *proto, struct bytes *message, unsigned number,
                         struct wire_field *field);
/* Returns the value of the last field with this number, or 0 if there is none. */
uint64_t proto_number(struct proto *proto, struct bytes message, unsigned number);

typedef ARRAY(uint64_t) number_list;

/* Appends a repeated field's numbers, whether or not they are packed. */
void proto_append(struct proto *proto, struct wire_field field, number_list *numbers);

/* Fails and returns false if a cost is NaN, or so large that sums could overflow. */
bool proto_value_is_sane(struct proto *proto, double value);

/* Interns the entry of the string table with this index. */
name_id proto_name(struct proto *proto, uint64_t string);
/* Both return the string whose index is in the message's field with this number. */
name_id proto_name_in(struct proto *proto, struct bytes message, unsigned number);
const char *proto_text_in(struct proto *proto, struct bytes message, unsigned number);

/* Decodes a stored enum value by one of the stored_ tables of fields.h. An unknown position, which
 * a later release may write, gives the first entry. */
#define DECODE_ENUM(table, position) ((table)[(position) < COUNT_OF(table) ? (position) : 0])

/* Whether a field of the file's top level has the wire type that its number calls for. */
bool proto_has_expected_type(struct wire_field field);
