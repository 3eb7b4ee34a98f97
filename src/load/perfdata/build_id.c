#include "load/perfdata/build_id.h"

#include "base/cursor.h"
#include "base/input.h"
#include "base/memory.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

name_id build_id_name(struct profile *profile, struct bytes id)
{
    static const unsigned char padding[4];
    size_t size = id.size < LONGEST_BUILD_ID ? id.size : LONGEST_BUILD_ID;
    while (size >= sizeof padding &&
           memcmp(id.at + size - sizeof padding, padding, sizeof padding) == 0)
        size -= sizeof padding;
    char digits[2 * LONGEST_BUILD_ID + 1] = "";
    for (size_t i = 0; i < size; i++)
        snprintf(digits + 2 * i, 3, "%02x", id.at[i]);
    return profile_name(profile, digits);
}

char *build_cache_path(const struct profile *profile, name_id build_id, const char *name)
{
    const char *home = getenv("HOME");
    const char *digits = profile_text(profile, build_id);
    return format_text("%s/.debug/.build-id/%.2s/%s/%s", home ? home : "", digits,
                       digits + strnlen(digits, 2), name);
}

static uint64_t round_up_to_4(uint32_t size)
{
    return ((uint64_t)size + 3) / 4 * 4;
}

name_id build_id_of_running_kernel(struct profile *profile)
{
    struct error error = {0};
    struct input input = input_for("/sys/kernel/notes", &error, NULL);
    struct cursor notes = {input_read_all(&input),
                           __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? BIG_END : LITTLE_END, false};
    name_id id = NO_NAME;
    while (!id && notes.left.size) {
        uint32_t owner_size = take_u32(&notes);
        uint32_t size = take_u32(&notes);
        uint32_t type = take_u32(&notes);
        struct bytes owner = take_items(&notes, round_up_to_4(owner_size), 1);
        struct bytes value = take_items(&notes, round_up_to_4(size), 1);
        if (type == NT_GNU_BUILD_ID && bytes_start_with(owner, "GNU"))
            id = build_id_name(profile, value);
    }
    input_close(&input);
    return id;
}
