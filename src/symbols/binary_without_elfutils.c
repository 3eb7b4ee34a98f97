/* Without elfutils binary_open always fails, so the other functions here are never called. */
#include "base/array.h"
#include "symbols/binary.h"
#include "symbols/unwind.h"

#include <stddef.h>

struct binary *binary_open(const char *path, const char *debug_path, struct names *file_names)
{
    (void)path;
    (void)debug_path;
    (void)file_names;
    return NULL;
}

struct binary *binary_open_vdso(struct names *file_names)
{
    (void)file_names;
    return NULL;
}

void binary_close(struct binary *binary)
{
    (void)binary;
}

void binary_set_root(struct binary *binary, const char *root)
{
    (void)binary;
    (void)root;
}

const char *binary_debug_path(const struct binary *binary)
{
    (void)binary;
    return NULL;
}

const char *binary_debug_problem(const struct binary *binary)
{
    (void)binary;
    return NULL;
}

const char *binary_path(const struct binary *binary)
{
    (void)binary;
    return NULL;
}

struct bytes binary_build_id(struct binary *binary)
{
    (void)binary;
    return (struct bytes){0};
}

uint64_t binary_offset_to_address(const struct binary *binary, uint64_t offset)
{
    (void)binary;
    (void)offset;
    return NO_ADDRESS;
}

const struct symbols *binary_symbols(struct binary *binary)
{
    static const struct symbols none;
    (void)binary;
    return &none;
}

bool binary_has_lines(struct binary *binary)
{
    (void)binary;
    return false;
}

void binary_frames_at(struct binary *binary, uint64_t address, binary_frame_list *frames)
{
    (void)binary;
    (void)address;
    frames->count = 0;
    array_push(frames, (struct binary_frame){0});
}

const struct frame_rules *binary_rules_at(struct binary *binary, uint64_t address)
{
    (void)binary;
    (void)address;
    return NULL;
}

bool unwind_step(struct unwinder *unwinder, const struct frame_rules *rules)
{
    (void)unwinder;
    (void)rules;
    return false;
}

uint64_t binary_function_start(struct binary *binary, uint64_t address)
{
    (void)binary;
    (void)address;
    return NO_ADDRESS;
}

struct bytes binary_code_at(const struct binary *binary, uint64_t address)
{
    (void)binary;
    (void)address;
    return (struct bytes){0};
}

/* NOLINTBEGIN(readability-non-const-parameter): the elfutils version writes to `pushed` */
bool unwind_lacks_frame_pointer(const struct unwinder *unwinder, const struct frame_rules *rules,
                                uint64_t *pushed)
{
    (void)unwinder;
    (void)rules;
    (void)pushed;
    return false;
}
/* NOLINTEND(readability-non-const-parameter) */

bool unwind_is_outermost(const struct frame_rules *rules)
{
    (void)rules;
    return false;
}

struct frame_state unwind_frame_state(const struct frame_rules *rules)
{
    (void)rules;
    return (struct frame_state){0};
}
