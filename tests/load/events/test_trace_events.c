#include "base/limits.h"
#include "tests/support/ask.h"
#include "tests/support/shell.h"

#include <string.h>

#define STEP "ProfilerStep* > train.py(12): step"

static const char *events(const char *list)
{
    return scratch_text("trace.json", keep(format_text("{\"traceEvents\": [%s]}", list)));
}

/* In seconds, on one thread. */
static const char *slice(const char *name, int start, int end)
{
    return keep(
        format_text("{\"ph\": \"X\", \"name\": \"%s\", \"pid\": 1, \"ts\": %de6, \"dur\": %de6},",
                    name, start, end - start));
}

static const char *joined(const char *first, const char *second)
{
    return keep(format_text("%s%s", first, second));
}

Test(trace_events, a_kernel_stands_under_the_operator_that_launched_it)
{
    const struct answer *tree = ask("trace-events/pytorch");
    cr_assert_str_eq(tree->format, "trace-events");
    cr_assert_eq(tree->threads, 2);
    assert_near(total(tree, "time"), 6);
    assert_near(total(tree, "gpu time"), 3);
    assert_near(calls(tree, "ProfilerStep*"), 2);
    assert_near(exclusive(tree, "ProfilerStep*", "time"), 2);
    assert_near(exclusive(tree, STEP " > aten::mm", "time"), 0.75);
    assert_near(inclusive(tree, STEP " > aten::mm", "gpu time"), 2.5);
    assert_near(inclusive(tree, STEP " > aten::mm > cudaLaunchKernel > sgemm", "time"), 0);
    assert_near(inclusive(tree, "<no launch> > Memcpy HtoD", "gpu time"), 0.5);
    cr_assert_str_eq(row_at(tree, "<no launch>")->kind, "entry");
    cr_assert_str_eq(row_at(tree, STEP)->module, "python_function");
}

Test(trace_events, a_stream_is_a_thread_after_those_of_the_cpu)
{
    const struct answer *stream = ask("--thread=1 trace-events/pytorch");
    assert_near(total(stream, "time"), 0);
    assert_near(total(stream, "gpu time"), 3);
    assert_contains(printed("--report --thread=1 trace-events/pytorch"), "rank 3 GPU 0 stream 7\n");
    assert_contains(printed("--report --thread=0 trace-events/pytorch"),
                    "rank 3 thread 9 (python)");
}

Test(trace_events, a_kernel_counts_when_it_ran_and_stays_under_its_launch)
{
    const struct answer *tree = ask("--time=4:5.25 trace-events/pytorch");
    assert_near(inclusive(tree, STEP, "gpu time"), 0.5);
    assert_near(inclusive(tree, STEP, "time"), 0);
    assert_near(calls(tree, STEP " > aten::mm > cudaLaunchKernel > sgemm"), 0);
    assert_near(calls(tree, "ProfilerStep*"), 1);
    assert_near(total(tree, "gpu time"), 0.75);
}

Test(trace_events, halves_pair_by_name_and_an_open_one_lasts_to_the_end)
{
    const struct answer *tree = ask("trace-events/pairs");
    cr_assert_eq(tree->threads, 2);
    cr_assert_str_empty(tree->warnings);
    assert_near(inclusive(tree, "main", "time"), 6);
    assert_near(inclusive(tree, "main > solve", "time"), 3);
    assert_near(inclusive(tree, "main > solve > dot", "time"), 2);
    assert_near(inclusive(tree, "work", "time"), 3);
}

Test(trace_events, clang_lists_children_first_and_its_totals_are_left_out)
{
    const struct answer *tree = ask("trace-events/clang");
    const char *path = "ExecuteCompiler > Frontend > InstantiateClass std::vector<int>";
    cr_assert_eq(tree->threads, 1);
    assert_near(total(tree, "time"), 0.005);
    assert_near(exclusive(tree, path, "time"), 0.002);
    cr_assert_str_eq(row_at(tree, path)->module, "InstantiateClass");
}

Test(trace_events, of_two_that_overlap_the_one_that_loses_less_is_cut)
{
    const struct answer *inside = ask("%s", events(joined(slice("a", 0, 6), slice("b", 4, 8))));
    assert_near(inclusive(inside, "a", "time"), 6);
    assert_near(inclusive(inside, "a > b", "time"), 2);
    const struct answer *beside = ask("%s", events(joined(slice("a", 0, 6), slice("b", 5, 8))));
    assert_near(inclusive(beside, "a", "time"), 5);
    assert_near(inclusive(beside, "b", "time"), 3);
    const struct answer *equal = ask("%s", events(joined(slice("a", 0, 6), slice("b", 0, 6))));
    assert_near(exclusive(equal, "a > b", "time"), 6);
}

Test(trace_events, rocprof_is_read_by_its_nanoseconds_and_its_process_names)
{
    const struct answer *tree =
        ask("%s", events("{\"ph\":\"X\",\"name\":\"k\",\"pid\":\"6\",\"tid\":\"1\",\"ts\":\"5\","
                         "\"dur\":\"1\",\"args\":{\"BeginNs\":\"5100\",\"EndNs\":\"5350\"}},"
                         "{\"args\":{\"name\":\"GPU0\"},\"ph\":\"M\",\"pid\":6,"
                         "\"name\":\"process_name\"}"));
    assert_near(inclusive(tree, "<no launch> > k", "gpu time"), 250e-9);
}

Test(trace_events, a_thread_in_two_of_rocprofs_layers_is_one_worker)
{
    const char *path = events(
        "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":2,\"args\":{\"name\":\"CPU HIP API\"}},"
        "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":3,\"args\":{\"name\":\"CPU HSA API\"}},"
        "{\"ph\":\"X\",\"name\":\"hipMalloc\",\"pid\":2,\"tid\":70,\"ts\":0,\"dur\":90},"
        "{\"ph\":\"X\",\"name\":\"hsa_init\",\"pid\":3,\"tid\":70,\"ts\":5,\"dur\":30}");
    const char *summary = "--view=summary --report=json";
    assert_contains(printed("%s %s", summary, path), "\"threads\": 2, \"workers\": 1");
    struct outcome kept = shell("%s --report=pprof %s | %s %s -", PROGRAM, path, PROGRAM, summary);
    assert_contains(kept.output, "\"threads\": 2, \"workers\": 1");
}

Test(trace_events, a_date_keeps_its_nanoseconds)
{
    const char *path = events("{\"ph\":\"B\",\"name\":\"f\",\"ts\":1700000000000000.001},"
                              "{\"ph\":\"E\",\"ts\":1700000000000000.0036}");
    assert_near(total(ask("%s", path), "time"), 3e-9);
}

Test(trace_events, python_names_give_their_place)
{
    const char *names[] = {"train.py(12): step", "step (train.py:12)", "$train.py:12 step"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct answer_row *row = row_at(ask("%s", events(slice(names[i], 0, 1))), names[i]);
        cr_assert_str_eq(row->file, "train.py");
        cr_assert_eq(row->line, 12);
    }
}

static void ranked_file(const char *path, const char *name, int rank, int base_seconds)
{
    scratch_text(path, keep(format_text("{\"traceEvents\":[%s],\"distributedInfo\":{\"rank\":%d},"
                                        "\"baseTimeNanoseconds\":%d000000000}",
                                        slice(name, 0, 1), rank, base_seconds)));
}

Test(trace_events, files_are_ranks_on_one_clock_and_other_json_is_passed_over)
{
    ranked_file("run/a.json", "late", 10, 7);
    ranked_file("run/b.json", "early", 2, 5);
    scratch_text("run/settings.json", "{\"batch\": 32}");
    cr_assert_not_null(row_at(ask("--thread=0 %s/run", scratch_folder()), "early"));
    const struct answer *end = ask("--time=1.5: %s/run", scratch_folder());
    assert_near(inclusive(end, "late", "time"), 1);
    cr_assert_null(row_at(end, "early"));
}

Test(trace_events, escapes_are_decoded)
{
    const char *path = events(slice("\\\"a\\\\\\u00e9\\ud83d\\ude00\\ud83d\\/\\q", 0, 1));
    cr_assert_not_null(row_at(ask("%s", path), "\"a\\é😀\xef\xbf\xbd/\\q"));
}

Test(trace_events, any_token_may_cross_the_end_of_the_buffer)
{
    enum { BUFFER_BYTES = 128 << 10 };
    const char *event = slice("a\\\\\\\"b", 12, 15);
    for (int shift = 0; shift <= (int)strlen(event); shift++) {
        const char *start = "[{}, ";
        const char *text = keep(
            format_text("%s%*s%s]", start, BUFFER_BYTES - (int)strlen(start) - shift, "", event));
        assert_near(inclusive(ask("%s", scratch_text("t.json", text)), "a\\\"b", "time"), 3);
    }
}

Test(trace_events, a_cut_file_keeps_its_whole_events)
{
    const char *text =
        keep(format_text("{\"traceEvents\": [\n%s\n%s", slice("a", 0, 1), slice("b", 1, 12)));
    for (size_t cut = 2; cut < 20; cut++) {
        const struct answer *tree = ask("%s", scratch_bytes("t.json", text, strlen(text) - cut));
        assert_near(total(tree, "time"), 1);
        assert_contains(tree->warnings, "t.json:3: truncated");
    }
}

Test(trace_events, a_byte_order_mark_and_crlf_change_nothing)
{
    const char *path = scratch_text("t.json", "");
    shell("(printf '\\357\\273\\277\\r\\n'; sed 's/$/\\r/' %s/trace-events/pytorch/trace.json) >%s",
          FIXTURES, path);
    assert_near(total(ask("%s", path), "time"), 6);
}

Test(trace_events, errors_give_the_line)
{
    assert_contains(refusal("%s", events("\n{\"ph\": \"X\" \"ts\": 1}")),
                    "trace.json:2: not JSON: expected ',' or '}', but found '\"'");
    assert_contains(refusal("%s", events("\n\n{\"ph\": \"X\", \"ts\": \"soon\"}")),
                    "trace.json:3: \"ts\" is not a number");
    assert_contains(refusal("%s", events("{\"name\": \"a\n\"}")), ":1: not JSON: a string");
    assert_contains(refusal("%s", events("{\"ph\": \"C\"}")),
                    "none of its trace events is a slice");
    assert_contains(refusal("%s", scratch_text("t.json", "{\"a\": 1}")), "no trace events");
    assert_contains(refusal("%s", scratch_text("t.json", "job 7\n{\"traceEvents\": []}")),
                    "t.json:1: there is other text before the JSON");
    assert_contains(refusal("%s", scratch_text("t.json", "[{\"ph\": \"X\"}]\n[]")),
                    "t.json:2: not JSON: expected the end of the file");
}

Test(trace_events, nesting_has_a_limit)
{
    char *deep = memset(keep(allocate(LIMIT_JSON_DEPTH + 1, 1)), '[', LIMIT_JSON_DEPTH);
    assert_contains(refusal("%s", events(deep)), "past the limit of 1000 levels of JSON");
}
