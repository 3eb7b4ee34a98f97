/* Large and swollen input opens, or is refused by the name of a limit. */
#include "base/limits.h"
#include "model/profile.h"
#include "model/tally.h"
#include "tests/support/shell.h"

#include <stdio.h>

enum { DEEP = 100000, MANY = 20000 };

#define HPC_HEAD "<HPCToolkitExperiment version='2.0'><SecCallPathProfile><SecHeader><MetricTable>"
#define HPC_METRIC "<Metric i='$' n='m$' v='raw'/>"
#define HPC_BODY "</MetricTable></SecHeader><CallPathProfileData>"
#define HPC_TAIL "</CallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>"
#define TAU_HEAD "<profile_xml><definitions thread='*'><metric id='0'><name>TIME</name></metric>"

/* A text that comes this many times, with each $ standing for the count so far. */
struct repeat {
    size_t times;
    const char *text;
};

static const char *write_repeats(const char *name, const struct repeat *repeats)
{
    const char *path = scratch_text(name, "");
    FILE *out = fopen(path, "w");
    for (; repeats->text; repeats++)
        for (size_t i = 0; i < repeats->times; i++)
            for (const char *at = repeats->text; *at; at++)
                if (*at == '$')
                    fprintf(out, "%zu", i);
                else
                    putc_unlocked(*at, out);
    cr_assert_eq(fclose(out), 0);
    return path;
}

#define file_of(...) write_repeats("in", (struct repeat[]){__VA_ARGS__, {0}})

static void check_refused(const char *path, const char *what, size_t limit)
{
    assert_contains(refusal("%s", path), keep(format_text("limit of %zu %s", limit, what)));
}

static const char *perf_stack(size_t depth)
{
    return file_of({1, "app 1/1 [0] 1.0: 7 cycles:\n"}, {depth, "\t1 f (m)\n"}, {1, "\n"});
}

static const char *dvm_stack(size_t depth)
{
    return file_of({depth, "call_f TIME=1.0 LINE=1 FILE=a\n"},
                   {1, "ret_f TIME=1.0 LINE=1 FILE=a\n"});
}

static const char *tau_stack(size_t depth)
{
    return file_of({1, TAU_HEAD "<event id='0'><name>f</name></event><event id='1'><name>f"},
                   {depth - 1, " => f"},
                   {1, "</name><group>TAU_CALLPATH</group></event></definitions><thread id='t' "
                       "node='0' context='0' thread='0'/>"
                       "<profile thread='t'><interval_data metrics='0'>0 2 1 7 7\n1 1 0 3 3\n"
                       "</interval_data></profile></profile_xml>"});
}

/* Each call takes a second before it makes the next. */
static const char *recursion_with_costs(size_t depth)
{
    return file_of({1, "["},
                   {depth, "{\"ph\":\"B\",\"name\":\"f\",\"pid\":1,\"tid\":1,\"ts\":$e6},"},
                   {1, "{\"ph\":\"i\",\"name\":\"end\",\"pid\":1,\"tid\":1,\"ts\":1e12}]"});
}

Test(limits, reports_that_spell_out_stacks_refuse_a_deep_recursion_before_they_write)
{
    const char *path = recursion_with_costs(DEEP);
    static const char *const formats[] = {"pprof", "folded"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct outcome outcome =
            shell(PROGRAM " --report=%s %s 2>&1 >%s.out", formats[i], path, path);
        cr_assert_eq(outcome.status, 1);
        assert_contains(outcome.output, "more than the limit of");
        cr_assert_eq(shell("test -s %s.out", path).status, 1);
    }
    assert_contains(printed("--report=folded --depth=1 %s", path), "\nf;f ");
}

Test(limits, a_deep_stack_with_one_cost_is_written)
{
    const char *path = perf_stack(DEEP);
    assert_contains(printed("--report=folded %s", path), ";f;f 7\n");
    cr_assert_eq(shell(PROGRAM " --report=pprof %s >%s.pb.gz", path, path).status, 0);
    assert_near(inclusive(ask("--view=flat %s.pb.gz", path), "f", "cycles"), 7);
}

Test(limits, a_stack_100000_deep_opens)
{
    assert_near(inclusive(ask("--view=flat %s", perf_stack(DEEP)), "f", "cycles"), 7);
    assert_near(calls(ask("--view=flat %s", dvm_stack(DEEP)), "f"), DEEP);
    assert_near(inclusive(ask("--view=flat %s", tau_stack(DEEP)), "f", "TIME"), 7);
    const char *chain = file_of({1, "events: Ir\nfn=main\n"},
                                {DEEP, "cfn=f$\ncalls=1 1\n1 7\nfn=f$\n"}, {1, "1 7\n"});
    assert_near(inclusive(ask("--view=flat %s", chain), "main", "Ir"), 7);
}

Test(limits, a_deep_stack_is_walked_to_its_end)
{
    cr_assert_geq(ask("%s", perf_stack(DEEP))->rows.count, DEEP);
}

Test(limits, nesting)
{
    check_refused(perf_stack(LIMIT_DEPTH + 1), "levels", LIMIT_DEPTH);
    check_refused(tau_stack(LIMIT_DEPTH + 1), "levels", LIMIT_DEPTH);
}

Test(limits, a_line)
{
    const char *path = file_of({1, "events: Ir\nfn=f\n"}, {LIMIT_LINE_BYTES / 8 + 1, "12345678"});
    assert_contains(refusal("%s", path), "in:3: the line is longer than the limit of 64 MiB");
}

Test(limits, a_name)
{
    static const char *const around[][2] = {
        {"main;", " 1\n"},
        {"app 1/1 [0] 1.0: 7 cycles:\n\t1 f (m)\n\t1 ", " (m)\n\n"},
        {"events: Ir\nfn=", "\n1 1\n"},
        {"call_f TIME=1.0 LINE=1 FILE=a\ncall_f TIME=1.0 LINE=1 FILE=", "\n"},
        {"kernel line : count latency\n", " 1 : 1 1\n"},
        {"1 templated_functions\n#\n\"", "\" 1 0 1 1 0\n0 aggregates\n"},
        {HPC_HEAD "<Metric i='0' n='", "'/>" HPC_BODY HPC_TAIL},
    };
    for (size_t i = 0; i < COUNT_OF(around); i++)
        check_refused(file_of({1, around[i][0]}, {LIMIT_NAME_BYTES + 1, "x"}, {1, around[i][1]}),
                      "bytes in a name", LIMIT_NAME_BYTES);
}

Test(limits, a_long_file_name_is_not_copied_for_each_line)
{
    const char *path = file_of({1, "events: Ir\nfl="}, {MANY, "x"}, {1, "\nfn=f\n7 1\n"});
    const struct answer *lines = ask("--view=flat --group-by=line %s", path);
    cr_assert_eq(strlen(lines->rows.items[0].name), 255 + strlen(":7"));
    cr_assert_eq(strlen(lines->rows.items[0].file), MANY);
}

Test(limits, metrics)
{
    enum { COUNT = LIMIT_METRICS + 1 };
    check_refused(file_of({1, "events:"}, {COUNT, " e$"}, {1, "\nfn=f\n1 1\n"}), "metrics",
                  LIMIT_METRICS);
    check_refused(file_of({COUNT, "app 1/1 [0] 1.0: 7 e$:\n\t1 f (m)\n\n"}), "metrics",
                  LIMIT_METRICS);
    check_refused(file_of({1, "kernel line : count latency"}, {COUNT, " c$"}, {1, "\n"}), "metrics",
                  LIMIT_METRICS);
    check_refused(file_of({1, HPC_HEAD}, {COUNT, HPC_METRIC}, {1, HPC_BODY HPC_TAIL}), "metrics",
                  LIMIT_METRICS);
    check_refused(file_of({1, "<profile_xml><definitions thread='*'>"},
                          {COUNT, "<metric id='$'><name>m$</name></metric>"},
                          {1, "</definitions><thread id='t' node='0' context='0' "
                              "thread='0'/><profile thread='t'><interval_data metrics='"},
                          {COUNT, "$ "}, {1, "'></interval_data></profile></profile_xml>"}),
                  "metrics", LIMIT_METRICS);
}

Test(limits, threads)
{
    check_refused(file_of({LIMIT_THREADS + 1, "a 1/$ 1.0: 7 e: 1 f (m)\n"}), "threads",
                  LIMIT_THREADS);
}

/* Files that reach these two would fill a disk. */
Test(limits, scopes_and_values)
{
    struct profile *profile = profile_new();
    cr_assert(profile_has_room(profile, LIMIT_SCOPES - 1));
    cr_assert_not(profile_has_room(profile, LIMIT_SCOPES));
    assert_contains(profile->error.text, "limit of 200000000 scopes");
    profile_free(profile);

    profile = profile_new();
    struct tally full = {.entries.count = LIMIT_VALUES + 1};
    tally_add(&full, 0, TOTAL_SLOT, CALLS_COLUMN, 1);
    tally_commit(&full, profile, NULL);
    assert_contains(profile->error.text, "limit of 2000000000 values");
    profile_free(profile);
}

Test(limits, many_scopes_and_metrics_with_few_values)
{
    enum { METRICS = 9000 };
    const char *cause = "scopes times metrics";
    assert_contains(
        refusal("%s", file_of({1, "events:"}, {METRICS, " e$"}, {1, "\n"}, {MANY, "fn=f$\n1 1\n"})),
        cause);
    assert_contains(refusal("%s", file_of({METRICS, "app 1/1 [0] 1.0: 7 e$:\n\t1 f$ (m)\n\n"})),
                    cause);
    assert_contains(
        refusal("%s", file_of({1, HPC_HEAD}, {METRICS, HPC_METRIC}, {1, HPC_BODY},
                              {MANY, "<PF n='f$'><M n='0' v='1'/></PF>"}, {1, HPC_TAIL})),
        cause);
}

Test(limits, many_values_at_the_end_of_a_deep_stack)
{
    enum { WIDE = 1000 };
    const char *cause = "values computed";
    assert_contains(refusal("%s", file_of({1, HPC_HEAD}, {WIDE, HPC_METRIC}, {1, HPC_BODY},
                                          {MANY, "<PF n='f'>"}, {WIDE, "<M n='$' v='1'/>"},
                                          {MANY, "</PF>"}, {1, HPC_TAIL})),
                    cause);
    const char *samples = file_of(
        {1, TAU_HEAD "<event id='0'><name>f</name></event><event id='1'><name>f => [CONTEXT] f"},
        {MANY, " => [UNWIND] u"},
        {1, " => [SAMPLE] s</name><group>TAU_CALLPATH</group></event></definitions>"},
        {WIDE, "<thread id='$' node='$' context='0' thread='0'/><profile thread='$'>"
               "<interval_data metrics='0'>0 1 0 1 1\n1 1 0 1 1\n</interval_data></profile>"},
        {1, "</profile_xml>"});
    assert_contains(refusal("%s", samples), cause);
}

Test(limits, many_threads_that_each_run_their_own_function)
{
    const char *path = file_of({MANY, "part: 1\nthread: 1$\nevents: Ir\nfn=main\n1 2\ncfn=f$\n"
                                      "calls=1 1\n1 5\nfn=f$\n1 5\ntotals: 7\n"});
    const struct answer *one = ask("--thread=3 %s", path);
    cr_assert_eq(one->threads, MANY);
    cr_assert_eq(one->rows.count, 2);
    assert_near(inclusive(one, "main", "Ir"), 7);
    assert_near(inclusive(one, "main > f3", "Ir"), 5);
}

/* In each of two threads, `width` procedures pay 6 each for a call of `hub`: 1 for itself, 2 for
 * `hub_leaf` and 3 for one of `width` callees. `more` is added to the text. */
static const char *dense_graph(size_t width, const char *more)
{
    const char *hub =
        keep(format_text("fn=hub_leaf\n1 %zu\nfn=hub\n1 %zu\ncfn=hub_leaf\ncalls=1 1\n1 %zu\n",
                         2 * width, width, 2 * width));
    const struct repeat part[] = {{width, "fn=a$\n1 1\ncfn=hub\ncalls=1 1\n1 6\n"},
                                  {1, hub},
                                  {width, "cfn=c$\ncalls=1 1\n1 3\n"},
                                  {1, more},
                                  {width, "fn=c$\n1 3\n"}};
    return file_of({1, "part: 1\nthread: 1\nevents: Ir\n"}, part[0], part[1], part[2], part[3],
                   part[4], {1, "part: 1\nthread: 2\nevents: Ir\n"}, part[0], part[1], part[2],
                   part[3], part[4]);
}

Test(limits, hiding_in_a_dense_graph_leaves_a_junction_and_the_same_costs)
{
    const char *path = dense_graph(2000, "");
    const struct answer *flat = ask("--hide=hub --view=flat %s", path);
    cr_assert_eq(flat->rows.count, 4000);
    assert_near(total(flat, "Ir"), 2 * 2000 * 7);
    assert_near(exclusive(flat, "a7", "Ir"), 2 * (1 + 1 + 2));
    assert_near(inclusive(flat, "a7", "Ir"), 2 * 7);
    assert_near(inclusive(flat, "c7", "Ir"), 2 * 3);
    const struct answer *one =
        ask("--hide=hub --thread=1 --view=callees --focus=^a7$ --depth=2 %s", path);
    assert_near(exclusive(one, "a7", "Ir"), 4);
    assert_near(inclusive(one, "a7 > <hidden calls>", "Ir"), 3);
    assert_near(exclusive(one, "a7 > <hidden calls>", "Ir"), 0);
    assert_near(inclusive(one, "a7 > <hidden calls> > c9", "Ir"), 3.0 / 2000);
    cr_assert(row_at(one, "a7 > <hidden calls>")->estimated);

    const struct answer *small = ask("--hide=hub --thread=1 %s", dense_graph(20, ""));
    assert_near(inclusive(small, "a7 > c9", "Ir"), 3.0 / 20);
}

/* Adds threads in which one procedure costs 1. */
static const char *with_idle_threads(const char *path, size_t count)
{
    FILE *out = fopen(path, "a");
    for (size_t thread = 0; thread < count; thread++)
        fprintf(out, "part: 1\nthread: %zu\nevents: Ir\nfn=idle\n1 1\n", 3 + thread);
    cr_assert_eq(fclose(out), 0);
    return path;
}

/* Hiding makes 200 times 200 calls, which 1,000 threads would each have to keep. */
Test(limits, many_threads_share_the_calls_that_hiding_may_make)
{
    const char *options = "--hide=hub --thread=1 --view=callees --focus=^a7$ --depth=2";
    const char *path = dense_graph(200, "");
    assert_near(inclusive(ask("%s %s", options, path), "a7 > c9", "Ir"), 3.0 / 200);
    const struct answer *many = ask("%s %s", options, with_idle_threads(path, 998));
    assert_near(exclusive(many, "a7", "Ir"), 4);
    assert_near(inclusive(many, "a7 > <hidden calls> > c9", "Ir"), 3.0 / 200);

    /* A cycle has no junctions. Its 700 times 700 calls pass the threads' share of 200,000. */
    path = with_idle_threads(dense_graph(700, "fn=c0\ncfn=hub\ncalls=1 1\n1 1\n"), 998);
    assert_contains(refusal("--hide=hub %s", path), "would reroute more than the limit of");
}

Test(limits, hiding_in_a_dense_cycle)
{
    const char *path = dense_graph(4000, "fn=c0\ncfn=hub\ncalls=1 1\n1 1\n");
    assert_contains(refusal("--hide=hub %s", path), "would reroute more than the limit of");
}

Test(limits, the_callees_of_a_deep_recursion)
{
    const char *path = file_of({DEEP, "f;"}, {1, "g 5\n"});
    assert_contains(refusal("--view=callees --focus=^f$ --depth=%d %s", DEEP, path),
                    "the tree view shows all of it");
    assert_near(inclusive(ask("--view=callees --depth=2 %s", path), "f > f > f", "samples"), 5);
}

Test(limits, xml_attributes)
{
    const size_t counts[] = {LIMIT_XML_ATTRIBUTES + 1, DEEP};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        check_refused(file_of({1, HPC_HEAD "<X"}, {counts[i], " a$=''"}, {1, "/>"}),
                      "XML attributes", LIMIT_XML_ATTRIBUTES);
        check_refused(file_of({1, "<!DOCTYPE HPCToolkitExperiment [<!ATTLIST X"},
                              {counts[i], " a$ CDATA 'x'"}, {1, ">]>" HPC_HEAD}),
                      "XML attributes", LIMIT_XML_ATTRIBUTES);
    }
}

Test(limits, xml_entities_neither_swell_nor_read_a_file)
{
    const char *secret = scratch_text("secret", "hidden");
    const char *declarations[] = {
        "<!ENTITY b 'xxxxxxxx'><!ENTITY a '&b;&b;&b;&b;'>",
        keep(format_text("<!ENTITY a SYSTEM '%s'>", secret)),
        keep(format_text("<!ENTITY %% a SYSTEM '%s'>%%a;", secret)),
    };
    const char *documents[] = {
        HPC_HEAD "<Metric i='0' n='&a;'/>" HPC_BODY HPC_TAIL,
        TAU_HEAD "<event id='0'><name>&a;</name></event></definitions></profile_xml>",
    };
    for (size_t i = 0; i < COUNT_OF(declarations); i++)
        for (size_t at = 0; at < COUNT_OF(documents); at++) {
            const char *message = refusal("%s", file_of({1, "<!DOCTYPE x ["}, {1, declarations[i]},
                                                        {1, "]>\n"}, {1, documents[at]}));
            cr_expect(strcasestr(message, "entity"), "%s", message);
            cr_expect_null(strstr(message, "hidden"));
        }
}

Test(limits, a_gzip_bomb_in_a_file_or_a_pipe)
{
    /* Joined gzip files are one: 2 GiB in 2 MiB. */
    const char *comment = file_of({1, "=="}, {(1 << 20) - 3, "="}, {1, "\n"});
    struct outcome made =
        shell("cd '%s' && gzip -9 <'%s' >a && for i in $(seq 11); do cat a a >b && mv b a; done && "
              "echo 'events: Ir' | gzip | cat - a >bomb",
              scratch_folder(), comment);
    cr_assert_eq(made.status, 0);
    const char *cause = "unpacks past the limit of 256 MiB plus 400 times its size";
    assert_contains(refusal("%s/bomb", scratch_folder()), cause);
    struct outcome piped = shell("cat '%s/bomb' | '%s' --report - 2>&1", scratch_folder(), PROGRAM);
    cr_assert_eq(piped.status, 1);
    assert_contains(piped.output, "unpacks past the limit of 1 GiB for a pipe");
}
