/* One metric's stored values: a row for each call node that has any, a column for each location. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "load/cube/archive.h"

struct value_type {
    const char *name;
    enum { VALUE_REAL, VALUE_UNSIGNED, VALUE_SIGNED } kind;
    unsigned size;
    enum fold { FOLD_SUM, FOLD_LEAST, FOLD_GREATEST } fold; /* over locations and contexts */
};

/* Returns NULL for a type that is not a single number, such as a histogram. */
const struct value_type *value_type_named(const char *name);

/* Set the first four fields, then call matrix_open. */
struct matrix {
    const struct archive *archive;
    const struct value_type *type;
    size_t positions, columns;

    const struct member *data;
    enum byte_order order;
    size_t rows;
    const unsigned char *listed; /* each row's call node position; NULL if all nodes have a row */
    const unsigned char *pieces; /* the table of compressed rows; NULL if not compressed */
    struct bytes payload;
};

bool matrix_open(struct matrix *matrix, const struct member *index, const struct member *data,
                 struct error *error);

/* Returns NULL if the row is not stored, which means zeros, or cannot be read. `spare` must have
 * room for a row of the widest type. */
const unsigned char *matrix_row(const struct matrix *matrix, uint32_t position,
                                unsigned char *spare, struct error *error);

/* Returns an uncompressed matrix with the listed columns of a compressed matrix, in the list's
 * order. The caller frees its payload, even after a failure. */
struct matrix matrix_unpack_columns(const struct matrix *matrix, const id_list *columns,
                                    unsigned char *spare, struct progress_meter *meter);

double matrix_value(const struct matrix *matrix, const unsigned char *row, size_t column);
