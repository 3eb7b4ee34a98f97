/* Comments and strings in source code. */
#include "tests/support/ask.h"
#include "view/syntax.h"

Test(syntax, each_language_has_its_own_comments_and_quotes)
{
    /* The last string has a dot for code, c for a comment and s for a string. */
    static const char *const cases[][3] = {
        {"a.c", "a /* \"\n */ \"//\\\"\" // b", "..cccccccc.ssssss.cccc"},
        {"a.cpp", "1'000 + 'a'", "........sss"},
        {"a.cpp", "u8\"//\" a", "..ssss.."},
        {"a.rs", "f<'a>(x: &'a T)", "..............."},
        {"a.py", "x = '#' # y\n\"\"\"a\n\"\"\"", "....sss.ccc.ssssssss"},
        {"a.f90", "!$omp do\nx = 'a' ! b", ".............sss.ccc"},
        {"a.f", "C it's\n  call c", "cccccc........."},
        {"a.txt", "// 'a'", "......"},
        {"a.c", "/* never ends", "ccccccccccccc"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t size = strlen(cases[i][1]);
        uint8_t *kinds = keep(syntax_classify(cases[i][0], cases[i][1], size));
        for (size_t at = 0; at < size; at++)
            kinds[at] = (uint8_t) ".cs"[kinds[at]];
        cr_assert_str_eq((char *)kinds, cases[i][2], "%s gives %s", cases[i][1], kinds);
    }
}
