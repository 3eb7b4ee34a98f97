/* What the programs that write trace events mean by their categories, names and lanes. */
#include "tests/support/ask.h"
#include "tests/support/loaded.h"
#include "tests/support/summaries.h"

#include <string.h>

#define PYTORCH "\"schemaVersion\": 1,"
#define DISTRIBUTED "\"distributedInfo\": {\"rank\": 0},"

static const char *trace(const char *keys, const char *events)
{
    return scratch_text("trace.json",
                        keep(format_text("{%s \"traceEvents\": [%s]}", keys, events)));
}

/* In seconds. */
static const char *slice(int lane, const char *category, const char *name, int start, int end)
{
    return keep(format_text("{\"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": %d, "
                            "\"tid\": %d, \"ts\": %de6, \"dur\": %de6},\n",
                            category, name, lane / 10, lane, start, end - start));
}

static const char *naming(int lane, const char *what, const char *name)
{
    return keep(format_text("{\"ph\": \"M\", \"name\": \"%s_name\", \"pid\": %d, \"tid\": %d, "
                            "\"args\": {\"name\": \"%s\"}},\n",
                            what, lane / 10, lane, name));
}

static const char *join(const char *const *parts)
{
    const char *text = "";
    for (; *parts; parts++)
        text = keep(format_text("%s%s", text, *parts));
    return text;
}

#define ALL(...) join((const char *const[]){__VA_ARGS__, NULL})

static enum activity hint_of(const char *path, const char *name)
{
    struct profile *profile = loaded(path);
    enum activity hint = BUILTIN_ACTIVITY_COUNT;
    array_each (procedure, &profile->procedures)
        if (strcmp(profile_text(profile, procedure->name), name) == 0)
            hint = procedure->activity_hint;
    profile_free(profile);
    return hint;
}

Test(trace_producers, pytorch_tells_its_gpu_calls_copies_and_collectives)
{
    static const struct {
        const char *category, *name;
        enum activity hint;
    } cases[] = {
        {"cuda_runtime", "cudaGraphLaunch", ACTIVITY_GPU},
        {"cuda_driver", "cuLaunchKernel", ACTIVITY_GPU},
        {"xpu_runtime", "urEnqueueKernelLaunch", ACTIVITY_GPU},
        {"kernel", "sgemm", ACTIVITY_COMPUTE},
        {"kernel", "ncclDevKernel_AllGather", ACTIVITY_COMMUNICATION},
        {"kernel", "void rccl_main_kernel<1>()", ACTIVITY_COMMUNICATION},
        {"gpu_memcpy", "Memcpy DtoH", ACTIVITY_MEMORY},
        {"gpu_memset", "Memset (Device)", ACTIVITY_MEMORY},
        {"cpu_op", "aten::mm", ACTIVITY_COMPUTE},
        {"cpu_op", "c10d::allreduce_", ACTIVITY_COMMUNICATION},
        {"cpu_op", "_c10d_functional::wait_tensor", ACTIVITY_COMMUNICATION},
        {"user_annotation", "gloo:all_reduce", ACTIVITY_COMMUNICATION},
        {"python_function", "torch/distributed/distributed_c10d.py(9): barrier",
         ACTIVITY_COMMUNICATION},
        {"python_function", "<built-in method wait of PyCapsule object>", ACTIVITY_COMMUNICATION},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = trace(DISTRIBUTED, slice(10, cases[i].category, cases[i].name, 0, 1));
        cr_assert_eq(hint_of(path, cases[i].name), cases[i].hint, "%s", cases[i].name);
    }
}

Test(trace_producers, the_summary_of_gpu_time_has_every_kernel_and_nccl_as_communication)
{
    const char *path = trace(
        DISTRIBUTED, ALL(slice(10, "cpu_op", "aten::mm", 0, 10), slice(21, "kernel", "sgemm", 0, 6),
                         slice(21, "kernel", "ncclDevKernel_AllReduce", 6, 10)));
    const char *summary = summary_of(keep(format_text("--metric=gpu %s", path)));
    assert_near(activity(summary, "communication"), 0.4);
    assert_contains(finding(summary, 0), "The kernel sgemm takes 6.00 s");
    assert_contains(finding(summary, 1),
                    "\"communication\", \"name\": \"ncclDevKernel_AllReduce\"");
}

Test(trace_producers, categories_are_free_labels_outside_pytorch)
{
    const char *events =
        ALL(slice(10, "Runtime", "step", 1, 10), slice(10, "kernel", "stencil", 2, 6),
            slice(10, "overhead", "pack", 6, 8));
    const struct answer *own = ask("%s", trace("", events));
    cr_assert_eq(own->metrics.count, 1);
    assert_near(exclusive(own, "step > stencil", "time"), 4);
    assert_near(exclusive(own, "step > pack", "time"), 2);
    cr_assert_eq(hint_of(trace("", events), "step"), ACTIVITY_COMPUTE);
    const struct answer *pytorch = ask("%s", trace(PYTORCH, events));
    assert_near(total(pytorch, "gpu time"), 4);
    cr_assert_null(row_at(pytorch, "step > pack"));
}

Test(trace_producers, the_streams_of_jax_count_once_and_under_their_launches)
{
    const char *launch = "{\"ph\": \"X\", \"name\": \"cuLaunchKernel\", \"pid\": 1, \"tid\": 10, "
                         "\"ts\": 2e6, \"dur\": 1e6, \"args\": {\"correlation_id\": \"4\"}},"
                         "{\"ph\": \"X\", \"name\": \"gemm\", \"pid\": 2, \"tid\": 21, "
                         "\"ts\": 3e6, \"dur\": 5e6, \"args\": {\"correlation_id\": \"4\"}}";
    const char *path = trace(
        "", ALL(naming(20, "process", "/device:GPU:0"), naming(21, "thread", "Stream #13(Compute)"),
                naming(22, "thread", "XLA Ops"), slice(21, "", "MemcpyH2D", 1, 2),
                slice(10, "", "MemcpyH2D", 0, 1), slice(22, "", "dot.1", 3, 8), launch));
    const struct answer *tree = ask("%s", path);
    cr_assert_eq(tree->threads, 2);
    assert_near(total(tree, "time"), 2);
    assert_near(total(tree, "gpu time"), 6);
    assert_near(inclusive(tree, "cuLaunchKernel > gemm", "gpu time"), 5);
    cr_assert_str_eq(row_at(tree, "<no launch> > MemcpyH2D")->module, "gpu_memcpy");
}

Test(trace_producers, rocprof_tells_its_gpu_calls_and_copies_by_their_process)
{
    const char *path =
        trace("", ALL(naming(10, "process", "CPU HIP API"), naming(20, "process", "COPY"),
                      slice(10, "", "hipExtLaunch", 0, 1), slice(20, "", "async-copy", 1, 2)));
    cr_assert_eq(hint_of(path, "hipExtLaunch"), ACTIVITY_GPU);
    cr_assert_eq(hint_of(path, "async-copy"), ACTIVITY_MEMORY);
}

Test(trace_producers, an_asyncio_task_repeats_the_thread_that_runs_it)
{
    struct profile *profile =
        loaded(trace("\"viztracer_metadata\": {},",
                     ALL(naming(10, "thread", "MainThread"), naming(11, "thread", "Task-2"),
                         slice(10, "FEE", "Context.run", 0, 3), slice(11, "FEE", "parse", 1, 2))));
    cr_assert_not(profile_thread(profile, 0).is_duplicate);
    cr_assert(profile_thread(profile, 1).is_duplicate);
    profile_free(profile);
}

Test(trace_producers, threads_of_one_name_are_told_apart_by_their_ids)
{
    const char *path =
        trace("", ALL(naming(10, "thread", "pool-110"), naming(11, "thread", "pool-110"),
                      slice(10, "", "work", 0, 3), slice(11, "", "work", 1, 2)));
    const char *timeline = printed("--view=timeline --report=json --per=thread %s", path);
    assert_contains(timeline, "pool-110 10");
    assert_contains(timeline, "pool-110 11");
}

Test(trace_producers, the_timeline_names_a_kernel_and_not_its_launch)
{
    assert_contains(printed("--view=timeline --report=text --thread=1 trace-events/pytorch"),
                    "sgemm");
}

Test(trace_producers, the_backward_pass_and_gloo_work_for_the_main_thread)
{
    const char *backward = "autograd::engine::evaluate_function: MmBackward0";
    struct profile *profile = loaded(trace(
        PYTORCH, ALL(slice(10, "cpu_op", "aten::mm", 1, 4), slice(10, "cpu_op", backward, 4, 10),
                     slice(11, "cpu_op", backward, 4, 10), slice(11, "cpu_op", "aten::mm", 5, 9),
                     slice(12, "user_annotation", "gloo:barrier", 2, 3))));
    cr_assert_not(profile_thread(profile, 0).is_duplicate);
    cr_assert(profile_thread(profile, 1).is_duplicate);
    cr_assert(profile_thread(profile, 2).is_duplicate);
    profile_free(profile);
}

Test(trace_producers, pytorch_may_leave_quotes_and_newlines_in_a_name)
{
    const char *names[] = {
        "load \"train\" set",       "\"all\"", "a 5\" disk", "two\nlines", "say \"a\", \"b\" now",
        "{\"k\": \"v\", \"n\": 1}", "in C:\\"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct answer *tree =
            ask("%s", trace(PYTORCH, ALL(slice(10, "user_annotation", names[i], 1, 3),
                                         slice(10, "cpu_op", "next", 3, 7))));
        assert_near(inclusive(tree, names[i], "time"), 2);
        assert_near(inclusive(tree, "next", "time"), 4);
    }
    const char *after_two_lines = ALL(slice(10, "", "two\nlines", 1, 3), "{\"ph\" 1}");
    assert_contains(refusal("%s", trace(PYTORCH, after_two_lines)), "trace.json:3: not JSON");
    assert_contains(refusal("%s", trace("", slice(10, "", names[0], 1, 3))), ":1: not JSON");
}

Test(trace_producers, a_raw_quote_may_lie_at_the_end_of_the_buffer)
{
    enum { BUFFER_BYTES = 128 << 10 };
    for (int blanks = BUFFER_BYTES - 110; blanks < BUFFER_BYTES - 60; blanks++) {
        const char *events =
            keep(format_text("%*s%s", blanks, "", slice(10, "", "a \"b\" c", 1, 3)));
        assert_near(inclusive(ask("%s", trace(PYTORCH, events)), "a \"b\" c", "time"), 2);
    }
}

Test(trace_producers, faults_in_pytorchs_arguments_lose_nothing)
{
    const char *faults[] = {"\"a\": ,",          "\"a\": N/A,",
                            "\"a\": [N/A, 1],",  "\"a\": {\"b\": },",
                            "\"a\": \"\"x\"\",", "\"a\": [\"f(\"x\")\", \"\"],"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *events = keep(format_text(
            "{\"ph\": \"X\", \"name\": \"launch\", \"args\": {%s \"correlation\": 3}, \"ts\": 1, "
            "\"dur\": 1}, {\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"k\", \"pid\": 0, "
            "\"ts\": 2, \"dur\": 4e6, \"args\": {\"correlation\": 3}}",
            faults[i]));
        assert_near(inclusive(ask("%s", trace(PYTORCH, events)), "launch > k", "gpu time"), 4);
    }
}

Test(trace_producers, one_unknown_escape_makes_all_of_pytorchs_backslashes_plain)
{
    const char *first = slice(10, "", "torch\\nn\\functional.py(3): relu", 1, 2);
    const struct answer *raw =
        ask("%s", trace(PYTORCH, ALL(first, slice(10, "", "torch\\cuda.py(1): f", 2, 3))));
    cr_assert_str_eq(row_at(raw, "torch\\nn\\functional.py(3): relu")->file,
                     "torch\\nn\\functional.py");
    const struct answer *escaped = ask("%s", trace(PYTORCH, slice(10, "", "a\\\\cb\\u00e9", 1, 2)));
    cr_assert_not_null(row_at(escaped, "a\\cbé"));
}

Test(trace_producers, an_objects_address_is_no_part_of_a_name)
{
    const struct answer *tree =
        ask("%s", trace("", ALL(slice(10, "", "<method add of Tensor object at 0x7f01>", 0, 1),
                                slice(10, "", "<method add of Tensor object at 0x7f9a>", 1, 3),
                                slice(10, "", "jump at 0x40", 3, 4))));
    assert_near(calls(tree, "<method add of Tensor object>"), 2);
    cr_assert_not_null(row_at(tree, "jump at 0x40"));
}

Test(trace_producers, a_lost_time_does_not_move_the_first_moment)
{
    enum { DATE = 1700000000 };
    const char *work = slice(10, "", "work", DATE, DATE + 4);
    const struct answer *instant =
        ask("--time=0:1 %s", trace("", ALL(work, slice(11, "", "lost", 0, 0))));
    assert_near(total(instant, "time"), 1);
    assert_near(calls(instant, "lost"), 1);
    const struct answer *span =
        ask("--time=0:1 %s", trace("", ALL(work, slice(11, "", "lost", 0, 2))));
    assert_near(inclusive(span, "work", "time"), 1);
    assert_contains(span->warnings,
                    "1 of its slices is left out for a \"ts\" that is missing or 0");
    const char *after_boot = ALL(slice(10, "", "work", 60, 64), slice(20, "kernel", "k", 0, 0));
    assert_near(total(ask("--time=0:1 %s", trace(PYTORCH, after_boot)), "time"), 1);
    assert_near(total(ask("--time=59:61 %s", trace("", after_boot)), "time"), 1);
}

Test(trace_producers, slices_without_a_length_are_told)
{
    const char *events = ALL(slice(10, "", "good", 1, 2), slice(10, "", "negative", 3, 2),
                             "{\"ph\": \"X\", \"name\": \"missing\", \"ts\": 1}");
    assert_contains(ask("%s", trace("", events))->warnings,
                    "2 of its slices are left out for a missing or negative \"dur\"");
}

static const char *header(const char *name, int start, int end)
{
    const char *shared =
        "\"cat\": \"Source\", \"name\": \"Source\", \"id\": 0, \"pid\": 1, \"tid\": 10";
    return keep(format_text("{\"ph\": \"b\", %s, \"ts\": %de6, \"args\": {\"detail\": \"%s\"}},"
                            "{\"ph\": \"e\", %s, \"ts\": %de6},",
                            shared, start, name, shared, end));
}

Test(trace_producers, clang_19_writes_headers_as_async_events)
{
    const char *other = "{\"ph\": \"b\", \"name\": \"request\", \"ts\": 0},"
                        "{\"ph\": \"e\", \"name\": \"request\", \"ts\": 5}";
    const struct answer *tree = ask(
        "%s", trace("\"beginningOfTime\": 5,", ALL(header("inner.h", 1, 3), header("outer.h", 1, 6),
                                                   slice(10, "", "Frontend", 0, 8), other)));
    assert_near(exclusive(tree, "Frontend > Source outer.h", "time"), 3);
    assert_near(exclusive(tree, "Frontend > Source outer.h > Source inner.h", "time"), 2);
    assert_near(total(tree, "time"), 8);
}

Test(trace_producers, the_folder_of_jax_opens_its_trace_once)
{
    const char *text = keep(format_text("[%s]", slice(10, "", "dot", 0, 2)));
    scratch_text("log/plugins/profile/today/node.xplane.pb", "\n\x09/host:CPU");
    scratch_text("log/plugins/profile/today/node.trace.json.gz", text);
    scratch_text("log/plugins/profile/today/perfetto_trace.json.gz", text);
    const char *folders[] = {"log", "log/plugins/profile/today"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const struct answer *tree = ask("%s/%s", scratch_folder(), folders[i]);
        assert_near(total(tree, "time"), 2);
        cr_assert_str_empty(tree->warnings);
    }
}

static void write_trace(const char *name, const char *keys, const char *events)
{
    scratch_text(name, keep(format_text("{%s \"traceEvents\": [%s]}", keys, events)));
}

static const char *rank_of(int rank, int ranks)
{
    return keep(
        format_text("\"distributedInfo\": {\"rank\": %d, \"world_size\": %d},", rank, ranks));
}

Test(trace_producers, the_files_of_profiling_cycles_are_one_process)
{
    for (int cycle = 0; cycle < 3; cycle++) {
        const char *events = ALL(slice(70, "cpu_op", "aten::mm", 10 * cycle + 1, 10 * cycle + 3),
                                 slice(7, "kernel", "gemm", 10 * cycle + 2, 10 * cycle + 3));
        write_trace(keep(format_text("alone/%d.json", cycle)), PYTORCH "\"host_name\": \"a\",",
                    events);
        for (int rank = 0; rank < 2; rank++)
            write_trace(keep(format_text("ranks/%d.%d.json", cycle, rank)), rank_of(rank, 2),
                        events);
    }
    const struct answer *alone = ask("%s/alone", scratch_folder());
    cr_assert_eq(alone->threads, 2);
    cr_assert_str_empty(alone->warnings);
    struct profile *profile = loaded(keep(format_text("%s/alone", scratch_folder())));
    const schedule_list *gaps = &profile->times.schedules[1];
    cr_assert_eq(gaps->count, 2);
    cr_assert_eq(gaps->items[1].kind, SCHEDULE_NOT_RECORDED);
    assert_near(time_in_seconds(gaps->items[1].when.from), 12);
    assert_near(time_in_seconds(gaps->items[1].when.to), 20);
    profile_free(profile);
    const struct answer *second = ask("--rank=1 %s/ranks", scratch_folder());
    cr_assert_eq(ask("%s/ranks", scratch_folder())->threads, 4);
    cr_assert_str_empty(second->warnings);
    assert_near(total(second, "time"), 6);
    assert_near(total(second, "gpu time"), 3);
}

Test(trace_producers, processes_that_ran_in_turn_and_compilers_are_no_ranks)
{
    write_trace("runs/before.json", PYTORCH "\"host_name\": \"a\",", slice(70, "", "f", 1, 2));
    write_trace("runs/later.json", PYTORCH "\"host_name\": \"a\",", slice(80, "", "f", 5, 9));
    assert_contains(ask("%s/runs", scratch_folder())->warnings, "separate runs");
    write_trace("build/a.json", "\"beginningOfTime\": 1,", slice(70, "", "Frontend", 0, 2));
    write_trace("build/b.json", "\"beginningOfTime\": 1,", slice(80, "", "Frontend", 0, 9));
    const struct answer *build = ask("%s/build", scratch_folder());
    assert_contains(build->warnings, "separate runs");
    assert_near(total(build, "time"), 11);
}

Test(trace_producers, a_rank_without_a_trace_is_told_unless_few_were_recorded)
{
    for (int rank = 0; rank < 3; rank++) {
        write_trace(keep(format_text("most/%c.json", 'a' + rank)), rank_of(rank, 4),
                    slice(10, "", "f", 0, 1));
        write_trace(keep(format_text("few/%c.json", 'a' + rank)), rank_of(rank, 64),
                    slice(10, "", "f", 0, 1));
    }
    assert_contains(ask("%s/most", scratch_folder())->warnings,
                    "3 of the run's 4 ranks have a trace; rank 3");
    cr_assert_str_empty(ask("%s/few", scratch_folder())->warnings);
}
