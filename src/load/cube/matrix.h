/* Reads one metric's values from the members N.index and N.data of a CUBE report. They form a
 * matrix, with a row for each call node that has values and a column for each location (thread).
 * A call node's position is its index among all call nodes, in the order that this metric uses. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "load/cube/archive.h"

struct value_type {
    const char *name;
    enum { VALUE_REAL, VALUE_UNSIGNED, VALUE_SIGNED } kind;
    unsigned size; /* in bytes */
    /* How the values of several locations or call nodes are combined. */
    enum fold { FOLD_SUM, FOLD_MIN, FOLD_MAX } fold;
};

/* Returns NULL for a type that is not a single number, such as a histogram. */
const struct value_type *value_type_find(const char *name);

/* Set the first four fields, then call matrix_open. */
struct matrix {
    const struct archive *archive;
    const struct value_type *type;
    size_t position_count, columns; /* the numbers of call nodes and of locations */

    const struct member *data;
    enum byte_order order;
    size_t rows;
    const unsigned char *row_positions; /* by row; NULL for a dense index, which omits no row */
    const unsigned char *row_table;     /* each row's offset and size; NULL if uncompressed */
    struct bytes payload;               /* the rows themselves */
};

bool matrix_open(struct matrix *matrix, const struct member *index, const struct member *data,
                 struct error *error);

/* Returns the row of the call node at `position`, for matrix_value. Returns NULL if the row is all
 * zeros and so not stored, or on an error. A compressed row is unpacked into `buffer`, which
 * must have room for one row. */
const unsigned char *matrix_row(const struct matrix *matrix, uint32_t position,
                                unsigned char *buffer, struct error *error);

/* Returns an uncompressed matrix with the listed columns of a compressed matrix, in the list's
 * order. The caller frees its payload, even after a failure. */
struct matrix matrix_unpack_columns(const struct matrix *matrix, const id_list *columns,
                                    unsigned char *buffer, struct progress_meter *meter);

double matrix_value(const struct matrix *matrix, const unsigned char *row, size_t column);
