#include "load/pprof/proto.h"

#include "base/error.h"
#include "load/pprof/fields.h"

#include <math.h>

bool proto_has_expected_type(struct wire_field field)
{
    if (field.number <= PROFILE_STRING || field.number == PROFILE_PERIOD_TYPE)
        return field.type == WIRE_BYTES;
    return field.number > PROFILE_DEFAULT_TYPE || field.type == WIRE_VARINT ||
           (field.number == PROFILE_COMMENT && field.type == WIRE_BYTES);
}

bool proto_open(struct proto *proto, struct profile *profile, struct input *input)
{
    *proto = (struct proto){profile, input, .all = input_read_all(input)};
    struct bytes rest = proto->all;
    struct wire_field field;
    for (enum wire_status status = WIRE_OK; rest.size && !failed(input->error);) {
        proto->at = rest.at;
        status = wire_read_field(&rest, &field);
        if (status == WIRE_TRUNCATED)
            proto_fail(proto, "truncated: the file ends inside a field");
        else if (status == WIRE_MALFORMED || !proto_has_expected_type(field))
            proto_fail(proto, "damaged: no field of a profile starts here");
        else if (field.number == PROFILE_STRING)
            array_push(&proto->strings, field.bytes);
    }
    array_extend(&proto->names, proto->strings.count);
    return !failed(input->error);
}

void proto_close(struct proto *proto)
{
    input_close(proto->input);
    array_free(&proto->strings);
    array_free(&proto->names);
}

bool proto_next(struct proto *proto, struct bytes *message, struct wire_field *field)
{
    if (!message->size || failed(proto->input->error))
        return false;
    proto->at = message->at;
    if (!profile_is_ok(proto->profile))
        proto_fail(proto, "%s", proto->profile->error.text);
    else if (wire_read_field(message, field) != WIRE_OK)
        proto_fail(proto, "damaged: a field does not fit into its message");
    else
        return true;
    return false;
}

bool proto_next_numbered(struct proto *proto, struct bytes *message, unsigned number,
                         struct wire_field *field)
{
    while (proto_next(proto, message, field))
        if (field->number == number)
            return true;
    return false;
}

uint64_t proto_number(struct proto *proto, struct bytes message, unsigned number)
{
    uint64_t value = 0;
    const unsigned char *found_at = proto->at;
    for (struct wire_field field; proto_next_numbered(proto, &message, number, &field);) {
        value = field.value;
        found_at = proto->at;
    }
    proto->at = found_at;
    return value;
}

void proto_append(struct proto *proto, struct wire_field field, number_list *numbers)
{
    if (field.type != WIRE_BYTES)
        array_push(numbers, field.value);
    for (uint64_t number; field.bytes.size; array_push(numbers, number))
        if (wire_read_varint(&field.bytes, &number) != WIRE_OK) {
            proto_fail(proto, "damaged: a list of numbers is cut short");
            return;
        }
}

bool proto_value_is_sane(struct proto *proto, double value)
{
    return fabs(value) < 1e100 || proto_fail(proto, "damaged: a value is out of range");
}

name_id proto_name(struct proto *proto, uint64_t string)
{
    if (string >= proto->strings.count) {
        if (string)
            proto_fail(proto, "string %ju is used, but the file has %zu; it may be truncated",
                       (uintmax_t)string, proto->strings.count);
        return NO_NAME;
    }
    struct bytes text = proto->strings.items[string];
    if (!proto->names.items[string])
        proto->names.items[string] =
            profile_intern_bytes(proto->profile, (const char *)text.at, text.size);
    return proto->names.items[string];
}

name_id proto_name_in(struct proto *proto, struct bytes message, unsigned number)
{
    return proto_name(proto, proto_number(proto, message, number));
}

const char *proto_text_in(struct proto *proto, struct bytes message, unsigned number)
{
    return profile_text(proto->profile, proto_name_in(proto, message, number));
}
