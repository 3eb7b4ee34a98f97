/* The operators and functions that an expression can call. */
#pragma once

#include <stddef.h>

struct expr_function {
    const char *name;
    unsigned min_arguments, max_arguments;
    double (*apply)(const double *arguments, size_t count);
};

/* Looks up a function by name, ignoring case, or an operator by its symbol. Returns NULL if there
 * is none. */
const struct expr_function *expr_find_function(const char *name, size_t size);
