#include "load/perfdata/tasks.h"

#include "base/cursor.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/perfdata/build_id.h"
#include "load/perfdata/record.h"
#include "load/perfdata/recording.h"
#include "model/profile.h"

#include <inttypes.h>
#include <string.h>

#define KERNEL_NAME "[kernel.kallsyms]"

/* Bits of a record's `misc`. */
enum { MMAP_IS_DATA = 13, MMAP_HAS_BUILD_ID = 14, COMM_IS_EXEC = 13, FORK_IS_SYNTHESIZED = 13 };

static struct profile *profile_of(const struct tasks *tasks)
{
    return tasks->recording->load->profile;
}

static mapping_list *find_or_add_space(struct tasks *tasks, uint32_t process)
{
    uint32_t at = map_get(&tasks->space_by_process, process);
    if (at == NO_ID) {
        at = (uint32_t)tasks->spaces.count;
        map_put(&tasks->space_by_process, process, at);
        array_push(&tasks->spaces, (mapping_list){0});
    }
    return &tasks->spaces.items[at];
}

const mapping_list *tasks_space(struct tasks *tasks, uint32_t process)
{
    return find_or_add_space(tasks, process);
}

static uint32_t intern_origin(struct tasks *tasks, struct origin origin)
{
    struct bound_origin key = {origin, NO_ID};
    return index_intern(&tasks->origin_index, &tasks->origins, &key, module);
}

static void add_mapping(struct tasks *tasks, mapping_list *space, uint64_t start, uint64_t size,
                        uint64_t bias, struct origin origin)
{
    uint64_t end = start + size < start ? UINT64_MAX : start + size;
    if (start < end)
        address_space_map(space, (struct mapping){start, end, bias, intern_origin(tasks, origin)});
}

static bool is_anonymous(const char *path)
{
    return starts_with(path, "//anon") || starts_with(path, "/dev/zero") ||
           starts_with(path, "/anon_hugepage") || starts_with(path, "/SYSV") ||
           starts_with(path, "[anon") || starts_with(path, "[stack") || starts_with(path, "[heap]");
}

struct mmap_record {
    uint32_t process;
    uint64_t start, size, offset;
    struct origin origin;
    bool is_code;
};

static struct mmap_record parse_mmap_record(struct profile *profile, struct record *record)
{
    enum { BUILD_ID_OFFSET = 4, IDENTITY_BYTES = 24 };
    struct cursor *body = &record->body;
    struct mmap_record mapped = {cursor_read_u32(body),
                                 .is_code = !has_bit(record->misc, MMAP_IS_DATA)};
    cursor_read_u32(body); /* the thread id */
    mapped.start = cursor_read_u64(body);
    mapped.size = cursor_read_u64(body);
    mapped.offset = cursor_read_u64(body);
    if (record->type == RECORD_MMAP2) {
        struct cursor identity = cursor_read_nested(body, IDENTITY_BYTES, 1);
        if (has_bit(record->misc, MMAP_HAS_BUILD_ID) && identity.remaining.size) {
            struct bytes id = {identity.remaining.at + BUILD_ID_OFFSET, *identity.remaining.at};
            mapped.origin.build_id = build_id_name(profile, id);
        } else {
            skip_u64s(&identity, 1); /* the device */
            mapped.origin.inode = cursor_read_u64(&identity);
            mapped.origin.generation = cursor_read_u64(&identity);
        }
        skip_u64s(body, 1); /* the protection and flags */
    }
    mapped.origin.path = intern_until_nul(profile, body->remaining);
    return mapped;
}

/* The kernel's mapping has a symbol's name in place of a path, and that symbol's address in place
 * of an offset. */
static void map_kernel(struct tasks *tasks, struct mmap_record mapped)
{
    struct profile *profile = profile_of(tasks);
    const char *symbol = profile_text(profile, mapped.origin.path);
    struct origin origin = {MODULE_KERNEL_MODULE, mapped.origin.path, .anchor = mapped.start,
                            .size = mapped.size};
    if (scan_literal(&symbol, KERNEL_NAME)) {
        origin = (struct origin){MODULE_KERNEL, profile_intern(profile, KERNEL_NAME),
                                 mapped.origin.build_id, profile_intern(profile, symbol),
                                 .anchor = mapped.offset};
        tasks->kernel_is_mapped |= mapped.size > 0;
    }
    add_mapping(tasks, &tasks->kernel, mapped.start, mapped.size, 0, origin);
}

static void map_user(struct tasks *tasks, struct mmap_record mapped)
{
    struct profile *profile = profile_of(tasks);
    const char *path = profile_text(profile, mapped.origin.path);
    struct origin origin = {MODULE_OPAQUE, .path = mapped.origin.path};
    uint64_t bias = 0;
    if (mapped.is_code && is_anonymous(path)) {
        origin.kind = MODULE_JIT;
        origin.path = profile_intern_printf(profile, "/tmp/perf-%" PRIu32 ".map", mapped.process);
    } else if (strcmp(path, "[vdso]") == 0) {
        origin.kind = MODULE_VDSO;
        origin.build_id = mapped.origin.build_id;
        bias = mapped.start;
    } else if (mapped.is_code && *path == '/') {
        origin = mapped.origin;
        origin.kind = MODULE_FILE;
        bias = mapped.start - mapped.offset;
    }
    add_mapping(tasks, find_or_add_space(tasks, mapped.process), mapped.start, mapped.size, bias,
                origin);
}

static void apply_mapping(struct tasks *tasks, struct record *record)
{
    struct mmap_record mapped = parse_mmap_record(profile_of(tasks), record);
    if (record_mode(record) == MODE_OTHER)
        return;
    if (mapped.process == UINT32_MAX || record_mode(record) == MODE_KERNEL)
        map_kernel(tasks, mapped);
    else
        map_user(tasks, mapped);
}

static void apply_kernel_symbol(struct tasks *tasks, struct cursor *body)
{
    uint64_t start = cursor_read_u64(body);
    uint32_t size = cursor_read_u32(body);
    cursor_read_u16(body); /* the type of symbol */
    bool is_removed = cursor_read_u16(body) & 1;
    struct origin origin = {MODULE_KERNEL_STUB,
                            .path = intern_until_nul(profile_of(tasks), body->remaining)};
    if (!is_removed)
        add_mapping(tasks, &tasks->kernel, start, size, 0, origin);
}

static void apply_command(struct tasks *tasks, struct record *record)
{
    uint32_t process = cursor_read_u32(&record->body);
    uint32_t thread = cursor_read_u32(&record->body);
    map_put(&tasks->command_by_thread, thread,
            intern_until_nul(profile_of(tasks), record->body.remaining));
    if (has_bit(record->misc, COMM_IS_EXEC))
        find_or_add_space(tasks, process)->count = 0;
}

static void apply_fork(struct tasks *tasks, struct record *record)
{
    uint32_t process = cursor_read_u32(&record->body);
    uint32_t parent = cursor_read_u32(&record->body);
    uint32_t thread = cursor_read_u32(&record->body);
    uint32_t parent_thread = cursor_read_u32(&record->body);
    map_put(&tasks->command_by_thread, thread, map_get(&tasks->command_by_thread, parent_thread));
    if (process == parent)
        return;
    mapping_list inherited = *find_or_add_space(tasks, parent);
    mapping_list *space = find_or_add_space(tasks, process);
    space->count = 0;
    /* perf makes up a fork for a process that was already running, and lists its mappings next. */
    if (!has_bit(record->misc, FORK_IS_SYNTHESIZED))
        array_each (mapping, &inherited)
            array_push(space, *mapping);
}

void tasks_apply(struct tasks *tasks, struct record *record)
{
    switch (record->type) {
    case RECORD_MMAP:
    case RECORD_MMAP2:
        apply_mapping(tasks, record);
        break;
    case RECORD_KSYMBOL:
        apply_kernel_symbol(tasks, &record->body);
        break;
    case RECORD_COMM:
        apply_command(tasks, record);
        break;
    case RECORD_FORK:
        apply_fork(tasks, record);
        break;
    default:
        break;
    }
}

void tasks_free(struct tasks *tasks)
{
    array_each (space, &tasks->spaces)
        array_free(space);
    array_free(&tasks->spaces);
    array_free(&tasks->origins);
    array_free(&tasks->kernel);
    index_free(&tasks->origin_index);
    map_free(&tasks->space_by_process);
    map_free(&tasks->command_by_thread);
}

name_id tasks_command(struct tasks *tasks, uint32_t thread)
{
    uint32_t command = map_get(&tasks->command_by_thread, thread);
    if (command && command != NO_ID)
        return command;
    return thread ? profile_intern_printf(profile_of(tasks), ":%" PRId32, (int32_t)thread)
                  : profile_intern(profile_of(tasks), "swapper");
}

static uint32_t site_in_origin(struct tasks *tasks, uint32_t origin, uint64_t offset)
{
    struct bound_origin *bound = &tasks->origins.items[origin];
    if (bound->module == NO_ID)
        bound->module = modules_find(tasks->modules, tasks->recording, bound->origin);
    return modules_site(tasks->modules, bound->module, offset);
}

uint32_t tasks_site(struct tasks *tasks, const mapping_list *space, uint64_t address)
{
    const struct mapping *mapping = address_space_find(space, address);
    return mapping ? site_in_origin(tasks, mapping->file_id, address - mapping->bias)
                   : UNKNOWN_SITE;
}

/* The kernel has no mapping if the user who recorded was not allowed to see its addresses. */
uint32_t tasks_kernel_site(struct tasks *tasks, uint64_t address)
{
    uint32_t site = tasks_site(tasks, &tasks->kernel, address);
    if (site != UNKNOWN_SITE || tasks->kernel_is_mapped)
        return site;
    struct origin kernel = {MODULE_KERNEL, .path = profile_intern(profile_of(tasks), KERNEL_NAME)};
    return site_in_origin(tasks, intern_origin(tasks, kernel), address);
}
