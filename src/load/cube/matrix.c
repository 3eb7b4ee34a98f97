#include "load/cube/matrix.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/memory.h"

#include <assert.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

/* The offsets of the fields in N.index: a byte order mark, the format (SPARSE or DENSE), and for a
 * sparse index the number of rows and their positions. */
enum { ORDER_AT = 11, FORMAT_AT = 17, COUNT_AT = 18, POSITIONS_AT = 22, POSITION_BYTES = 4 };
enum { SPARSE = 1, DENSE = 3 };
/* A compressed N.data starts with the number of rows, and a table with three words for each row.
 * The second word is the offset of the compressed row, and the third is its size. */
enum { WORD = 8, ENTRY_OFFSET_AT = WORD, ENTRY_SIZE_AT = 2 * WORD, ENTRY_BYTES = 3 * WORD };

static const struct value_type types[] = {
    {"DOUBLE", VALUE_REAL, 8, FOLD_SUM},     {"FLOAT", VALUE_REAL, 8, FOLD_SUM},
    {"MINDOUBLE", VALUE_REAL, 8, FOLD_MIN},  {"MAXDOUBLE", VALUE_REAL, 8, FOLD_MAX},
    {"UINT64", VALUE_UNSIGNED, 8, FOLD_SUM}, {"UNSIGNED INTEGER", VALUE_UNSIGNED, 8, FOLD_SUM},
    {"UINT32", VALUE_UNSIGNED, 4, FOLD_SUM}, {"UINT16", VALUE_UNSIGNED, 2, FOLD_SUM},
    {"UINT8", VALUE_UNSIGNED, 1, FOLD_SUM},  {"INT64", VALUE_SIGNED, 8, FOLD_SUM},
    {"INTEGER", VALUE_SIGNED, 8, FOLD_SUM},  {"SIGNED INTEGER", VALUE_SIGNED, 8, FOLD_SUM},
    {"INT32", VALUE_SIGNED, 4, FOLD_SUM},    {"INT16", VALUE_SIGNED, 2, FOLD_SUM},
    {"INT8", VALUE_SIGNED, 1, FOLD_SUM},
};

const struct value_type *value_type_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}

static size_t row_bytes(const struct matrix *matrix)
{
    return matrix->columns * matrix->type->size;
}

static uint64_t row_position(const struct matrix *matrix, size_t row)
{
    return read_unsigned(matrix->row_positions + row * POSITION_BYTES, POSITION_BYTES,
                         matrix->order);
}

static bool check_positions(const struct matrix *matrix, const struct member *index,
                            struct error *error)
{
    for (size_t row = 0; row < matrix->rows; row++) {
        uint64_t position = row_position(matrix, row);
        if (position >= matrix->position_count ||
            (row && position <= row_position(matrix, row - 1)))
            return archive_fail(matrix->archive, matrix->row_positions + row * POSITION_BYTES,
                                error, "damaged: %s lists call node %" PRIu64 " of %zu, %s",
                                index->name, position, matrix->position_count,
                                position >= matrix->position_count ? "past the last"
                                                                   : "out of order");
    }
    return true;
}

static bool read_index(struct matrix *matrix, const struct member *index, struct error *error)
{
    const struct archive *archive = matrix->archive;
    const unsigned char *at = index->bytes.at;
    if (index->bytes.size <= FORMAT_AT || !bytes_start_with(index->bytes, "CUBEX.INDEX"))
        return archive_fail(archive, at, error, "damaged: %s is not an index", index->name);
    matrix->order = at[ORDER_AT] ? ENDIAN_LITTLE : ENDIAN_BIG;
    if (read_unsigned(at + ORDER_AT, 4, matrix->order) != 1)
        return archive_fail(archive, at + ORDER_AT, error,
                            "damaged: %s has no valid byte order mark", index->name);
    matrix->rows = matrix->position_count;
    if (at[FORMAT_AT] == DENSE)
        return true;
    if (at[FORMAT_AT] != SPARSE)
        return archive_fail(archive, at + FORMAT_AT, error,
                            "%s is of the form %u, which is neither sparse nor dense", index->name,
                            at[FORMAT_AT]);
    if (index->bytes.size >= POSITIONS_AT)
        matrix->rows = read_unsigned(at + COUNT_AT, POSITION_BYTES, matrix->order);
    if (!bytes_in_bounds(index->bytes, POSITIONS_AT, matrix->rows, POSITION_BYTES))
        return archive_fail(archive, at, error, "damaged: %s ends inside its list", index->name);
    matrix->row_positions = at + POSITIONS_AT;
    return check_positions(matrix, index, error);
}

static struct bytes skip_bytes(struct bytes bytes, size_t offset)
{
    return (struct bytes){bytes.at + offset, bytes.size - offset};
}

static uint64_t row_table_field(const struct matrix *matrix, size_t row, size_t field)
{
    return read_unsigned(matrix->row_table + row * ENTRY_BYTES + field, WORD, matrix->order);
}

/* The rows' sizes may not add up to more than the payload. Otherwise rows could share their bytes,
 * and a small file could decompress to any size. */
static bool open_compressed(struct matrix *matrix, struct bytes rest, struct error *error)
{
    if (!bytes_in_bounds(rest, WORD, matrix->rows, ENTRY_BYTES) ||
        read_unsigned(rest.at, WORD, matrix->order) != matrix->rows)
        return archive_fail(matrix->archive, rest.at, error,
                            "damaged: %s does not list the %zu rows of its index",
                            matrix->data->name, matrix->rows);
    matrix->row_table = rest.at + WORD;
    matrix->payload = skip_bytes(rest, WORD + matrix->rows * ENTRY_BYTES);
    uint64_t used = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        uint64_t size = row_table_field(matrix, row, ENTRY_SIZE_AT);
        used += size;
        if (size && (!bytes_in_bounds(matrix->payload,
                                      row_table_field(matrix, row, ENTRY_OFFSET_AT), size, 1) ||
                     used > matrix->payload.size))
            return archive_fail(matrix->archive, matrix->row_table + row * ENTRY_BYTES, error,
                                "damaged: row %zu does not fit into %s", row, matrix->data->name);
    }
    return true;
}

bool matrix_open(struct matrix *matrix, const struct member *index, const struct member *data,
                 struct error *error)
{
    static const char plain[] = "CUBEX.DATA";
    static const char compressed[] = "ZCUBEX.DATA";
    matrix->data = data;
    if (!read_index(matrix, index, error))
        return false;
    if (bytes_start_with(data->bytes, compressed))
        return open_compressed(matrix, skip_bytes(data->bytes, strlen(compressed)), error);
    if (!bytes_start_with(data->bytes, plain))
        return archive_fail(matrix->archive, data->bytes.at, error, "damaged: %s holds no data",
                            data->name);
    matrix->payload = skip_bytes(data->bytes, strlen(plain));
    return bytes_in_bounds(matrix->payload, 0, matrix->rows, row_bytes(matrix)) ||
           archive_fail(matrix->archive, data->bytes.at, error,
                        "damaged: %s is too short for %zu rows of %zu locations", data->name,
                        matrix->rows, matrix->columns);
}

/* Returns the row of a call node's position, or `rows` if it has none. */
static size_t find_row(const struct matrix *matrix, uint32_t position)
{
    if (matrix->rows == matrix->position_count)
        return position;
    size_t low = 0;
    for (size_t high = matrix->rows; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (row_position(matrix, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < matrix->rows && row_position(matrix, low) == position ? low : matrix->rows;
}

static const unsigned char *read_row(const struct matrix *matrix, size_t row, unsigned char *buffer,
                                     struct error *error)
{
    if (row == matrix->rows || failed(error))
        return NULL;
    if (!matrix->row_table)
        return matrix->payload.at + row * row_bytes(matrix);
    uint64_t offset = row_table_field(matrix, row, ENTRY_OFFSET_AT);
    uint64_t size = row_table_field(matrix, row, ENTRY_SIZE_AT);
    if (!size || !bytes_in_bounds(matrix->payload, offset, size, 1))
        return NULL;
    uLongf unpacked = row_bytes(matrix);
    int status = uncompress(buffer, &unpacked, matrix->payload.at + offset, size);
    if (status == Z_MEM_ERROR)
        out_of_memory();
    if (status == Z_OK && unpacked == row_bytes(matrix))
        return buffer;
    archive_fail(matrix->archive, matrix->payload.at + offset, error,
                 "damaged: row %zu of %s does not unpack to %zu values", row, matrix->data->name,
                 matrix->columns);
    return NULL;
}

const unsigned char *matrix_row(const struct matrix *matrix, uint32_t position,
                                unsigned char *buffer, struct error *error)
{
    return read_row(matrix, find_row(matrix, position), buffer, error);
}

struct matrix matrix_unpack_columns(const struct matrix *matrix, const id_list *columns,
                                    unsigned char *buffer, struct progress_meter *meter)
{
    struct matrix plain = *matrix;
    plain.row_table = NULL;
    plain.columns = columns->count;
    unsigned char *values = allocate(plain.rows, row_bytes(&plain));
    plain.payload = (struct bytes){values, plain.rows * row_bytes(&plain)};
    size_t size = matrix->type->size;
    for (size_t row = 0; row < plain.rows && meter_step(meter, matrix->columns); row++) {
        const unsigned char *full_row = read_row(matrix, row, buffer, meter->error);
        for (size_t at = 0; full_row && at < columns->count; at++)
            memcpy(values + (row * plain.columns + at) * size, full_row + columns->items[at] * size,
                   size);
    }
    return plain;
}

double matrix_value(const struct matrix *matrix, const unsigned char *row, size_t column)
{
    /* A hardware counter can fall a little below zero and wrap. Such a value is read as 0. */
    const uint64_t first_wrapped = UINT64_MAX - 1023;
    unsigned size = matrix->type->size;
    if (matrix->type->kind == VALUE_REAL) {
        double value = read_double(row + column * size, matrix->order);
        /* Cube's tools start a minimum or a maximum at DBL_MAX or its negative, which remains if
         * the node is never visited. */
        return matrix->type->fold != FOLD_SUM && fabs(value) == DBL_MAX ? 0 : value;
    }
    /* The usual size has a call of its own, which is faster because its size is a constant. */
    uint64_t bits = size == WORD ? read_unsigned(row + column * WORD, WORD, matrix->order)
                                 : read_unsigned(row + column * size, size, matrix->order);
    if (matrix->type->kind == VALUE_UNSIGNED)
        return bits < first_wrapped ? (double)bits : 0;
    assert(size >= 1 && size <= WORD);
    uint64_t sign = (uint64_t)1 << (8 * size - 1); /* for sign extension */
    return (double)(int64_t)((bits ^ sign) - sign);
}
