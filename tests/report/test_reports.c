#include "present/number.h"
#include "present/shorten.h"
#include "tests/support/shell.h"

static const char *small(void)
{
    return scratch_text("small", "main;solve 75\nmain;solve;dot 20\nmain 5\n");
}

Test(reports, text_is_a_table)
{
    cr_assert_str_eq(printed("%s", small()), "small (stacks), tree\n"
                                             "\n"
                                             "           samples             samples\n"
                                             "         inclusive           exclusive  name\n"
                                             "       100  100.0%         100  100.0%  Total\n"
                                             "       100  100.0%           5    5.0%  main\n"
                                             "        95   95.0%          75   75.0%    solve\n"
                                             "        20   20.0%          20   20.0%      dot\n");
}

Test(reports, text_says_what_it_left_out)
{
    const char *many = "";
    for (int i = 1; i <= 200; i++)
        many = keep(format_text("%smain;f%d %d\n", many, i, i));
    const char *path = scratch_text("many", many);
    const char *text = printed("%s", path);
    assert_contains(text, "  f122\n\nRows are left out: this shows the 80 costliest rows.");
    assert_contains(printed("--view=flat %s", path), "  f151\n\nRows are left out");
    cr_assert_null(strstr(printed("--depth=1 %s", path), "left out"));
    cr_assert_eq(ask("%s", path)->rows.count, 201);
}

Test(reports, csv_and_json_have_the_contracts_shape)
{
    cr_assert_str_eq(
        printed("--report=csv --view=callers --focus=dot %s", small()),
        "depth,kind,name,module,file,line,calls,samples inclusive,samples exclusive,estimated\n"
        "0,procedure,dot,,,,,20,20,false\n"
        "1,procedure,solve,,,,,20,20,false\n");
    const char *json = printed("--report=json --depth=0 %s", small());
    assert_contains(json,
                    "{\"version\": 1, \"format\": \"stacks\", \"view\": \"tree\", \"threads\": 1");
    assert_contains(json, "{\"depth\": 0, \"kind\": \"procedure\", \"name\": \"main\", \"module\": "
                          "null, \"file\": null, "
                          "\"line\": null, \"calls\": null, \"inclusive\": [100], \"exclusive\": "
                          "[5], \"estimated\": false}");
}

Test(reports, folded_keeps_the_cost_of_rows_that_are_cut_off)
{
    cr_assert_str_eq(printed("--report=folded %s", small()),
                     "main 5\nmain;solve 75\nmain;solve;dot 20\n");
    cr_assert_str_eq(printed("--report=folded --depth=1 %s", small()), "main 5\nmain;solve 95\n");
    cr_assert_str_eq(printed("--report=folded --view=callers --focus=dot --depth=9 %s", small()),
                     "dot;solve;main 20\n");
    cr_assert_str_eq(printed("--report=folded %s", scratch_text("tiny", "a 0.000000125\n")),
                     "a 0.000000125\n");
}

#define BAD "\xef\xbf\xbd"

Test(reports, a_profiles_text_stays_text)
{
    const char *path =
        scratch_text("odd", "=cmd|\"a,b\" 4\nred\033[31m\xc2\x9b 3\ncaf\xe9 "
                            "\xf4\x90\x80\x80\xed\xa0\x80 2\n\xe6\x97\xa5\\\xe2\x80\xae 1\n");
    const char *csv = printed("--report=csv %s", path);
    assert_contains(csv, ",\"'=cmd|\"\"a,b\"\"\",");
    assert_contains(csv, ",red" BAD "[31m" BAD ",");
    assert_contains(printed("%s", path), "red" BAD "[31m" BAD "\n");
    assert_contains(printed("--report=folded %s", path), "\xe6\x97\xa5\\" BAD " 1\n");
    const char *json = printed("--report=json %s", path);
    assert_contains(json, "\"red\\u001b[31m\\u009b\"");
    assert_contains(json, "\"caf" BAD " " BAD BAD BAD BAD BAD BAD BAD "\"");
    assert_contains(json, "\"\xe6\x97\xa5\\\\\\u202e\"");
}

Test(reports, numbers_have_four_digits_and_a_unit)
{
    static const struct {
        double value;
        const char *unit, *text;
    } cases[] = {
        {412.64, "seconds", "412.6 s"},
        {0.2, "sec", "200.0 ms"},
        {999960, "usec", "1.000 s"},
        {77680.4, "s", "77680 s"},
        {12345, NULL, "12345"},
        {123456, "count", "123.5k"},
        {-9.87654e12, NULL, "-9.877T"},
        {0.5, NULL, "0.500"},
        {2.5e-7, NULL, "2.5e-07"},
        {640, "bytes", "640 B"},
        {1536, "B", "1.536 kB"},
        {5e-324, "s", "0"},
        {NAN, "s", "?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(keep(format_text("<%s>", number_short(cases[i].value, cases[i].unit).text)),
                        keep(format_text("<%s>", cases[i].text)));
    cr_assert_str_eq(number_exact(0.1).text, "0.1");
    cr_assert_str_eq(number_exact(0.1 + 0.2).text, "0.30000000000000004");
    cr_assert_str_eq(number_exact(9007199254740992.0).text, "9007199254740992");
}

Test(reports, long_names_lose_what_tells_least_first)
{
    static const char name[] = "mesh::Grid<std::vector<double>, 3>::relax(Halo const&, int)";
    cr_assert_str_eq(keep(shorten_name(name, "", 80, "..")), name);
    cr_assert_str_eq(keep(shorten_name("Event.wait (/opt/lib/threading.py:611)", "", 30, "..")),
                     "Event.wait (threading.py:611)");
    cr_assert_str_eq(keep(shorten_name("Source /usr/include/stdio.h", "", 20, "..")),
                     "Source stdio.h");
    cr_assert_str_eq(keep(shorten_name(name, "", 45, "..")),
                     "mesh::Grid<..>::relax(Halo const&, int)");
    cr_assert_str_eq(keep(shorten_name(name, "", 30, "..")), "mesh::Grid<..>::relax(..)");
    cr_assert_str_eq(keep(shorten_name(name, "", 15, "..")), "..::Grid::relax");
    cr_assert_str_eq(
        keep(shorten_name("std::_Hashtable<int, Node>::insert(Node const&) const", "", 16, "..")),
        "_Hasht..::insert");
    cr_assert_str_eq(keep(shorten_name("runtime/pprof.writeHeapProto", "", 17, "..")),
                     "..writeHeapProto");
    cr_assert_str_eq(keep(shorten_name("(anonymous namespace)::tidy(long)", "", 12, "..")),
                     "tidy(long)");
    cr_assert_str_eq(keep(shorten_name("std::operator<< <std::char_traits<char> >", "", 22, "..")),
                     "std::operator<< <..>");
    cr_assert_str_eq(keep(shorten_name("operator<<(Out<char>&, int)", "", 15, "..")),
                     "operator<<(..)");
    cr_assert_str_eq(keep(shorten_name("<program root> [libmonitor.so]", "", 15, "..")),
                     "<program root>");
    cr_assert_str_eq(keep(shorten_name("parallel loop at heat.cdv:30", "", 18, "..")),
                     "parallel loop..:30");
}

Test(program, exit_status_tells_input_from_usage)
{
    cr_assert_eq(shell("%s %s", PROGRAM, small()).status, 0);
    assert_contains(shell("%s - < %s", PROGRAM, small()).output, "solve");
    assert_contains(shell("%s --version", PROGRAM).output, "proftree " PACKAGE_VERSION);
    struct outcome outcome = shell("%s %s/absent 2>&1", PROGRAM, scratch_folder());
    cr_assert_eq(outcome.status, 1);
    outcome = shell("%s '%s' 2>&1", PROGRAM, scratch_text("le\033tter", "Dear reader,\n"));
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.output, "le" BAD "tter: unknown format");
    cr_assert_eq(shell("%s --sort=size %s 2>&1", PROGRAM, small()).status, 2);
    cr_assert_eq(shell("%s --metric=none %s 2>&1", PROGRAM, small()).status, 2);
}

Test(program, a_closed_pipe_ends_quietly_and_a_full_disk_does_not)
{
    const char *big = keep(format_text("%s/big", scratch_folder()));
    cr_assert_eq(shell("seq 50000 | sed 's/.*/f& &/' > %s", big).status, 0);
    cr_assert_str_empty(
        shell("(%s --report=csv %s | head -1 >/dev/null) 2>&1", PROGRAM, big).output);
    cr_assert_str_empty(
        shell("(trap '' PIPE; %s --report=csv %s | head -1 >/dev/null) 2>&1", PROGRAM, big).output);
    for (int large = 0; large < 2; large++) {
        struct outcome outcome =
            shell("%s --report=json %s 2>&1 >/dev/full", PROGRAM, large ? big : small());
        cr_assert_eq(outcome.status, 1);
        assert_contains(outcome.output, "cannot write the report: No space left");
    }
}
