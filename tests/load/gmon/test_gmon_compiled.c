/* Programs that the installed compilers build, against the installed gprof. */
#include "tests/support/gmon_support.h"

#include <stdio.h>
#include <string.h>

/* The sampled loop is on line 5, far from any other procedure. It runs for 0.3 s of CPU time. */
static const char source[] = "#include <time.h>\n"
                             "volatile long sink;\n"
                             "static void spin(void)\n"
                             "{\n"
                             "    for (long i = 0; i < 500000; i++) sink += i;\n"
                             "    sink++; sink++; sink++; sink++;\n"
                             "}\n"
                             "void odd(int n);\n"
                             "void even(int n) { sink++; if (n) odd(n - 1); else spin(); }\n"
                             "void odd(int n) { sink++; even(n - 1); }\n"
                             "void walk(int n) { sink++; if (n) walk(n - 1); else spin(); }\n"
                             "void once(void) { sink++; walk(3); }\n"
                             "void twice(void) { sink++; spin(); spin(); even(4); }\n"
                             "int main(void)\n"
                             "{\n"
                             "    while (clock() < CLOCKS_PER_SEC * 0.3) { once(); twice(); }\n"
                             "}\n";

static void need(const char *tool)
{
    if (!gmon_shell("command -v %s >/dev/null", tool))
        cr_skip_test("%s is not installed", tool);
}

static void build_and_run(const char *compiler, const char *flags)
{
    need(compiler);
    scratch_text("src/app.c", source);
    /* Criterion sets the prefix for its own sake. */
    cr_assert(gmon_shell("%s -O0 -g -pg %s src/app.c -o app && unset GMON_OUT_PREFIX && ./app",
                         compiler, flags));
}

static void check_lines(void)
{
    const struct answer *lines = ask("--view=flat --group-by=line %s/app", scratch_folder());
    const struct answer_row *hottest = lines->rows.items;
    cr_assert_str_eq(hottest->name, "app.c:5");
    cr_assert_eq(hottest->file[0], '/');
    assert_contains(hottest->file, "/src/app.c");
    cr_assert_gt(hottest->values[2], total(lines, "time") / 2);
}

/* gprof's primary lines are "[index] percent self children called[+recursive] name [index]". */
static const char primary_lines[] =
    "gprof -b -q app gmon.out | awk '/^\\[/ && NF == 7 && $5 ~ /^[0-9]/ "
    "{ print $6, $3, $4, $5 + 0 }' >expected";

static void compare_with_gprof(void)
{
    need("gprof");
    cr_assert(gmon_shell("%s", primary_lines));
    const struct answer *flat = ask("--view=flat %s", scratch_folder());
    char *path = format_text("%s/expected", scratch_folder());
    FILE *expected = fopen(path, "r");
    free(path);
    cr_assert_not_null(expected);

    /* gprof prints two decimals, and may put a sample at a procedure's edge with its neighbour. */
    const double slack = 0.025;
    unsigned compared = 0;
    char name[64];
    for (double self, children, called;
         fscanf(expected, "%63s %lf %lf %lf", name, &self, &children, &called) == 4; compared++) {
        assert_near(calls(flat, name), called);
        cr_assert_float_eq(exclusive(flat, name, "time"), self, slack, "%s", name);
        cr_assert_float_eq(inclusive(flat, name, "time"), self + children, slack, "%s", name);
    }
    fclose(expected);
    cr_assert_geq(compared, 4);
    assert_near(calls(flat, "even"), 3 * calls(flat, "twice"));
    cr_assert_gt(exclusive(flat, "spin", "time"), 0);
}

Test(gmon_compiled, a_position_independent_program_agrees_with_gprof)
{
    build_and_run("cc", "-fPIE -pie");
    compare_with_gprof();
    check_lines();
}

Test(gmon_compiled, a_program_at_a_fixed_address_agrees_with_gprof)
{
    build_and_run("cc", "-fno-pie -no-pie -gdwarf-4");
    compare_with_gprof();
    check_lines();
}

Test(gmon_compiled, the_line_tables_of_clang_are_read)
{
    build_and_run("clang", "");
    check_lines();
}

static void check_debug_file(const char *flags)
{
    need("objcopy");
    build_and_run("cc", flags);
    cr_assert(
        gmon_shell("objcopy --only-keep-debug --compress-debug-sections=zlib app app.debug && "
                   "objcopy --strip-all --add-gnu-debuglink=app.debug app"));
    check_lines();
    assert_contains(ask("%s", scratch_folder())->facts, "/app\n");
    cr_assert(gmon_shell("mkdir .debug && mv app.debug .debug"));
    check_lines();

    cr_assert(gmon_shell("cc -O1 -g -pg %s src/app.c -o .debug/app.debug", flags));
    assert_contains(refusal("%s/app", scratch_folder()), "stripped");
}

Test(gmon_compiled, a_separate_debug_file_is_known_by_its_build_id)
{
    check_debug_file("-Wl,--build-id");
}

Test(gmon_compiled, a_separate_debug_file_is_known_by_its_checksum)
{
    check_debug_file("-Wl,--build-id=none");
}

Test(gmon_compiled, a_lost_debug_file_gets_its_own_remedy)
{
    need("objcopy");
    build_and_run("cc", "");
    cr_assert(
        gmon_shell("objcopy --only-keep-debug app app.debug && "
                   "objcopy --strip-debug --add-gnu-debuglink=app.debug app && rm app.debug"));
    assert_contains(ask("%s", scratch_folder())->caveats, "put the separate debug file");
}

Test(gmon_compiled, a_rebuilt_program_is_refused)
{
    build_and_run("cc", "");
    cr_assert(
        gmon_shell("echo 'void more(void) { sink++; }' >>src/app.c && cc -pg src/app.c -o app"));
    assert_contains(refusal("%s", scratch_folder()), "does not match");
}

/* Its rows start at address 0 once it is dropped, and reach over all the code that is kept. */
static const char unused[] = "void unused(void) {\n"
                             "#include \"steps.h\"\n"
                             "}\n";

Test(gmon_compiled, a_function_that_the_linker_dropped_gets_no_time)
{
    need("gcc");
    scratch_text("src/app.c", keep(format_text("%s%s", source, unused)));
    cr_assert(gmon_shell("yes 'sink++;' | head -n 2000 >src/steps.h && gcc -O0 -g -pg -fPIE -pie "
                         "-ffunction-sections -Wl,--gc-sections src/app.c -o app && "
                         "unset GMON_OUT_PREFIX && ./app"));
    check_lines();
    const struct answer *lines = ask("--view=flat --group-by=line %s/app", scratch_folder());
    array_each (row, &lines->rows)
        cr_assert_null(strstr(row->name, "steps.h"));
}

Test(gmon_compiled, debug_sections_in_zstd_are_read_or_get_their_own_remedy)
{
    build_and_run("gcc", "");
    if (!gmon_shell("objcopy --compress-debug-sections=zstd app 2>/dev/null"))
        cr_skip_test("objcopy does not know zstd");
    if (strstr(ask("%s/app", scratch_folder())->caveats, "no source lines")) {
        assert_contains(ask("%s/app", scratch_folder())->caveats, "--decompress-debug-sections");
        cr_assert(gmon_shell("objcopy --decompress-debug-sections app"));
    }
    check_lines();
}
