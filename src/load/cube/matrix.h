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

/* Set the first four fields, then open it. */
struct matrix {
    const struct archive *archive;
    const struct value_type *type;
    size_t positions, columns;

    const struct member *data;
    enum byte_order order;
    size_t rows;
    const unsigned char *listed; /* each row's position; NULL if all have a row */
    const unsigned char *pieces; /* where each compressed row lies; NULL if they are plain */
    struct bytes payload;
};

bool matrix_open(struct matrix *matrix, const struct member *index, const struct member *data,
                 struct error *error);

/* NULL if the row is all zeros, or cannot be read. `spare` has room for a row of the widest type.
 */
const unsigned char *matrix_row(const struct matrix *matrix, uint32_t position,
                                unsigned char *spare, struct error *error);

/* A plain matrix of some columns of a compressed one, in their order. The caller frees its payload,
 * even after a failure. */
struct matrix matrix_unpack_columns(const struct matrix *matrix, const id_list *columns,
                                    unsigned char *spare, struct progress_meter *meter);

double matrix_value(const struct matrix *matrix, const unsigned char *row, size_t column);
