/* How a pattern matches names. */
#include "tests/support/ask.h"

static const char *names(const struct answer *answer)
{
    const char *all = "";
    array_each (row, &answer->rows)
        all = keep(format_text("%s%s%s", all, *all ? " " : "", row->name));
    return all;
}

Test(patterns, ignore_case_without_a_capital_and_find_their_own_text)
{
    const char *path =
        scratch_text("names", "Main;f(int) 1\nMain;operator[] 2\nmain;file::open 4\nfint 8\n");
    cr_assert_str_eq(names(ask("--focus=main %s", path)), "main Main");
    cr_assert_str_eq(names(ask("--focus=Main %s", path)), "Main");
    cr_assert_str_eq(names(ask("'--focus=^\\Qmain\\E$' %s", path)), "main");
    cr_assert_str_eq(names(ask("--focus=f(int) %s", path)), "fint f(int)");
    cr_assert_str_eq(names(ask("--focus=operator[] %s", path)), "operator[]");
    cr_assert_str_eq(names(ask("--focus=file::open %s", path)), "file::open");
    assert_contains(refusal("--focus=(( %s", path), "bad pattern at character 2");
    path = scratch_text("long", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab 1\n");
    assert_contains(refusal("--filter=^(a+)+$ %s", path), "runaway pattern");
}
