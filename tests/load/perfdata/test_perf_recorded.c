/* A real recording, read directly and as the text that perf makes of it. */
#include "tests/support/ask.h"
#include "tests/support/shell.h"

#define CLOCK "cpu-clock:u"

static const char source[] =
    "static volatile long sink;\n"
    "static inline void add(long i) { sink += i; }\n"
    "__attribute__((noinline)) void spin(long n) { while (n--) add(n); }\n"
    "__attribute__((noinline)) void dive(int n) { if (n) dive(n - 1); spin(20000000); sink++; }\n"
    "int main(void) { dive(3); spin(40000000); return sink == 1; }\n";

static void compare_with_perf(const char *call_graph)
{
    const char *folder = scratch_folder();
    scratch_text("app.c", source);
    if (shell("cd %s && cc -O2 -g -fno-omit-frame-pointer -o app app.c && HOME=. perf record -q "
              "--no-buildid-cache -e " CLOCK " -c 500000 --call-graph %s ./app 2>&1 && "
              "HOME=. perf script --no-inline > text 2>/dev/null",
              folder, call_graph)
            .status)
        cr_skip_test("perf cannot record here");

    const struct answer *ours = ask("--view=flat %s/perf.data", folder);
    const struct answer *theirs = ask("--view=flat %s/text", folder);
    assert_near(total(ours, CLOCK), total(theirs, CLOCK));
    static const char *const names[] = {"spin", "main"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_near(inclusive(ours, names[i], CLOCK), inclusive(theirs, names[i], CLOCK));
    assert_near(exclusive(ours, "spin", CLOCK) + exclusive(ours, "add", CLOCK),
                exclusive(theirs, "spin", CLOCK));
    assert_near(exclusive(ask("--view=flat --group-by=line %s/text", folder), "app.c:2", CLOCK),
                exclusive(ours, "add", CLOCK));
}

Test(perf_recorded, with_frame_pointers)
{
    compare_with_perf("fp");
}

Test(perf_recorded, with_dwarf)
{
    compare_with_perf("dwarf");
}

static const char *summary_of_copying(const char *call_graph)
{
    const char *folder = scratch_folder();
    scratch_text("app.c", "#include <string.h>\nchar a[1 << 16], b[1 << 16];\n"
                          "void copy(void) { memmove(a, b, sizeof a); }\n"
                          "int main(void) { for (int i = 0; i < 50000; i++) copy(); }\n");
    if (shell("cd %s && cc -g -fno-builtin -o app app.c && HOME=. perf record -q "
              "--no-buildid-cache -e " CLOCK " -c 500000 --call-graph %s ./app 2>&1",
              folder, call_graph)
            .status)
        cr_skip_test("perf cannot record here");
    return printed("--view=summary --report=json %s/perf.data", folder);
}

Test(perf_recorded, the_summary_knows_that_frame_pointers_skip_callers)
{
    assert_contains(summary_of_copying("fp"), "Frame pointers can skip");
    cr_assert_null(strstr(summary_of_copying("dwarf"), "Frame pointers can skip"));
}
