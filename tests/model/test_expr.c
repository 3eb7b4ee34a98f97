#include "model/expr.h"
#include "tests/support/ask.h"

static const double row[] = {0, 6, 3, NAN};
static const double totals[] = {0, 24, 12, 0};

static uint32_t resolve(void *state, const struct expr_reference *reference)
{
    (void)state;
    if (reference->name)
        return strcmp(reference->name, "a b") == 0 ? 1 : UINT32_MAX;
    return reference->number < COUNT_OF(row) ? (uint32_t)reference->number : UINT32_MAX;
}

static struct expr_error mistake;

static struct expr *parsed(const char *text)
{
    return expr_parse(text, &(struct expr_resolver){resolve, NULL}, &mistake);
}

static double value_of(const char *text)
{
    struct expr *expr = parsed(text);
    cr_assert_not_null(expr, "%s: %s", text, mistake.cause);
    double value = expr_evaluate(expr, row, totals);
    expr_free(expr);
    return value;
}

Test(expr, operators_group_to_the_left_by_precedence)
{
    assert_near(value_of("1 + 2 * 3"), 7);
    assert_near(value_of("8 - 4 - 2"), 2);
    assert_near(value_of("8 / 4 / 2"), 1);
    assert_near(value_of("2 ^ 3 ^ 2"), 64);
    assert_near(value_of("-2 ^ 2 - -1"), 5);
    assert_near(value_of("(${a b} - $2) / @1"), 0.125);
    assert_near(value_of("MAX(1, $1, 2) + log(8, 2) + lg(4) + mod(7, 4) + sqrt(1.6e1)"), 18);
}

Test(expr, what_is_not_finite_is_unknown)
{
    assert_near(value_of("$0 / $0"), NAN);
    assert_near(value_of("1 / (1 / 0)"), NAN);
    assert_near(value_of("max($3, 1)"), NAN);
}

Test(expr, a_mistake_has_a_place_and_a_cause)
{
    static const struct {
        const char *text, *cause;
        size_t offset;
    } cases[] = {
        {"1 +", "expected a number", 3},    {"(1", "expected )", 2},
        {"1 2", "expected an operator", 2}, {"2 * $7", "no such metric", 4},
        {"${a", "never closed", 1},         {"tan(1)", "no such function", 0},
        {"pow(1)", "arguments", 0},         {"time / 2", "${name}", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_null(parsed(cases[i].text));
        assert_contains(mistake.cause, cases[i].cause);
        cr_assert_eq(mistake.offset, cases[i].offset, "%s", cases[i].text);
    }
    cr_assert_null(parsed(memset(keep(allocate(100000, 1)), '(', 99999)));
    assert_contains(mistake.cause, "limit");
}

Test(expr, only_sums_and_multiples_are_linear)
{
    static const char *const texts[] = {
        "$1 + 2 * $2", "-$1 / @1", "sum($1, $2)", "$1 + 1", "$1 / $2", "max($1, $2)", "3"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct expr *expr = parsed(texts[i]);
        cr_assert_eq(expr_is_linear(expr), i < 3, "%s", texts[i]);
        expr_free(expr);
    }
}
