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
    size_t size = id.size < MAX_BUILD_ID_BYTES ? id.size : MAX_BUILD_ID_BYTES;
    while (size >= sizeof padding &&
           memcmp(id.at + size - sizeof padding, padding, sizeof padding) == 0)
        size -= sizeof padding;
    char digits[2 * MAX_BUILD_ID_BYTES + 1] = "";
    for (size_t i = 0; i < size; i++)
        snprintf(digits + 2 * i, 3, "%02x", id.at[i]);
    return profile_intern(profile, digits);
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
    struct input input = input_for_path("/sys/kernel/notes", &error, NULL);
    struct cursor notes = {input_read_all(&input),
                           __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ENDIAN_BIG : ENDIAN_LITTLE,
                           false};
    name_id id = NO_NAME;
    while (!id && notes.remaining.size) {
        uint32_t owner_size = cursor_read_u32(&notes);
        uint32_t size = cursor_read_u32(&notes);
        uint32_t type = cursor_read_u32(&notes);
        struct bytes owner = cursor_read_items(&notes, round_up_to_4(owner_size), 1);
        struct bytes value = cursor_read_items(&notes, round_up_to_4(size), 1);
        if (type == NT_GNU_BUILD_ID && bytes_start_with(owner, "GNU"))
            id = build_id_name(profile, value);
    }
    input_close(&input);
    return id;
}
