#include "load/pstats/marshal.h"

#include "base/error.h"
#include "base/index.h"

#include <math.h>
#include <string.h>

enum {
    FLAG_REF = 0x80, /* set in the type byte of a value that later references may point to */
    MAX_DEPTH = 4,   /* the dicts of functions and of callers, and a tuple in each */
};

struct open_container {
    uint32_t value;
    size_t first_pending; /* where its members start in `pending` */
    uint64_t count;       /* the number of members that a tuple declares; UINT64_MAX for a dict */
};

struct decoder {
    struct marshal *marshal;
    struct input *input;
    struct bytes all;
    size_t at;
    id_list references; /* the values with FLAG_REF, which the type 'r' refers to by index */
    id_list interned;   /* Python 2's interned strings, which the type 'R' refers to by index */
    id_list pending;    /* the members that have been read for the open containers */
    struct open_container open[MAX_DEPTH];
    size_t depth;
    bool is_cut; /* a read has passed the end of the file */
};

/* Reads past the end of a truncated file return zeros, which must not be reported as damage. */
#define decoder_fail(decoder, offset, ...)                                                         \
    (void)((decoder)->is_cut ||                                                                    \
           fail_at_byte((decoder)->input->error, (decoder)->input->name, offset, __VA_ARGS__))

/* Consumes `size` bytes. Returns an empty range if the file ends before them. */
static struct bytes read_bytes(struct decoder *decoder, uint64_t size)
{
    if (!bytes_in_bounds(decoder->all, decoder->at, size, 1)) {
        decoder->is_cut = true;
        return (struct bytes){0};
    }
    decoder->at += size;
    return (struct bytes){decoder->all.at + decoder->at - size, size};
}

static uint64_t read_uint(struct decoder *decoder, size_t width)
{
    struct bytes bytes = read_bytes(decoder, width);
    return bytes.size ? read_unsigned(bytes.at, width, ENDIAN_LITTLE) : 0;
}

/* Python's long integer is a signed count of digits, and then the digits, lowest first. */
static double read_long(struct decoder *decoder)
{
    enum { DIGIT_BITS = 15 };
    int64_t count = (int32_t)read_uint(decoder, 4);
    struct bytes digits = read_bytes(decoder, 2 * (uint64_t)(count < 0 ? -count : count));
    double value = 0;
    for (size_t at = digits.size; at; at -= 2)
        value =
            ldexp(value, DIGIT_BITS) + (double)read_unsigned(digits.at + at - 2, 2, ENDIAN_LITTLE);
    return count < 0 ? -value : value;
}

/* Reads an index into `list` and returns the value there, or NO_ID on failure. It refuses a value
 * that is or holds a dictionary: if many entries shared one, a small file could expand to a huge
 * number of calls. */
static uint32_t read_reference(struct decoder *decoder, const id_list *list)
{
    size_t offset = decoder->at - 1;
    uint64_t index = read_uint(decoder, 4);
    const struct marshal_value *values = decoder->marshal->values.items;
    if (index < list->count && values[list->items[index]].kind != MARSHAL_UNFINISHED &&
        !values[list->items[index]].is_or_has_dictionary)
        return list->items[index];
    decoder_fail(decoder, offset,
                 "damaged: a reference to a dict, or to a value that has not been read");
    return NO_ID;
}

static void open_container(struct decoder *decoder, uint32_t value, uint64_t count)
{
    if (decoder->depth == MAX_DEPTH)
        decoder_fail(decoder, decoder->at, "the values are nested deeper than in a profile");
    else
        decoder->open[decoder->depth++] =
            (struct open_container){value, decoder->pending.count, count};
}

static uint32_t close_container(struct decoder *decoder)
{
    struct marshal *marshal = decoder->marshal;
    struct open_container open = decoder->open[--decoder->depth];
    struct marshal_value *value = &marshal->values.items[open.value];
    value->kind = value->is_or_has_dictionary ? MARSHAL_DICTIONARY : MARSHAL_TUPLE;
    value->first = (uint32_t)marshal->members.count;
    value->count = (uint32_t)(decoder->pending.count - open.first_pending);
    for (size_t at = open.first_pending; at < decoder->pending.count; at++) {
        array_push(&marshal->members, decoder->pending.items[at]);
        value->is_or_has_dictionary |=
            marshal->values.items[decoder->pending.items[at]].is_or_has_dictionary;
    }
    decoder->pending.count = open.first_pending;
    return open.value;
}

static bool is_in_dictionary(const struct decoder *decoder)
{
    return decoder->depth && decoder->marshal->values.items[decoder->open[decoder->depth - 1].value]
                                 .is_or_has_dictionary;
}

/* Fills `value`, or opens it if it is a container. The types are '{' for a dictionary, '(' and ')'
 * for a tuple, 'g' for a double, 'i' and 'l' for an integer, 'c' for a code object, and several
 * letters for strings. */
static void read_new_value(struct decoder *decoder, char type, uint32_t id,
                           struct marshal_value *value)
{
    if (type == '{') {
        value->is_or_has_dictionary = true;
        open_container(decoder, id, UINT64_MAX);
    } else if (type == ')' || type == '(') {
        open_container(decoder, id, read_uint(decoder, type == ')' ? 1 : 4));
    } else if (type == 'g') {
        struct bytes bytes = read_bytes(decoder, sizeof(double));
        value->kind = MARSHAL_NUMBER;
        value->number = bytes.size ? read_double(bytes.at, ENDIAN_LITTLE) : 0;
    } else if (type == 'i' || type == 'l') {
        value->kind = MARSHAL_NUMBER;
        value->number = type == 'i' ? (int32_t)read_uint(decoder, 4) : read_long(decoder);
    } else if (type && strchr("zZaAuts", type)) {
        value->kind = MARSHAL_STRING;
        value->text = read_bytes(decoder, read_uint(decoder, type == 'z' || type == 'Z' ? 1 : 4));
        if (type == 't')
            array_push(&decoder->interned, id);
    } else if (type == 'c') {
        decoder_fail(decoder, value->offset, MARSHAL_USE_CPROFILE);
    } else {
        decoder_fail(decoder, value->offset,
                     "damaged: a value of the type 0x%02x, which no profile has",
                     (unsigned char)type);
    }
}

/* Returns the value that this step finishes, or NO_ID. */
static uint32_t decode_step(struct decoder *decoder)
{
    const struct open_container *open = decoder->depth ? &decoder->open[decoder->depth - 1] : NULL;
    if (open && decoder->pending.count - open->first_pending == open->count)
        return close_container(decoder);
    size_t offset = decoder->at;
    uint64_t code = read_uint(decoder, 1);
    char type = (char)(code & ~(uint64_t)FLAG_REF);
    if (type == '0' && is_in_dictionary(decoder)) /* the end of a dictionary */
        return close_container(decoder);
    if (type == 'r' || type == 'R')
        return read_reference(decoder, type == 'r' ? &decoder->references : &decoder->interned);

    uint32_t id = (uint32_t)decoder->marshal->values.count;
    if (code & FLAG_REF)
        array_push(&decoder->references, id);
    struct marshal_value value = {.offset = offset, .cached_id = NO_ID};
    read_new_value(decoder, type, id, &value);
    array_push(&decoder->marshal->values, value);
    return value.kind == MARSHAL_UNFINISHED ? NO_ID : id;
}

/* Closes the outermost dictionary after its last whole entry, or fails if it has none. */
static void close_truncated(struct decoder *decoder)
{
    size_t whole = decoder->depth > 1 ? decoder->open[1].first_pending : decoder->pending.count;
    decoder->pending.count = whole - whole % 2;
    decoder->depth = 1;
    if (decoder->pending.count)
        close_container(decoder);
    else
        fail_at_byte(decoder->input->error, decoder->input->name, decoder->all.size,
                     "truncated before the end of its first function");
    decoder->marshal->is_truncated = true;
}

bool marshal_read(struct marshal *marshal, struct input *input)
{
    *marshal = (struct marshal){0};
    struct decoder decoder = {marshal, input, .all = input_read_all(input)};
    do {
        uint32_t finished = decode_step(&decoder);
        if (finished != NO_ID && !decoder.is_cut)
            array_push(&decoder.pending, finished);
    } while (decoder.depth && !decoder.is_cut && !failed(input->error));
    if (decoder.is_cut)
        close_truncated(&decoder);
    array_free(&decoder.references);
    array_free(&decoder.interned);
    array_free(&decoder.pending);
    return !failed(input->error);
}

void marshal_free(struct marshal *marshal)
{
    array_free(&marshal->values);
    array_free(&marshal->members);
}
