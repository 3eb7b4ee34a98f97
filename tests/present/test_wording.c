#include "present/wording.h"

#include "tests/support/ask.h"

Test(wording, a_moment_has_the_digits_that_its_step_needs_and_no_exponent)
{
    cr_assert_str_eq(keep(wording_of_moment(9700000, 39000000)), "10 ms");
    cr_assert_str_eq(keep(wording_of_moment(405200000, 39000000)), "405 ms");
    cr_assert_str_eq(keep(wording_of_moment(1234567000, 10000000)), "1.235 s");
    cr_assert_str_eq(keep(wording_of_moment(0, 1)), "0 s");
}
