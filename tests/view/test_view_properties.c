/* Random recursive profiles against a count that looks at one stack at a time. */
#include "base/scan.h"
#include "tests/support/ask.h"
#include "tests/support/dice.h"
#include "tests/support/shell.h"
#include "ui/cli/session.h"

enum { SEEDS = 25, STACKS = 40, DEEPEST = 9, PROCEDURES = 5, THREADS = 3 };

/* A frame is one letter. */
struct sample {
    char stack[DEEPEST + 2];
    unsigned cost, thread;
};

struct samples {
    struct sample each[STACKS];
};

static struct samples random_samples(uint64_t seed)
{
    struct samples samples = {0};
    for (unsigned i = 0; i < STACKS; i++) {
        struct sample *sample = &samples.each[i];
        /* perf puts the command's name at the root. */
        sample->stack[0] = 'r';
        for (unsigned depth = 1, end = 2 + roll(&seed, DEEPEST - 1); depth < end; depth++)
            sample->stack[depth] = (char)('a' + roll(&seed, PROCEDURES));
        sample->cost = 1 + roll(&seed, 1000);
        sample->thread = i < THREADS ? i : roll(&seed, THREADS);
    }
    return samples;
}

static void put_perf_sample(FILE *out, const struct sample *sample)
{
    fprintf(out, "r %u 1.000000: %u cost:\n", 100 + sample->thread, sample->cost);
    for (size_t at = strlen(sample->stack); --at;)
        fprintf(out, "\t1000 %c+0x1 (/m%d)\n", sample->stack[at], sample->stack[at] % 2);
    putc('\n', out);
}

/* Every stack is a chain of its own, with loops between the frames: nothing is merged. */
static void put_xml_sample(FILE *out, const struct sample *sample)
{
    for (const char *frame = sample->stack; *frame; frame++)
        fprintf(out, "<PF n=\"%c\" lm=\"/m%d\" f=\"f.c\" l=\"1\"><L l=\"2\">%s", *frame, *frame % 2,
                frame[1] ? "<C l=\"3\">" : "");
    fprintf(out, "<S l=\"%d\"><M n=\"0\" v=\"%u\"/></S>", sample->stack[strlen(sample->stack) - 1],
            sample->cost);
    for (const char *frame = sample->stack; *frame; frame++)
        fprintf(out, "</L></PF>%s", frame[1] ? "</C>" : "\n");
}

static const char *written(const struct samples *samples, bool as_xml)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (as_xml)
        fputs("<HPCToolkitExperiment version=\"2.0\"><SecCallPathProfile><SecHeader><MetricTable>"
              "<Metric i=\"0\" n=\"cost\"/></MetricTable></SecHeader><SecCallPathProfileData>\n",
              out);
    for (size_t i = 0; i < STACKS; i++)
        (as_xml ? put_xml_sample : put_perf_sample)(out, &samples->each[i]);
    if (as_xml)
        fputs("</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>\n", out);
    fclose(out);
    return scratch_text("profile", keep(text));
}

/* The letters of a row's path, outermost call first. */
static const char *calls_on(const char *path, bool upward)
{
    size_t count = (strlen(path) + 3) / 4;
    char *letters = keep(allocate(count + 1, 1));
    for (size_t i = 0; i < count; i++)
        letters[upward ? count - 1 - i : i] = path[4 * i];
    return letters;
}

static double counted(const struct samples *samples, const char *calls, enum side side,
                      bool from_root)
{
    double sum = 0;
    for (size_t i = 0; i < STACKS; i++) {
        const char *stack = samples->each[i].stack;
        bool counts = side == EXCLUSIVE
                          ? (from_root ? strcmp(stack, calls) == 0 : ends_with(stack, calls))
                          : (from_root ? starts_with(stack, calls) : strstr(stack, calls) != NULL);
        sum += counts ? samples->each[i].cost : 0;
    }
    return sum;
}

static void check_view(const struct samples *samples, const char *view, const char *arguments)
{
    bool is_flat = strcmp(view, "flat") == 0;
    bool is_tree = strcmp(view, "tree") == 0;
    const struct answer *answer =
        ask("--view=%s --depth=%d %s", view, is_flat ? 0 : DEEPEST + 1, arguments);
    assert_near(total(answer, "cost"), counted(samples, "", INCLUSIVE, true));
    double above[DEEPEST + 3] = {total(answer, "cost")};
    array_each (row, &answer->rows) {
        const char *calls = calls_on(row->path, strcmp(view, "callers") == 0);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            cr_assert_eq(row->values[column_index(0, side)], counted(samples, calls, side, is_tree),
                         "%s: %s", view, row->path);
        above[row->depth + 1] = row->values[column_index(0, INCLUSIVE)];
        cr_assert_leq(above[row->depth + 1], above[row->depth]);
    }
    /* And no row is missing. */
    for (size_t i = 0; !is_flat && strcmp(view, "callers") != 0 && i < STACKS; i++) {
        char path[4 * DEEPEST + 8] = {samples->each[i].stack[0]};
        for (const char *frame = samples->each[i].stack + 1; *frame; frame++)
            sprintf(path + strlen(path), " > %c", *frame);
        cr_assert(!samples->each[i].cost || row_at(answer, path), "%s lacks %s", view, path);
    }
}

static void check_views(const struct samples *samples, const char *arguments, bool with_tree)
{
    for (enum view_kind kind = with_tree ? VIEW_TREE : VIEW_CALLERS; kind < VIEW_KIND_COUNT; kind++)
        check_view(samples, view_kind_names[kind], arguments);
}

static void strike_out(struct samples *samples, const char *letters)
{
    for (size_t i = 0; i < STACKS; i++) {
        char *out = samples->each[i].stack;
        for (const char *frame = out; *frame; frame++)
            if (!strchr(letters, *frame))
                *out++ = *frame;
        *out = '\0';
    }
}

static void keep_thread(struct samples *samples, unsigned thread)
{
    for (size_t i = 0; i < STACKS; i++)
        samples->each[i].cost *= samples->each[i].thread == thread;
}

Test(properties, every_view_agrees_with_a_count_of_the_stacks)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples samples = random_samples(seed);
        check_views(&samples, written(&samples, false), true);
        check_views(&samples, written(&samples, true), false);
    }
}

Test(properties, a_call_costs_the_same_from_both_ends)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples samples = random_samples(seed);
        const char *path = written(&samples, seed % 2);
        const struct answer *callers = ask("--view=callers %s", path);
        const struct answer *callees = ask("--view=callees %s", path);
        cr_assert_eq(callers->rows.count, callees->rows.count);
        array_each (row, &callees->rows) {
            const char *mirrored = keep(format_text("%s > %c", row->name, row->path[0]));
            if (row->depth)
                assert_near(inclusive(callers, mirrored, "cost"),
                            inclusive(callees, row->path, "cost"));
        }
    }
}

Test(properties, hiding_is_striking_frames_out_of_the_stacks)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples samples = random_samples(seed);
        const char *path = written(&samples, seed % 2);
        strike_out(&samples, "bd");
        check_views(&samples, keep(format_text("--hide=^b --hide=^d %s", path)), seed % 2 == 0);
    }
}

Test(properties, one_thread_is_its_own_stacks_with_or_without_hiding)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples samples = random_samples(seed);
        const char *path = written(&samples, false);
        unsigned thread = seed % THREADS;
        keep_thread(&samples, thread);
        check_views(&samples, keep(format_text("--thread=%u %s", thread, path)), true);
        strike_out(&samples, "a");
        check_views(&samples, keep(format_text("--thread=%u --hide=^a %s", thread, path)), true);
    }
}

Test(properties, imbalance_sums_up_the_threads)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples samples = random_samples(seed);
        bool upward = seed % 2;
        const struct answer *answer = ask("--view=%s --depth=3 --imbalance --hide=^c %s",
                                          upward ? "callers" : "callees", written(&samples, false));
        strike_out(&samples, "c");
        array_each (row, &answer->rows) {
            for (enum side side = 0; side < SIDE_COUNT; side++) {
                double least = INFINITY;
                double most = 0;
                for (unsigned thread = 0; thread < THREADS; thread++) {
                    struct samples one = samples;
                    keep_thread(&one, thread);
                    least = fmin(least, counted(&one, calls_on(row->path, upward), side, false));
                    most = fmax(most, counted(&one, calls_on(row->path, upward), side, false));
                }
                double mean = row->values[column_index(0, side)] / THREADS;
                const double wanted[] = {least, mean, most, most - mean};
                for (size_t i = 0; i < COUNT_OF(wanted); i++)
                    assert_near(row->values[column_index(1 + i, side)], wanted[i]);
            }
        }
    }
}

Test(properties, a_baseline_gives_each_path_its_own_count)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples now = random_samples(seed);
        struct samples before = random_samples(seed + SEEDS);
        const char *old_path = keep(format_text("%s.old", written(&before, false)));
        cr_assert_eq(rename(written(&before, false), old_path), 0);
        enum view_kind kind = seed % VIEW_FLAT;
        const struct answer *answer = ask("--view=%s --depth=4 --baseline=%s %s",
                                          view_kind_names[kind], old_path, written(&now, false));
        array_each (row, &answer->rows) {
            const char *calls = calls_on(row->path, kind == VIEW_CALLERS);
            double was = counted(&before, calls, INCLUSIVE, kind == VIEW_TREE);
            assert_near(inclusive(answer, row->path, "cost baseline"), was);
            assert_near(inclusive(answer, row->path, "cost change"),
                        counted(&now, calls, INCLUSIVE, kind == VIEW_TREE) - was);
        }
    }
}

Test(properties, groups_count_each_cost_once)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples samples = random_samples(seed);
        const char *path = written(&samples, true);
        for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
            const struct answer *answer = ask("--group-by=%s %s %s", grouping_names[grouping],
                                              seed % 2 ? "--hide=^a" : "", path);
            double own = 0;
            array_each (row, &answer->rows) {
                own += row->values[column_index(0, EXCLUSIVE)];
                cr_assert_leq(row->values[column_index(0, INCLUSIVE)], total(answer, "cost"));
            }
            assert_near(own, total(answer, "cost"));
        }
        double odd = 0;
        for (size_t i = 0; i < STACKS; i++)
            odd += strpbrk(samples.each[i].stack, "ace") ? samples.each[i].cost : 0;
        assert_near(inclusive(ask("--group-by=module %s", path), "/m1", "cost"), odd);
    }
}

static const char *report_after_wandering(const char *arguments, uint64_t seed, int steps)
{
    struct options options;
    struct session session;
    struct error error = {0};
    cr_assert_eq(open_command_line(arguments, &options, &session, &error), 0);
    struct view *view = session.view;
    struct sort_order order = view->order;
    for (struct row *row = NULL; steps--;) {
        struct rows below = row_children(view, row ? row : &view->root);
        row = below.count && roll(&seed, 5) ? below.at[roll(&seed, below.count)] : NULL;
        view->order = (struct sort_order){order.metric, roll(&seed, SORT_NAME + 1), roll(&seed, 2)};
    }
    view->order = order;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    report_write(view, &options.report, out, &error);
    fclose(out);
    session_close(&session);
    options_free(&options);
    return keep(text);
}

Test(properties, the_order_of_opening_and_sorting_changes_nothing)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples samples = random_samples(seed);
        const char *arguments = keep(format_text("--report=csv --depth=30 --view=%s %s",
                                                 view_kind_names[seed % VIEW_KIND_COUNT],
                                                 written(&samples, seed % 3 == 0)));
        cr_assert_str_eq(report_after_wandering(arguments, seed, 200),
                         report_after_wandering(arguments, seed, 0));
    }
}

/* Under a name of its own, so that the next one does not replace it. */
static const char *written_as(const char *name, uint64_t seed)
{
    struct samples samples = random_samples(seed);
    const char *path = scratch_text(name, "");
    cr_assert_eq(rename(written(&samples, false), path), 0);
    return path;
}

Test(properties, a_rows_loss_is_its_own_and_that_of_its_children)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const char *kind = seed % 2 ? "weak" : "strong";
        const struct answer *answer =
            ask("--series=%s --sizes=3,6,12 %s %s %s %s", kind, seed % 3 ? "" : "--hide=^b",
                written_as("first", seed), written_as("second", seed + SEEDS),
                written_as("last", ~seed));
        array_each (row, &answer->rows) {
            double parts = exclusive(answer, row->path, "cost loss");
            for (const struct answer_row *below = row + 1;
                 below <= &array_last(&answer->rows) && below->depth > row->depth; below++)
                parts += below->depth == row->depth + 1
                             ? inclusive(answer, below->path, "cost loss")
                             : 0;
            cr_assert_lt(fabs(parts - inclusive(answer, row->path, "cost loss")), 1e-9, "%s",
                         row->path);
        }
        struct samples first = random_samples(seed);
        struct samples last = random_samples(~seed);
        assert_near(inclusive(answer, "r", "cost loss"),
                    counted(&last, "", INCLUSIVE, true) / 12 -
                        counted(&first, "", INCLUSIVE, true) / (seed % 2 ? 3 : 12));
    }
}

Test(properties, a_history_of_two_runs_is_a_baseline)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const char *view = view_kind_names[seed % VIEW_KIND_COUNT];
        const char *old = written_as("old", seed);
        const char *new = written_as("new", seed + SEEDS);
        const struct answer *history =
            ask("--view=%s --depth=3 --series=history --sizes=1,1 %s %s", view, old, new);
        const struct answer *baseline = ask("--view=%s --depth=3 --baseline=%s %s", view, old, new);
        cr_assert_eq(history->rows.count, baseline->rows.count);
        array_each (row, &baseline->rows) {
            assert_near(inclusive(history, row->path, "cost #1"),
                        inclusive(baseline, row->path, "cost baseline"));
            assert_near(inclusive(history, row->path, "cost loss"),
                        inclusive(baseline, row->path, "cost change"));
            assert_near(exclusive(history, row->path, "cost loss"),
                        exclusive(baseline, row->path, "cost change"));
        }
    }
}

Test(properties, a_tree_that_is_kept_as_pprof_reads_back_the_same)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct samples samples = random_samples(seed);
        const char *path = scratch_text("kept.pb.gz", "");
        bool has_threads = seed % 2;
        cr_assert_eq(
            shell("%s --report=pprof %s >%s", PROGRAM, written(&samples, !has_threads), path)
                .status,
            0);
        check_views(&samples, path, has_threads);
        keep_thread(&samples, seed % THREADS);
        if (has_threads)
            check_views(&samples, keep(format_text("--thread=%d %s", (int)(seed % THREADS), path)),
                        true);
    }
}
