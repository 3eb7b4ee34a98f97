/* The operators and functions that an expression can call. */
#pragma once

#include <stddef.h>

struct expr_function {
    const char *name;
    unsigned fewest, most; /* arguments */
    double (*apply)(const double *arguments, size_t count);
};

/* In any letter case; operators go by their sign. NULL if there is none. */
const struct expr_function *expr_function_named(const char *name, size_t size);
