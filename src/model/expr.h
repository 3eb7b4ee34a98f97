/* Arithmetic over a row's columns: the formulas in profiles, and those that users type.
 *
 *   sum    = product {("+" | "-") product}     product = power {("*" | "/") power}
 *   power  = signed {"^" signed}               signed  = ["+" | "-"] atom
 *   atom   = number | reference | name "(" sum {"," sum} ")" | "(" sum ")"
 *   reference = ("$" | "@" | "#") (digits | "{" text "}")
 *
 * "$" and "#" read a column of the row, and "@" reads the column's total. The caller's resolver
 * decides which column a reference names. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct expr_reference {
    char sigil;       /* '$', '@' or '#' */
    const char *name; /* the text in braces, or NULL for a number */
    uint64_t number;  /* the digits' value, if `name` is NULL */
};

struct expr_resolver {
    /* Returns the column that a reference names, or NO_ID. */
    uint32_t (*resolve)(void *state, const struct expr_reference *reference);
    void *state;
};

struct expr_error {
    size_t offset; /* where in the text, in bytes */
    const char *cause;
};

/* One step of a stack machine. */
struct expr_step {
    enum { STEP_NUMBER, STEP_COLUMN, STEP_TOTAL, STEP_CALL } kind;
    uint32_t column;         /* what a STEP_COLUMN or STEP_TOTAL reads */
    uint32_t argument_count; /* how many operands a STEP_CALL pops; 0 for other kinds */
    double number;
    double (*function)(const double *arguments, size_t count);
};

struct expr {
    ARRAY(struct expr_step) steps;
};

/* Returns NULL and fills `error` if the text is invalid. */
struct expr *expr_parse(const char *text, const struct expr_resolver *resolver,
                        struct expr_error *error);
struct expr *expr_copy(const struct expr *expr);
void expr_free(struct expr *expr);

/* Returns the expression's value, or NaN if any operand or intermediate result is not finite. Both
 * arrays are indexed by column. */
double expr_evaluate(const struct expr *expr, const double *row, const double *totals);

static inline bool expr_step_reads_column(const struct expr_step *step)
{
    return step->kind == STEP_COLUMN || step->kind == STEP_TOTAL;
}

/* If the expression is a single column, returns that. Otherwise returns NO_ID. */
uint32_t expr_lone_column(const struct expr *expr);

/* Whether the expression only adds, subtracts and scales columns, so that its results can be summed
 * over rows. A total counts as a constant. */
bool expr_is_linear(const struct expr *expr);
