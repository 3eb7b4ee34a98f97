#include "model/expr_functions.h"

#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static double sum(const double *x, size_t count)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += x[i];
    return total;
}

static double average(const double *x, size_t count)
{
    return sum(x, count) / (double)count;
}

static double standard_deviation(const double *x, size_t count)
{
    double mean = average(x, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    return sqrt(squares / (double)count);
}

static double minimum(const double *x, size_t count)
{
    double min = x[0];
    for (size_t i = 1; i < count; i++)
        min = fmin(min, x[i]);
    return min;
}

static double maximum(const double *x, size_t count)
{
    double max = x[0];
    for (size_t i = 1; i < count; i++)
        max = fmax(max, x[i]);
    return max;
}

static double minus(const double *x, size_t count)
{
    return count == 1 ? -x[0] : x[0] - x[1];
}

static double logarithm(const double *x, size_t count)
{
    return count == 1 ? log10(x[0]) : log(x[0]) / log(x[1]);
}

#define FIXED_ARITY(name, result)                                                                  \
    static double name(const double *x, size_t count)                                              \
    {                                                                                              \
        (void)count;                                                                               \
        return result;                                                                             \
    }

FIXED_ARITY(multiply, x[0] * x[1])
FIXED_ARITY(divide, x[0] / x[1])
FIXED_ARITY(power, pow(x[0], x[1]))
FIXED_ARITY(modulo, fmod(x[0], x[1]))
FIXED_ARITY(square_root, sqrt(x[0]))
FIXED_ARITY(absolute, fabs(x[0]))
FIXED_ARITY(rounded_up, ceil(x[0]))
FIXED_ARITY(rounded_down, floor(x[0]))
FIXED_ARITY(rounded, round(x[0]))
FIXED_ARITY(sign, (x[0] > 0) - (x[0] < 0))
FIXED_ARITY(exponential, exp(x[0]))
FIXED_ARITY(natural_log, log(x[0]))
FIXED_ARITY(binary_log, log2(x[0]))

/* clang-format off */
static const struct expr_function functions[] = {
    {"+", 1, 2, sum},               {"-", 1, 2, minus},
    {"*", 2, 2, multiply},          {"/", 2, 2, divide},
    {"^", 2, 2, power},             {"pow", 2, 2, power},
    {"sum", 1, UINT_MAX, sum},      {"avg", 1, UINT_MAX, average},
    {"min", 1, UINT_MAX, minimum},  {"max", 1, UINT_MAX, maximum},
    {"stdev", 1, UINT_MAX, standard_deviation},
    {"sqrt", 1, 1, square_root},    {"abs", 1, 1, absolute},
    {"ceil", 1, 1, rounded_up},     {"floor", 1, 1, rounded_down},
    {"round", 1, 1, rounded},       {"sign", 1, 1, sign},
    {"exp", 1, 1, exponential},     {"ln", 1, 1, natural_log},
    {"lg", 1, 1, binary_log},       {"log", 1, 2, logarithm},
    {"mod", 2, 2, modulo},
};
/* clang-format on */

const struct expr_function *expr_find_function(const char *name, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strlen(functions[i].name) == size && strncasecmp(functions[i].name, name, size) == 0)
            return &functions[i];
    return NULL;
}
