#include "record/x86_frames.h"

#include "base/bytes.h"

#include <string.h>

#define BRANCH_TARGET_MARK "\xf3\x0f\x1e\xfa" /* endbr64 */

static int64_t signed_32(const unsigned char *at)
{
    return (int32_t)read_unsigned(at, sizeof(int32_t), LITTLE_END);
}

uint64_t x86_reserved_bytes(const struct binary *binary, uint64_t function)
{
    enum { LONGEST_PROLOGUE = 64, OPERAND_AT = 3, LONGEST_SUBTRACTION = 7 };
    struct bytes code = binary_code_at(binary, function);
    for (size_t at = 0; at < LONGEST_PROLOGUE && at + LONGEST_SUBTRACTION <= code.size; at++) {
        struct bytes rest = {code.at + at, code.size - at};
        /* A call ends the prologue. An operand that looks like a call makes the result too small,
         * which only lengthens the search for the frame. */
        if (*rest.at == 0xe8)
            break;
        if (bytes_start_with(rest, "\x48\x83\xec")) /* sub $imm8, %rsp */
            return rest.at[OPERAND_AT] & 0x7f;
        if (bytes_start_with(rest, "\x48\x83\xc4\x80")) /* add $-128, %rsp */
            return 128;
        if (bytes_start_with(rest, "\x48\x81\xec")) /* sub $imm32, %rsp */
            return (uint32_t)signed_32(rest.at + OPERAND_AT);
    }
    return 0;
}

static bool is_plt_entry(const struct binary *binary, uint64_t address)
{
    struct bytes code = binary_code_at(binary, address);
    size_t mark = bytes_start_with(code, BRANCH_TARGET_MARK) ? strlen(BRANCH_TARGET_MARK) : 0;
    if (mark)
        code = (struct bytes){code.at + mark, code.size - mark};
    return bytes_start_with(code, "\xff\x25") || bytes_start_with(code, "\xf2\xff\x25");
}

/* Returns the size of the indirect call at this address, or 0 if there is none. The size follows
 * from the ModRM byte after the opcode, and from the SIB byte if there is one. */
static size_t indirect_call_size(const unsigned char *at, size_t room)
{
    unsigned mode = at[1] >> 6, operation = at[1] >> 3 & 7, base = at[1] & 7;
    if (*at != 0xff || operation != 2)
        return 0;
    if (mode == 3)
        return 2;
    bool has_sib_byte = base == 4;
    if (has_sib_byte && room > 2)
        base = at[2] & 7;
    size_t displacement = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    return 2 + (size_t)has_sib_byte + displacement;
}

enum call_kind x86_call_before(const struct binary *binary, uint64_t return_address,
                               uint64_t *target)
{
    enum { DIRECT_CALL = 5, LONGEST_CALL = 7 };
    struct bytes code = binary_code_at(binary, return_address - LONGEST_CALL);
    if (code.size < LONGEST_CALL)
        return CALL_NONE;
    const unsigned char *end = code.at + LONGEST_CALL;
    *target = return_address + (uint64_t)signed_32(end - sizeof(int32_t));
    if (end[-DIRECT_CALL] == 0xe8 && binary_code_at(binary, *target).size)
        return is_plt_entry(binary, *target) ? CALL_INDIRECT : CALL_DIRECT;
    for (size_t size = 2; size <= LONGEST_CALL; size++)
        if (indirect_call_size(end - size, size) == size)
            return CALL_INDIRECT;
    return CALL_NONE;
}
