#include "model/expr.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "model/expr_functions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 100, MAX_OPERANDS = 1024 };

static const char *const operators_by_precedence[] = {"+-", "*/", "^"};

struct parser {
    const char *text, *at;
    const struct expr_resolver *resolver;
    struct expr_error *error;
    struct expr *expr;
    unsigned nesting;
    unsigned operands; /* the height of the evaluation stack after the steps so far */
};

static bool fail_parse(struct parser *parser, const char *where, const char *cause)
{
    *parser->error = (struct expr_error){(size_t)(where - parser->text), cause};
    return false;
}

static char peek(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
    return *parser->at;
}

static bool accept(struct parser *parser, char expected)
{
    if (peek(parser) != expected)
        return false;
    parser->at++;
    return true;
}

static bool emit(struct parser *parser, struct expr_step step)
{
    array_push(&parser->expr->steps, step);
    parser->operands = parser->operands + 1 - step.argument_count;
    return parser->operands <= MAX_OPERANDS || fail_parse(parser, parser->at, "too many operands");
}

static bool emit_call(struct parser *parser, const struct expr_function *function, unsigned count)
{
    return emit(parser, (struct expr_step){STEP_CALL, .argument_count = count,
                                           .function = function->apply});
}

static bool parse_reference(struct parser *parser)
{
    const char *start = parser->at++;
    struct expr_reference reference = {.sigil = *start};
    char *name = NULL;
    if (*parser->at == '{') {
        const char *end = strchr(parser->at, '}');
        if (!end)
            return fail_parse(parser, parser->at, "this { is never closed");
        reference.name = name = format_text("%.*s", (int)(end - parser->at - 1), parser->at + 1);
        parser->at = end + 1;
    } else if (!scan_decimal(&parser->at, &reference.number)) {
        return fail_parse(parser, parser->at, "expected a metric's number, or its name in braces");
    }
    uint32_t column = parser->resolver->resolve(parser->resolver->state, &reference);
    free(name);
    if (column == NO_ID)
        return fail_parse(parser, start, "no such metric");
    return emit(parser,
                (struct expr_step){*start == '@' ? STEP_TOTAL : STEP_COLUMN, .column = column});
}

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds the descent */
static bool parse_operations(struct parser *parser, size_t precedence);

/* Parses what follows a "(", up to its ")". If `count` is not NULL, that is a list of arguments,
 * which are counted there. */
static bool parse_parenthesized(struct parser *parser, unsigned *count)
{
    if (++parser->nesting > MAX_NESTING)
        return fail_parse(parser, parser->at, "parentheses nest past the limit of 100");
    do {
        if (!parse_operations(parser, 0))
            return false;
        if (count)
            ++*count;
    } while (count && accept(parser, ','));
    parser->nesting--;
    return accept(parser, ')') || fail_parse(parser, parser->at, "expected )");
}

static bool parse_call(struct parser *parser)
{
    const char *name = parser->at;
    parser->at += strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    if (parser->at == name)
        return fail_parse(parser, name, "expected a number, a $metric or (");
    const struct expr_function *function = expr_find_function(name, (size_t)(parser->at - name));
    if (!accept(parser, '('))
        return fail_parse(parser, name, "a metric is written $1 or ${name}");
    if (!function)
        return fail_parse(parser, name, "no such function");
    unsigned count = 0;
    if (!parse_parenthesized(parser, &count))
        return false;
    if (count < function->min_arguments || count > function->max_arguments)
        return fail_parse(parser, name, "wrong number of arguments");
    return emit_call(parser, function, count);
}

static bool parse_atom(struct parser *parser)
{
    char first = peek(parser);
    double number;
    if (first == '$' || first == '@' || first == '#')
        return parse_reference(parser);
    if (scan_real(&parser->at, &number))
        return emit(parser, (struct expr_step){STEP_NUMBER, .number = number});
    return accept(parser, '(') ? parse_parenthesized(parser, NULL) : parse_call(parser);
}

/* Parses operands that are joined by the operators of this precedence. Past the last precedence,
 * it parses one atom with an optional sign. */
static bool parse_operations(struct parser *parser, size_t precedence)
{
    if (precedence == COUNT_OF(operators_by_precedence)) {
        bool negated = !accept(parser, '+') && accept(parser, '-');
        return parse_atom(parser) && (!negated || emit_call(parser, expr_find_function("-", 1), 1));
    }
    if (!parse_operations(parser, precedence + 1))
        return false;
    while (peek(parser) && strchr(operators_by_precedence[precedence], *parser->at)) {
        const struct expr_function *operation = expr_find_function(parser->at++, 1);
        if (!parse_operations(parser, precedence + 1) || !emit_call(parser, operation, 2))
            return false;
    }
    return true;
}
/* NOLINTEND(misc-no-recursion) */

struct expr *expr_parse(const char *text, const struct expr_resolver *resolver,
                        struct expr_error *error)
{
    struct parser parser = {text, text, resolver, error, .expr = allocate(1, sizeof(struct expr))};
    if (parse_operations(&parser, 0) &&
        (!peek(&parser) || fail_parse(&parser, parser.at, "expected an operator")))
        return parser.expr;
    expr_free(parser.expr);
    return NULL;
}

struct expr *expr_copy(const struct expr *expr)
{
    struct expr *copy = allocate(1, sizeof *copy);
    array_each (step, &expr->steps)
        array_push(&copy->steps, *step);
    return copy;
}

void expr_free(struct expr *expr)
{
    if (expr)
        array_free(&expr->steps);
    free(expr);
}

double expr_evaluate(const struct expr *expr, const double *row, const double *totals)
{
    double stack[MAX_OPERANDS];
    double value = NAN;
    size_t height = 0;
    array_each (step, &expr->steps) {
        height -= step->argument_count;
        value = step->kind == STEP_NUMBER   ? step->number
                : step->kind == STEP_COLUMN ? row[step->column]
                : step->kind == STEP_TOTAL  ? totals[step->column]
                                            : step->function(stack + height, step->argument_count);
        if (!isfinite(value))
            return NAN;
        stack[height++] = value;
    }
    return value;
}

uint32_t expr_lone_column(const struct expr *expr)
{
    bool lone = expr->steps.count == 1 && expr->steps.items[0].kind == STEP_COLUMN;
    return lone ? expr->steps.items[0].column : NO_ID;
}

enum degree { CONSTANT, LINEAR, NONLINEAR };

/* Synonyms match too, so a call to sum() is a call to "+". */
static bool is_call_to(const struct expr_step *step, const char *name)
{
    return step->function == expr_find_function(name, strlen(name))->apply;
}

static enum degree degree_of_call(const struct expr_step *step, const enum degree *arguments)
{
    size_t with_degree[NONLINEAR + 1] = {0};
    for (size_t i = 0; i < step->argument_count; i++)
        with_degree[arguments[i]]++;
    if (with_degree[CONSTANT] == step->argument_count)
        return CONSTANT;
    if (is_call_to(step, "+") || is_call_to(step, "-"))
        return with_degree[LINEAR] == step->argument_count ? LINEAR : NONLINEAR;
    bool scales = is_call_to(step, "*") || (is_call_to(step, "/") && arguments[1] == CONSTANT);
    return scales && with_degree[LINEAR] == 1 && with_degree[CONSTANT] == 1 ? LINEAR : NONLINEAR;
}

bool expr_is_linear(const struct expr *expr)
{
    enum degree stack[MAX_OPERANDS] = {NONLINEAR};
    size_t height = 0;
    array_each (step, &expr->steps) {
        height -= step->argument_count;
        stack[height] = step->kind == STEP_CALL     ? degree_of_call(step, stack + height)
                        : step->kind == STEP_COLUMN ? LINEAR
                                                    : CONSTANT;
        height++;
    }
    return stack[0] == LINEAR;
}
