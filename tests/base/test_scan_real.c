#include "base/scan.h"
#include "tests/support/ask.h"

#include <stdio.h>

static void assert_read_like_strtod(const char *text)
{
    char *end;
    double wanted = strtod(text, &end);
    const char *at = text;
    double got;
    if (!scan_real(&at, &got) || got != wanted || at != end)
        cr_assert_fail("%s is misread", text);
}

Test(scan_real, the_short_cut_rounds_and_ends_like_strtod)
{
    static const char *const edges[] = {"1.",
                                        "1.e2",
                                        "1e",
                                        "1e+",
                                        "1.5e-x",
                                        "1.2.3",
                                        "0.1e-22",
                                        "1e22",
                                        "1e23",
                                        "1e-23",
                                        ".5",
                                        "-2.5",
                                        "9007199254740993.0"};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        assert_read_like_strtod(edges[i]);

    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        double number = (double)(seed >> 11) * pow(10, i % 61 - 45);
        char text[80];
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", i % 19, number);
        assert_read_like_strtod(text);
    }
}
