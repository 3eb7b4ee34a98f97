#include "tests/support/ask.h"
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"
#include "tests/support/schedule.h"
#include "ui/cli/options.h"
#include "ui/cli/session.h"
#include "view/time_grid.h"

#include <string.h>

Test(timeline, is_printed_as_text)
{
    const char *path = schedule_steps((struct steps){3, .extra = 1, .growth = 1, .start = 1});
    cr_assert_str_eq(printed("--view=timeline --width=59 --focus=refine %s", path),
                     "run0.json (trace-events), timeline by procedure\n\n"
                     "process 0 thread 0 eeeeaaaa....aaaa........aaaa............\n"
                     "process 1 thread 1 ,,,,aaaa....aaaa........aaaa............\n"
                     "process 2 thread 2 ,,,,aaaaRRRRaaaaRRRRRRRRaaaaRRRRRRRRRRRR\n"
                     "process 3 thread 3 ,,,,aaaa....aaaa........aaaa............\n"
                     "                   |0 s                |5 s\n\n"
                     ".  MPI_Allreduce\na  advance\nR  refine\n,  MPI_Bcast\ne  read_mesh\n"
                     "Capitals mark refine.\n");
    const char *banded = printed("--view=timeline --limit=2 --group-by=activity %s", path);
    assert_contains(banded, "\n0-1 ");
    assert_contains(banded, ".  communication\n");
    assert_contains(banded, "4 lanes are joined into 2 bands");
}

Test(timeline, a_cell_is_marked_for_the_name_that_it_shows)
{
    struct schedule schedule;
    schedule_open(&schedule);
    for (int step = 0; step < 40; step++) {
        schedule_add(&schedule, 0, "solve", step, step + 0.4);
        schedule_add(&schedule, 0, "pack", step + 0.4, step + 0.7);
    }
    const char *path = schedule_close(&schedule, 1, 40);
    assert_contains(printed("--view=timeline --width=59 --focus=solve %s", path), " SSSSSSSS");
    assert_contains(printed("--view=timeline --width=59 --focus=pack %s", path),
                    "s  solve\npack is in no cell of the timeline.");
}

Test(timeline, work_outside_own_code_goes_by_its_innermost_frame)
{
    const char *path = scratch_text("run.perf", "app 1 1.001: 1000000 cpu-clock:\n"
                                                "\t10 factor+0x1 (/usr/lib/libsolver.so)\n"
                                                "\t20 drive+0x1 (/usr/lib/libsolver.so)\n\n"
                                                "app 1 1.002: 1000000 cpu-clock:\n"
                                                "\t10 factor+0x1 (/usr/lib/libsolver.so)\n"
                                                "\t20 drive+0x1 (/usr/lib/libsolver.so)\n\n");
    assert_contains(printed("--view=timeline %s", path), "\nf  factor\n");
}

#define TORCH "--view=timeline --report=json trace-events/pytorch"

Test(timeline, a_segment_names_the_frame_at_the_depth_or_the_innermost_above_it)
{
    assert_contains(printed(TORCH), "\"start\": 0, \"end\": 6,\n");
    assert_contains(printed(TORCH),
                    "{\"start\": 1.5, \"end\": 1.75, \"name\": \"cudaLaunchKernel\"}");
    assert_contains(printed(TORCH), "{\"start\": 2, \"end\": 4.5, \"name\": \"sgemm\"}");
    assert_contains(printed("--depth=0 " TORCH),
                    "[\n   {\"start\": 0, \"end\": 6, \"name\": \"ProfilerStep*\"}]");
    assert_contains(printed("--depth=1 --time=1:3.5 " TORCH),
                    "[\n   {\"start\": 1, \"end\": 3, \"name\": \"train.py(12): step\"},"
                    "\n   {\"start\": 3, \"end\": 3.5, \"name\": \"ProfilerStep*\"}]");
    assert_contains(printed("--group-by=activity " TORCH),
                    "{\"start\": 1.5, \"end\": 1.75, \"name\": \"gpu\"}");
    assert_contains(printed("--hide=cuda " TORCH),
                    "{\"start\": 1, \"end\": 2, \"name\": \"aten::mm\"}");
    assert_contains(printed("--time=7: " TORCH), "\"start\": 7, \"end\": 7,\n");
}

Test(timeline, wrong_usage_is_refused)
{
    assert_contains(refusal("--view=timeline --report %s", scratch_text("a.folded", "a 1\n")),
                    "has no timestamps");
    assert_contains(refusal(TORCH " --report=csv"), "the timeline is printed as text, json");
    assert_contains(refusal(TORCH " --group-by=line"), "by procedure or activity");
}

struct opened {
    struct options options;
    struct session session;
    struct timeline *timeline;
};

/* Returns whether it has times. Close it either way. */
static bool open_timeline(struct opened *opened, const char *arguments, bool by_activity)
{
    *opened = (struct opened){0};
    if (open_command_line(
            keep(format_text("--view=timeline --report=json --per=thread %s", arguments)),
            &opened->options, &opened->session, &(struct error){0}))
        return false;
    opened->timeline = timeline_new(&opened->session.study->runs[THIS_RUN],
                                    (struct timeline_naming){by_activity, DEPTH_INNERMOST}, true);
    return true;
}

static void close_timeline(struct opened *opened)
{
    timeline_free(opened->timeline);
    session_close(&opened->session);
    options_free(&opened->options);
}

static double seconds_named(const struct timeline *timeline, struct time_range range,
                            const char *name)
{
    int64_t sum = 0;
    for (uint32_t lane = 0; lane < timeline_count_lanes(timeline); lane++) {
        segment_list segments = timeline_segments(timeline, lane, range);
        array_each (segment, &segments)
            if (!name || strcmp(timeline_label_text(timeline, segment->label), name) == 0)
                sum += segment->when.to - segment->when.from;
        array_free(&segments);
    }
    return time_in_seconds(sum);
}

static double seconds_of_rows(const struct answer *flat, const char *name)
{
    double sum = 0;
    array_each (metric, &flat->metrics)
        if (strstr("trace time, gpu time, wall time", metric->name))
            sum += name ? exclusive(flat, name, metric->name) : total(flat, metric->name);
    return sum;
}

static void check_agreement(const char *arguments, bool by_activity)
{
    struct opened opened;
    cr_assert(open_timeline(&opened, arguments, by_activity), "%s", arguments);
    struct time_range range = opened.session.study->interval->range;
    const struct answer *flat =
        ask("--group-by=%s %s", by_activity ? "activity" : "procedure", arguments);
    check_near(seconds_named(opened.timeline, range, NULL), seconds_of_rows(flat, NULL), arguments,
               __FILE__, __LINE__);
    array_each (row, &flat->rows)
        check_near(seconds_named(opened.timeline, range, row->name),
                   seconds_of_rows(flat, row->name),
                   keep(format_text("%s of %s", row->name, arguments)), __FILE__, __LINE__);
    close_timeline(&opened);
}

/* Samples are left out: one belongs whole to a range, but is drawn with a length. */
Test(timeline, the_segments_agree_with_the_flat_view_of_the_same_range)
{
    static const char *const narrowings[] = {"", "--thread=0", "--hide='^[ms]'",
                                             "--collapse=solve"};
    uint64_t seed = 2;
    size_t timed = 0;
    const path_list *cases = fixture_cases();
    array_each (arguments, cases) {
        struct opened opened;
        bool has_spans =
            open_timeline(&opened, *arguments, false) && !opened.timeline->times->are_samples;
        double length = has_spans ? time_in_seconds(opened.timeline->extent.length) : 0;
        close_timeline(&opened);
        timed += has_spans;
        for (size_t i = 0; has_spans && i < 2 * COUNT_OF(narrowings); i++) {
            double from = length * roll(&seed, 10) / 16;
            check_agreement(keep(format_text("--time=%.9f:%.9f %s %s", from,
                                             from + length * (1 + roll(&seed, 16)) / 16,
                                             narrowings[i / 2], *arguments)),
                            i % 2);
        }
    }
    cr_assert_geq(timed, 8);
}

Test(timeline, a_cell_of_many_records_is_estimated_without_keeping_step_with_a_loop)
{
    struct schedule schedule;
    schedule_open(&schedule);
    for (int step = 0; step < 3200; step++)
        schedule_add(&schedule, 0, "solve", step + 0.25, step + 1);
    struct opened opened;
    cr_assert(open_timeline(&opened, schedule_close(&schedule, 1, 3200), false));
    for (int reads_all = 0; reads_all < 2; reads_all++) {
        struct time_grid grid = {{timeline_clip_range(opened.timeline, ALL_TIME), 10},
                                 .lane_count = 1,
                                 .bands = 1,
                                 .reads_all = reads_all};
        time_grid_fill(&grid, opened.timeline);
        cr_assert_eq(grid.is_estimate, !reads_all);
        for (uint32_t column = 0; column < 10; column++)
            cr_assert_float_eq(time_grid_cell(&grid, 0, column).label_fraction, 0.75,
                               reads_all ? 1e-6 : 0.1);
        time_grid_free(&grid);
    }
    close_timeline(&opened);
}
