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

static double deviation(const double *x, size_t count)
{
    double mean = average(x, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    return sqrt(squares / (double)count);
}

static double minimum(const double *x, size_t count)
{
    double least = x[0];
    for (size_t i = 1; i < count; i++)
        least = fmin(least, x[i]);
    return least;
}

static double maximum(const double *x, size_t count)
{
    double most = x[0];
    for (size_t i = 1; i < count; i++)
        most = fmax(most, x[i]);
    return most;
}

static double minus(const double *x, size_t count)
{
    return count == 1 ? -x[0] : x[0] - x[1];
}

static double logarithm(const double *x, size_t count)
{
    return count == 1 ? log10(x[0]) : log(x[0]) / log(x[1]);
}

#define FIXED_FUNCTION(name, result)                                                               \
    static double name(const double *x, size_t count)                                              \
    {                                                                                              \
        (void)count;                                                                               \
        return result;                                                                             \
    }

FIXED_FUNCTION(times, x[0] * x[1])
FIXED_FUNCTION(over, x[0] / x[1])
FIXED_FUNCTION(power, pow(x[0], x[1]))
FIXED_FUNCTION(modulo, fmod(x[0], x[1]))
FIXED_FUNCTION(root, sqrt(x[0]))
FIXED_FUNCTION(absolute, fabs(x[0]))
FIXED_FUNCTION(rounded_up, ceil(x[0]))
FIXED_FUNCTION(rounded_down, floor(x[0]))
FIXED_FUNCTION(rounded, round(x[0]))
FIXED_FUNCTION(sign, (x[0] > 0) - (x[0] < 0))
FIXED_FUNCTION(exponential, exp(x[0]))
FIXED_FUNCTION(natural_log, log(x[0]))
FIXED_FUNCTION(binary_log, log2(x[0]))

/* clang-format off */
static const struct expr_function functions[] = {
    {"+", 1, 2, sum},               {"-", 1, 2, minus},
    {"*", 2, 2, times},             {"/", 2, 2, over},
    {"^", 2, 2, power},             {"pow", 2, 2, power},
    {"sum", 1, UINT_MAX, sum},      {"avg", 1, UINT_MAX, average},
    {"min", 1, UINT_MAX, minimum},  {"max", 1, UINT_MAX, maximum},
    {"stdev", 1, UINT_MAX, deviation},
    {"sqrt", 1, 1, root},           {"abs", 1, 1, absolute},
    {"ceil", 1, 1, rounded_up},     {"floor", 1, 1, rounded_down},
    {"round", 1, 1, rounded},       {"sign", 1, 1, sign},
    {"exp", 1, 1, exponential},     {"ln", 1, 1, natural_log},
    {"lg", 1, 1, binary_log},       {"log", 1, 2, logarithm},
    {"mod", 2, 2, modulo},
};
/* clang-format on */

const struct expr_function *expr_function_named(const char *name, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strlen(functions[i].name) == size && strncasecmp(functions[i].name, name, size) == 0)
            return &functions[i];
    return NULL;
}
