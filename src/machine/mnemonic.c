#include "machine/mnemonic.h"

#include "base/memory.h"
#include "base/scan.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Whether the text matches any of the given shell patterns. */
#define matches(text, ...) matches_any(text, (const char *const[]){__VA_ARGS__, NULL})

static bool matches_any(const char *text, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

/* Recognises 128-bit instructions that scalar code uses to copy, clear or negate a value. They do
 * not count as vector instructions. */
static bool is_scalar_idiom(const char *name, const char *operands)
{
    const char *second = strchr(operands, ',');
    bool has_same_operands =
        second && strncmp(operands, second + 1, (size_t)(second - operands)) == 0;
    return matches(name, "andp[sd]", "andnp[sd]", "orp[sd]", "xorp[sd]") ||
           (has_same_operands && matches(name, "pxor*")) ||
           (matches(name, "mov[au]p[sd]", "movdq*") && !strchr(operands, '('));
}

static uint16_t x86_vector_bits(const char *name, const char *operands)
{
    if (strstr(operands, "%zmm") || strstr(operands, "%ymm"))
        return strstr(operands, "%zmm") ? 512 : 256;
    name += *name == 'v';
    bool is_scalar = matches(name, "cvt*s[sdhi]2*", "mov[dqw]", "mov[hl]p[sd]", "pextr*", "pinsr*",
                             "extractps", "insertps") ||
                     (matches(name, "*s[sdh]") && !matches(name, "p*", "broadcast*"));
    return is_scalar || is_scalar_idiom(name, operands) ? 0 : 128;
}

static uint16_t vector_bits(const char *name, const char *operands)
{
    if (matches(operands, "*%[xyz]mm*"))
        return x86_vector_bits(name, operands);
    /* SVE has z registers, and RISC-V's vector instructions have names such as vadd.vv. */
    if (matches(operands, "z[0-9]*", "{z[0-9]*", "{ z[0-9]*", "*, z[0-9]*") ||
        matches(name, "v*.v*"))
        return SCALABLE_BITS;
    /* Scalar AArch64 code also uses vector registers to copy or clear a value. */
    if (matches(name, "mov") || (matches(name, "movi") && matches(operands, "*#0x0", "*#0*0")))
        return 0;
    if (matches(operands, "*v[0-9]*.2d*", "*v[0-9]*.4s*", "*v[0-9]*.8h*", "*v[0-9]*.16b*",
                "q[0-9]*"))
        return 128;
    if (matches(operands, "*v[0-9]*.2s*", "*v[0-9]*.4h*", "*v[0-9]*.8b*"))
        return 64;
    /* The scalar instructions of 32-bit Arm also start with a v. */
    if (matches(name, "v*") && matches(operands, "[sdr][0-9]*", "{[sd][0-9]*", "APSR*"))
        return matches(operands, "d[0-9]*, d[0-9]*") && !matches(name, "*.f64*") ? 64 : 0;
    bool is_powerpc_vector = matches(name, "xv*", "v*", "lxv*", "stxv*", "lvx*", "stvx*");
    /* This leaves out the instructions of x86 that start with a v, such as vzeroupper. */
    return is_powerpc_vector && *operands && !strchr(operands, '%') ? 128 : 0;
}

/* Whether the name may be that of a jump or a branch. Calls do not count. */
static bool is_jump(const char *name)
{
    return matches(name, "j*", "b*", "[ct]bz", "[ct]bnz", "loop*") &&
           !matches(name, "jal*", "bl", "bla", "bcl", "bctrl", "blr*");
}

/* Reads the last operand as an address, if it starts with 0x or a symbol's name follows it.
 * Otherwise returns 0. */
static uint64_t parse_jump_target(const char *operands, bool has_symbol)
{
    const char *at = operands + strlen(operands);
    while (at > operands && !strchr(", ", at[-1]))
        at--;
    uint64_t target;
    bool is_address = scan_literal(&at, "0x") || has_symbol;
    return is_address && scan_hex(&at, &target) && !*at ? target : 0;
}

struct instruction_traits mnemonic_traits(const char *text)
{
    /* Skip x86's prefixes. */
    while (matches(text, "bnd *", "notrack *", "rep *", "repz *", "repnz *", "lock *", "[cd]s *"))
        text = strchr(text, ' ') + 1;
    const char *rest = skip_blanks(text + strcspn(text, " "));
    size_t operands_size = strcspn(rest, "<");
    char *name = format_text("%.*s", (int)strcspn(text, " "), text);
    char *operands = format_text("%.*s", (int)trimmed_size(rest, operands_size), rest);

    /* blr returns on PowerPC, and calls a register on AArch64. */
    bool never_continues =
        matches(name, "jmp*", "b", "j", "ret*", "ud2", "hlt") || matches(text, "blr");
    bool is_direct = is_jump(name) && !strchr(operands, '*');
    uint64_t target = is_direct ? parse_jump_target(operands, rest[operands_size] != '\0') : 0;
    struct instruction_traits traits = {target, !never_continues, vector_bits(name, operands),
                                        matches(text, "<unknown>", "*(bad)*", ".inst *", ".insn *",
                                                ".long *", ".word *", ".byte *")};
    free(name);
    free(operands);
    return traits;
}
