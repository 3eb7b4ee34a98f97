/* What the programs that write trace events mean by their categories, names and lanes. */
#include "tests/support/ask.h"
#include "tests/support/loaded.h"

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
    enum activity hint = KNOWN_ACTIVITIES;
    array_each (procedure, &profile->procedures)
        if (strcmp(profile_text(profile, procedure->name), name) == 0)
            hint = procedure->hint;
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
    cr_assert_not(profile_thread(profile, 0).repeats_another);
    cr_assert(profile_thread(profile, 1).repeats_another);
    profile_free(profile);
}

Test(trace_producers, the_timeline_names_a_kernel_and_not_its_launch)
{
    assert_contains(printed("--view=timeline --report=text --thread=1 trace-events/pytorch"),
                    "sgemm");
}
