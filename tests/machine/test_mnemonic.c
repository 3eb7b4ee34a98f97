/* What is read from the text of instructions. */
#include "base/memory.h"
#include "machine/loops.h"
#include "machine/mnemonic.h"
#include "present/vector_wording.h"
#include "tests/support/ask.h"
#include "tests/support/shell.h"

Test(mnemonic, vector_widths)
{
    static const struct {
        const char *text;
        uint16_t bits;
    } cases[] = {
        {"vfmadd231pd (%rsi,%rax,1),%ymm1,%ymm0", 256},
        {"vaddps %zmm1,%zmm2,%zmm3{%k1}", 512},
        {"mulpd %xmm1,%xmm0", 128},
        {"movupd (%rdi), %xmm0", 128},
        {"pminsd %xmm1,%xmm0", 128},
        {"vbroadcastss (%rdi),%xmm0", 128},
        {"pxor %xmm1,%xmm0", 128},
        {"pxor %xmm0,%xmm0", 0},
        {"vfmadd231sd %xmm2,%xmm1,%xmm0", 0},
        {"movsd (%rdi),%xmm0", 0},
        {"movapd %xmm1,%xmm0", 0},
        {"cvtsi2sdl (%rdi),%xmm0", 0},
        {"cvttsd2si %xmm0,%eax", 0},
        {"movq %rax,%xmm0", 0},
        {"vzeroupper", 0},
        {"call 1040 <copy%xmm>", 0},
        {"fmla v0.2d, v1.2d, v2.2d", 128},
        {"ldr q0, [x1, x3]", 128},
        {"add v0.2s, v0.2s, v1.2s", 64},
        {"mov v0.16b, v1.16b", 0},
        {"fmadd d0, d1, d2, d0", 0},
        {"ld1d {z1.d}, p0/z, [x1, x3, lsl #3]", SCALABLE_BITS},
        {"xvmaddadp vs0,vs12,vs11", 128},
        {"xsadddp vs1,vs1,vs0", 0},
        {"vadd.f64 d0, d1, d2", 0},
        {"vldr d7, [r0]", 0},
        {"vadd.f32 q0, q1, q2", 128},
        {"vle64.v v1,(a1)", SCALABLE_BITS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(mnemonic_traits(cases[i].text).vector_bits, cases[i].bits, "%s",
                     cases[i].text);
}

Test(mnemonic, an_undecoded_instruction_is_not_called_scalar)
{
    cr_assert(mnemonic_traits("<unknown>").is_undecoded);
    cr_assert(mnemonic_traits(".inst 0x04e0e3e3 ; undefined").is_undecoded);
    cr_assert_not(mnemonic_traits("call 1040 <unknown>").is_undecoded);
    struct vector_use use = {.total = 4, .undecoded = 3};
    assert_contains(keep(vector_wording(&use)), "75.0% of its cost is on instructions that this");
}

Test(mnemonic, sve_is_decoded)
{
    scratch_text("sve.s", "fmla z0.d, p0/m, z1.d, z2.d\n");
    if (shell("cd %s && llvm-mc -triple=aarch64 -mattr=+sve -filetype=obj -o sve.o sve.s 2>&1",
              scratch_folder())
            .status)
        cr_skip_test("LLVM's tools are missing");
    struct disassembly code = {0};
    struct error error = {0};
    objdump_read(&code, keep(format_text("%s/sve.o", scratch_folder())),
                 (struct address_range){0, 4}, &(struct progress_meter){.error = &error}, &error);
    cr_assert_eq(code.operations.count, 1);
    cr_assert_eq(mnemonic_traits(code.operations.items->text).vector_bits, SCALABLE_BITS);
    disassembly_free(&code);
}

Test(mnemonic, jumps)
{
    static const struct {
        const char *text;
        uint64_t target;
        bool falls_through;
    } cases[] = {
        {"jne 1150 <dot+0x10>", 0x1150, true},
        {"bnd jmp 0x1150 <f<int, 2>()+0x10>", 0x1150, false},
        {"jmp *0x2fca(%rip) # 4000 <sin@GLIBC_2.2.5>", 0, false},
        {"call 1150 <dot>", 0, true},
        {"bt $0x3,%eax", 0, true},
        {"repz ret", 0, false},
        {"b.ne 7a0 <dot+0x18> // b.any", 0x7a0, true},
        {"tbnz w0, #3, 7a0 <dot+0x18>", 0x7a0, true},
        {"bl 7a0 <dot>", 0, true},
        {"blr x1", 0, true},
        {"blr", 0, false},
        {"ble cr7,7a0 <dot+0x18>", 0x7a0, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct instruction_traits effect = mnemonic_traits(cases[i].text);
        cr_assert_eq(effect.target, cases[i].target, "%s", cases[i].text);
        cr_assert_eq(effect.falls_through, cases[i].falls_through, "%s", cases[i].text);
    }
}

Test(mnemonic, loops_nest_and_a_return_from_rare_code_is_none)
{
    struct operation code[] = {{1, "je 8 <f>"},  {2, "nop"}, {3, "nop"}, {4, "jne 3 <f>"},
                               {5, "jne 2 <f>"}, {6, "nop"}, {7, "ret"}, {8, "jmp 6 <f>"}};
    static const char *const wanted[] = {"  ", "/ ", "|/", "|\\", "\\ ", "  ", "  ", "  "};
    struct loop_marks *marks =
        keep(loops_find(&(struct disassembly){.operations = {code, COUNT_OF(code), 0}}));
    for (size_t at = 0; at < COUNT_OF(code); at++)
        for (size_t level = 0; level < 2; level++)
            cr_assert_eq(" /|\\"[marks[at].levels[level]], wanted[at][1 - level], "%zu", at);
}
