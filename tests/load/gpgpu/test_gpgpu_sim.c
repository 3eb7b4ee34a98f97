#include "tests/support/ask.h"

#define KERNEL "step(float*, int)"
#define HEADER "kernel line : count latency\n"

static const char *refusal_of(const char *text)
{
    return refusal("%s", scratch_text("in", text));
}

Test(gpgpu_sim, kernels_hold_cuda_lines_which_hold_instructions)
{
    const struct answer *tree = ask("gpgpu-sim/cuda-lines");
    cr_assert_str_eq(tree->format, "gpgpu-sim");
    cr_assert_str_eq(tree->warnings, "");
    assert_near(total(tree, "latency"), 14144);
    assert_near(inclusive(tree, KERNEL, "latency"), 14016);
    assert_near(exclusive(tree, KERNEL, "latency"), 14016);
    assert_near(inclusive(tree, KERNEL " > step.cu:106", "latency"), 13440);
    assert_near(
        inclusive(tree,
                  KERNEL " > step.cu:106 > app.1.sm_70.ptx:20 ld.global.v2.f32 {%f1, %f2}, [%rd3];",
                  "dram_traffic"),
        4096);
    assert_near(calls(tree, KERNEL), NAN);

    const struct answer_row *kernel = row_at(tree, KERNEL);
    cr_assert_str_eq(kernel->module, "app.1.sm_70.ptx");
    cr_assert_str_eq(kernel->file, "/src//step.cu");
    cr_assert_eq(kernel->line, 106);
}

Test(gpgpu_sim, a_call_is_counted_on_its_last_line)
{
    const char *path = KERNEL " > math_functions.h:106 > "
                              "app.1.sm_70.ptx:30 call.uni (retval0), vprintf, (param0 );";
    assert_near(inclusive(ask("gpgpu-sim/cuda-lines"), path, "latency"), 320);
}

Test(gpgpu_sim, instructions_without_a_cuda_line_hang_under_their_function)
{
    const struct answer *tree = ask("gpgpu-sim/cuda-lines");
    assert_near(inclusive(tree, KERNEL " > app.1.sm_70.ptx:32 @%p1 bra BB0_1;", "warp_divergence"),
                3);
    assert_near(inclusive(tree, "get() > app.1.sm_70.ptx:12 mov.u32 %r1, 7;", "count"), 32);
}

Test(gpgpu_sim, ratios_are_quotients_of_sums)
{
    const struct answer *tree = ask("gpgpu-sim/cuda-lines");
    cr_assert_eq(tree->metrics.count, 12);
    assert_near(total(tree, "latency per instruction"), 55.25);
    assert_near(inclusive(tree, KERNEL " > step.cu:106", "latency per instruction"), 105);
    assert_near(exclusive(tree, KERNEL, "smem conflict ways"), 4);
    assert_near(inclusive(tree, KERNEL, "gmem accesses per warp"), 32);
    assert_near(inclusive(tree, "get()", "gmem accesses per warp"), NAN);
}

Test(gpgpu_sim, no_cost_is_grouped_twice)
{
    const struct answer *lines = ask("--view=flat --group-by=line gpgpu-sim/cuda-lines");
    cr_assert_eq(lines->rows.count, 4);
    assert_near(exclusive(lines, "step.cu:106", "latency"), 13440);
    assert_near(exclusive(lines, "math_functions.h:106", "latency"), 320);

    double sum = 0;
    const struct answer *files = ask("--view=flat --group-by=file gpgpu-sim/cuda-lines");
    array_each (row, &files->rows)
        sum += exclusive(files, row->path, "latency");
    cr_assert_eq(files->rows.count, 3);
    assert_near(sum, 14144);
}

Test(gpgpu_sim, the_first_file_that_fits_is_taken)
{
    assert_near(inclusive(ask("gpgpu-sim/two-architectures"), "right", "latency"), 60);
    const char *given = scratch_text("given", ".version 2.3\n.entry given\n{\n\nadd;\nexit;\n}\n");
    assert_near(inclusive(ask("gpgpu-sim/two-architectures %s", given), "given", "latency"), 60);

    const struct answer *tree = ask("gpgpu-sim/two-architectures %s", scratch_text("a.ptx", "\n"));
    assert_near(inclusive(tree, "right", "latency"), 60);
    assert_contains(tree->warnings, "a.ptx: does not fit");
}

Test(gpgpu_sim, without_ptx_the_file_stands_for_its_kernels)
{
    const struct answer *tree = ask("gpgpu-sim/no-ptx");
    assert_contains(tree->warnings, "no PTX file fits the rows of old run/a.ptx");
    assert_near(inclusive(tree, "old run/a.ptx > a.ptx:7", "latency per instruction"), 9);
    assert_near(exclusive(tree, "b.ptx", "latency"), 5e9);
    assert_near(total(tree, "warp_issued"), 3);
    cr_assert_eq(tree->metrics.count, 4);
}

Test(gpgpu_sim, a_damaged_ptx_file_is_named)
{
    scratch_bytes("a.ptx", "\0\n", 2);
    const struct answer *tree = ask("%s", scratch_text("in", HEADER "a.ptx 1 : 1 2\n"));
    assert_contains(tree->warnings, "a.ptx:1: a NUL byte");
    assert_near(inclusive(tree, "a.ptx", "latency"), 2);
}

Test(gpgpu_sim, saved_with_a_banner_returns_and_no_final_newline)
{
    const char *text = "Job 3 : 1 1\r\nkernel line : count\r\n\r\na.ptx 1 : 4 \r\na.ptx 2 : 5 ";
    assert_near(total(ask("%s", scratch_text("in", text)), "count"), 9);
}

Test(gpgpu_sim, refusals_give_the_line_and_the_cause)
{
    assert_contains(refusal_of(HEADER), "in:1: only the header");
    assert_contains(refusal_of("kernel line :\n"), "in:1: the header names no column");
    assert_contains(refusal_of("kernel line : a a\n"), "in:1: the column a is named twice");
    assert_contains(refusal_of(HEADER "a.ptx 1 : 1\n"), "in:2: the row has fewer values");
    assert_contains(refusal_of(HEADER "a.ptx 1 : 1"), "in:2: truncated");
    assert_contains(refusal_of(HEADER "a.ptx 1 : 1 2 3\n"), "in:2: the row has more values");
    assert_contains(refusal_of(HEADER "a.ptx 1 : 1 -2\n"), "in:2: a value is not");
    assert_contains(refusal_of(HEADER "a.ptx : 1 2\n"), "in:2: expected a row");
}
