/* The wire format of protocol buffers. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"

#include <string.h>

enum wire_type { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES, WIRE_FIXED32 = 5 };

struct wire_field {
    uint64_t number; /* the field number, as in the .proto file */
    enum wire_type type;
    uint64_t value;     /* 0 for WIRE_BYTES */
    struct bytes bytes; /* empty unless the type is WIRE_BYTES */
};

/* WIRE_EOF means that no byte was left; WIRE_TRUNCATED, that the bytes end inside an item. */
enum wire_status { WIRE_OK, WIRE_EOF, WIRE_TRUNCATED, WIRE_MALFORMED };

/* On success, both advance `rest` past what they have read. */
enum wire_status wire_read_varint(struct bytes *rest, uint64_t *value);
enum wire_status wire_read_field(struct bytes *rest, struct wire_field *field);

static inline double wire_double(struct wire_field field)
{
    double value;
    memcpy(&value, &field.value, sizeof value);
    return value;
}

/* A message that is being written. */
typedef ARRAY(unsigned char) wire_buffer;

/* These append a bare value, as in a packed list. */
void wire_add_varint(wire_buffer *buffer, uint64_t value);
void wire_add_double(wire_buffer *buffer, double value);

/* These append a field with that field number. wire_put_nonzero leaves out a value of 0, as
 * protobuf does. */
void wire_put_nonzero(wire_buffer *buffer, unsigned number, uint64_t value);
void wire_put_varint(wire_buffer *buffer, unsigned number, uint64_t value);
void wire_put_double(wire_buffer *buffer, unsigned number, double value);
void wire_put_bytes(wire_buffer *buffer, unsigned number, const void *bytes, size_t size);
/* Appends `inner` as a nested message, and empties it. */
void wire_put_message(wire_buffer *buffer, unsigned number, wire_buffer *inner);
