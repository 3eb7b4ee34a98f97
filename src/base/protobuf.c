#include "base/protobuf.h"

#include <string.h>

enum { TYPE_BITS = 3, CONTINUATION_BIT = 0x80, MAX_VARINT_BYTES = 10 };

static struct bytes consume(struct bytes *rest, size_t size)
{
    struct bytes consumed = {rest->at, size};
    *rest = (struct bytes){rest->at + size, rest->size - size};
    return consumed;
}

enum wire_status wire_read_varint(struct bytes *rest, uint64_t *value)
{
    *value = 0;
    for (size_t at = 0; at < MAX_VARINT_BYTES; at++) {
        if (at == rest->size)
            return at ? WIRE_TRUNCATED : WIRE_EOF;
        *value |= (uint64_t)(rest->at[at] & (CONTINUATION_BIT - 1)) << 7 * at;
        if (rest->at[at] < CONTINUATION_BIT) {
            consume(rest, at + 1);
            return WIRE_OK;
        }
    }
    return WIRE_MALFORMED;
}

static enum wire_status read_value(struct bytes *rest, struct wire_field *field)
{
    uint64_t size = field->type == WIRE_FIXED64 ? 8 : 4;
    if (field->type == WIRE_VARINT)
        return wire_read_varint(rest, &field->value);
    if (field->type == WIRE_BYTES) {
        enum wire_status status = wire_read_varint(rest, &size);
        if (status != WIRE_OK)
            return status;
    } else if (field->type != WIRE_FIXED64 && field->type != WIRE_FIXED32) {
        return WIRE_MALFORMED;
    }
    if (size > rest->size)
        return WIRE_TRUNCATED;
    if (field->type == WIRE_BYTES)
        field->bytes = consume(rest, size);
    else
        field->value = read_unsigned(consume(rest, size).at, size, ENDIAN_LITTLE);
    return WIRE_OK;
}

enum wire_status wire_read_field(struct bytes *rest, struct wire_field *field)
{
    struct bytes after = *rest;
    uint64_t key;
    enum wire_status status = wire_read_varint(&after, &key);
    *field =
        (struct wire_field){key >> TYPE_BITS, key & ((1U << TYPE_BITS) - 1), .bytes.at = rest->at};
    if (status != WIRE_OK)
        return status;
    status = field->number ? read_value(&after, field) : WIRE_MALFORMED;
    if (status == WIRE_OK)
        *rest = after;
    return status == WIRE_EOF ? WIRE_TRUNCATED : status;
}

void wire_add_varint(wire_buffer *buffer, uint64_t value)
{
    array_reserve(buffer, buffer->count + MAX_VARINT_BYTES);
    for (; value >= CONTINUATION_BIT; value >>= 7)
        buffer->items[buffer->count++] = (unsigned char)(value | CONTINUATION_BIT);
    buffer->items[buffer->count++] = (unsigned char)value;
}

void wire_add_double(wire_buffer *buffer, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    for (size_t at = 0; at < sizeof bits; at++)
        array_push(buffer, (unsigned char)(bits >> 8 * at));
}

static void put_key(wire_buffer *buffer, unsigned number, enum wire_type type)
{
    wire_add_varint(buffer, number << TYPE_BITS | type);
}

void wire_put_varint(wire_buffer *buffer, unsigned number, uint64_t value)
{
    put_key(buffer, number, WIRE_VARINT);
    wire_add_varint(buffer, value);
}

void wire_put_nonzero(wire_buffer *buffer, unsigned number, uint64_t value)
{
    if (value)
        wire_put_varint(buffer, number, value);
}

void wire_put_double(wire_buffer *buffer, unsigned number, double value)
{
    put_key(buffer, number, WIRE_FIXED64);
    wire_add_double(buffer, value);
}

void wire_put_bytes(wire_buffer *buffer, unsigned number, const void *bytes, size_t size)
{
    put_key(buffer, number, WIRE_BYTES);
    wire_add_varint(buffer, size);
    if (!size)
        return;
    array_reserve(buffer, buffer->count + size);
    memcpy(buffer->items + buffer->count, bytes, size);
    buffer->count += size;
}

void wire_put_message(wire_buffer *buffer, unsigned number, wire_buffer *inner)
{
    wire_put_bytes(buffer, number, inner->items, inner->count);
    inner->count = 0;
}
