#include "record/x86_frames.h"

#include "base/bytes.h"

#include <string.h>

#define ENDBR64 "\xf3\x0f\x1e\xfa"

enum { CALL_OPCODE = 0xe8 }; /* call rel32 */

static int64_t read_int32(const unsigned char *at)
{
    return (int32_t)read_unsigned(at, sizeof(int32_t), ENDIAN_LITTLE);
}

uint64_t x86_reserved_bytes(const struct binary *binary, uint64_t function)
{
    enum { MAX_PROLOGUE_BYTES = 64, OPERAND_OFFSET = 3, MAX_SUB_BYTES = 7 };
    struct bytes code = binary_code_at(binary, function);
    for (size_t at = 0; at < MAX_PROLOGUE_BYTES && at + MAX_SUB_BYTES <= code.size; at++) {
        struct bytes rest = {code.at + at, code.size - at};
        /* A call ends the prologue. An operand that looks like a call makes the result too small,
         * which only lengthens the search for the frame. */
        if (*rest.at == CALL_OPCODE)
            break;
        if (bytes_start_with(rest, "\x48\x83\xec")) /* sub $imm8, %rsp */
            return rest.at[OPERAND_OFFSET] & 0x7f;
        if (bytes_start_with(rest, "\x48\x83\xc4\x80")) /* add $-128, %rsp */
            return 128;
        if (bytes_start_with(rest, "\x48\x81\xec")) /* sub $imm32, %rsp */
            return (uint32_t)read_int32(rest.at + OPERAND_OFFSET);
    }
    return 0;
}

/* A PLT entry starts with jmp *disp(%rip), perhaps after endbr64 or with a bnd prefix. */
static bool is_plt_entry(const struct binary *binary, uint64_t address)
{
    struct bytes code = binary_code_at(binary, address);
    size_t prefix_size = bytes_start_with(code, ENDBR64) ? strlen(ENDBR64) : 0;
    if (prefix_size)
        code = (struct bytes){code.at + prefix_size, code.size - prefix_size};
    return bytes_start_with(code, "\xff\x25") || bytes_start_with(code, "\xf2\xff\x25");
}

/* Returns the size of the indirect call at this address, or 0 if there is none. The size follows
 * from the ModRM byte after the opcode, and from the SIB byte if there is one. */
static size_t indirect_call_size(const unsigned char *at, size_t available)
{
    unsigned mode = at[1] >> 6, operation = at[1] >> 3 & 7, base = at[1] & 7;
    if (*at != 0xff || operation != 2)
        return 0;
    if (mode == 3)
        return 2;
    bool has_sib_byte = base == 4;
    if (has_sib_byte && available > 2)
        base = at[2] & 7;
    size_t displacement = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    return 2 + (size_t)has_sib_byte + displacement;
}

enum call_kind x86_call_before(const struct binary *binary, uint64_t return_address,
                               uint64_t *target)
{
    enum { DIRECT_CALL_BYTES = 5, MAX_CALL_BYTES = 7 };
    struct bytes code = binary_code_at(binary, return_address - MAX_CALL_BYTES);
    if (code.size < MAX_CALL_BYTES)
        return CALL_NONE;
    const unsigned char *end = code.at + MAX_CALL_BYTES;
    *target = return_address + (uint64_t)read_int32(end - sizeof(int32_t));
    if (end[-DIRECT_CALL_BYTES] == CALL_OPCODE && binary_code_at(binary, *target).size)
        return is_plt_entry(binary, *target) ? CALL_INDIRECT : CALL_DIRECT;
    for (size_t size = 2; size <= MAX_CALL_BYTES; size++)
        if (indirect_call_size(end - size, size) == size)
            return CALL_INDIRECT;
    return CALL_NONE;
}
