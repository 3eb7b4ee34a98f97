#include "load/tau/tau_paths.h"

#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/scan.h"
#include "symbols/demangle.h"

#include <stdlib.h>
#include <string.h>

static const char *const tags[TAU_TAG_COUNT] = {
    [TAG_CONTEXT] = "[CONTEXT]",
    [TAG_SUMMARY] = "[SUMMARY]",
    [TAG_UNWIND] = "[UNWIND]",
    [TAG_SAMPLE] = "[SAMPLE]",
};

/* A procedure's `variant` tells apart those of the same name. A timer's variant is the key of its
 * step, and all sampled procedures have this one. */
static const uint64_t SAMPLED_VARIANT = UINT64_MAX;

static const char *last_occurrence(const char *text, const char *needle)
{
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, needle)); at++)
        last = at;
    return last;
}

static enum tau_tag scan_tag(const char **at)
{
    for (enum tau_tag tag = TAG_CONTEXT; tag < TAU_TAG_COUNT; tag++)
        if (scan_literal(at, tags[tag]))
            return tag;
    return TAG_NONE;
}

/* Parses "[{file} {line}]", "[{file} {line,column}]" or "[{file} {line,column}-{line,column}]". */
static bool scan_location(struct profile *profile, const char **at, struct place *place)
{
    const char *file = *at + strlen("[{");
    const char *file_end = strstr(file, "} {");
    if (!file_end)
        return false;
    const char *numbers = file_end + strlen("} {");
    const char *end = numbers + strspn(numbers, "0123456789-, {}");
    if (*end != ']')
        return false;
    uint64_t line;
    place->file = profile_intern_bytes(profile, file, (size_t)(file_end - file));
    place->line = scan_decimal(&numbers, &line) && line <= UINT32_MAX ? (uint32_t)line : 0;
    *at = end + 1;
    return true;
}

/* Returns a copy of the text without its location, which goes into `place`. */
static char *without_location(struct profile *profile, const char *text, struct place *place)
{
    const char *start = last_occurrence(text, "[{");
    const char *end = start;
    if (!start || !scan_location(profile, &end, place))
        return format_text("%s", text);
    return format_text("%.*s%s", (int)trimmed_size(text, (size_t)(start - text)), text, end);
}

/* Parses a name like "addr=<2aaac53e0670>" or "UNRESOLVED /lib/libc.so.6 ADDR 0x2aaac53e0670". */
static bool find_address(const char *name, uint64_t *address)
{
    const char *at = strstr(name, "addr=<");
    if (at) {
        at += strlen("addr=<");
        scan_literal(&at, "0x");
        return scan_hex(&at, address) && *at == '>';
    }
    at = starts_with(name, "UNRESOLVED ") ? last_occurrence(name, " ADDR 0x") : NULL;
    return at && scan_literal(&at, " ADDR 0x") && scan_hex(&at, address);
}

/* Sets the procedure's name. A name that holds an address is looked up in the symbol listing. */
static void name_procedure(struct tau_paths *paths, const char *name, struct procedure *procedure)
{
    const struct symbol *symbol = NULL;
    if (find_address(name, &procedure->address))
        symbol = symbols_at_or_below(&paths->symbols, procedure->address);
    else
        procedure->address = 0;
    if (symbol) {
        char *readable = demangle(symbol->name);
        procedure->name = profile_intern(paths->profile, readable);
        procedure->module =
            symbol->module ? profile_intern(paths->profile, symbol->module) : NO_NAME;
        procedure->address = symbol->start;
        free(readable);
    } else {
        /* KTAU writes "()" for an address that it cannot name. */
        bool unknown = !*name || strcmp(name, "()") == 0;
        procedure->name = profile_intern(paths->profile, unknown ? "<unknown procedure>" : name);
    }
}

static struct tau_step parse_step(struct tau_paths *paths, name_id key)
{
    const char *text = names_text(&paths->keys, key);
    struct tau_step step = {.tag = scan_tag(&text)};
    if (step.tag == TAG_CONTEXT || step.tag == TAG_SUMMARY)
        return step;
    /* In a sampled step, the procedure and its location come after the last "[@]". */
    const char *separator = step.tag ? last_occurrence(text, "[@] ") : NULL;
    if (separator)
        text = separator + strlen("[@] ");

    char *name = without_location(paths->profile, skip_blanks(text), &step.place);
    struct procedure procedure = {.place = {step.place.file, step.tag ? 0 : step.place.line},
                                  .variant = step.tag ? SAMPLED_VARIANT : key};
    name_procedure(paths, name, &procedure);
    step.procedure = profile_intern_procedure(paths->profile, procedure);
    free(name);
    return step;
}

/* Returns the key of a step, and parses the step if it is new. The key has single blanks and no
 * [THROTTLED], since TAU spells one timer differently from place to place. */
static name_id intern_step(struct tau_paths *paths, const char *at, const char *end)
{
    paths->key_buffer.count = 0;
    array_reserve(&paths->key_buffer, 1);
    while (at < end) {
        if (*at == '[' && scan_literal(&at, "[THROTTLED]"))
            continue;
        if (*at != ' ' || (paths->key_buffer.count && array_last(&paths->key_buffer) != ' '))
            array_push(&paths->key_buffer, *at);
        at++;
    }
    name_id key = names_add(&paths->keys, paths->key_buffer.items,
                            trimmed_size(paths->key_buffer.items, paths->key_buffer.count));
    array_extend(&paths->steps, (size_t)key + 1);
    struct tau_step *step = &paths->steps.items[key];
    if (!step->tag && !step->procedure)
        *step = parse_step(paths, key);
    return key;
}

uint32_t tau_child_path(struct tau_paths *paths, uint32_t parent, name_id step)
{
    if (!paths->all.count)
        array_push(&paths->all, (struct tau_path){.parent = NO_ID});
    struct tau_path parent_path = tau_path_at(paths, parent);
    struct tau_path path = {parent, step, parent_path.length + 1,
                            .timer_prefix = parent_path.timer_prefix};
    if (parent_path.timer_prefix == parent && !paths->steps.items[step].tag)
        path.timer_prefix = (uint32_t)paths->all.count;
    if (path.length > LIMIT_DEPTH)
        profile_fail_limit(paths->profile, "levels of nesting", LIMIT_DEPTH);
    profile_has_room(paths->profile, paths->all.count);
    return index_intern(&paths->index, &paths->all, &path, length);
}

static void mark_recursion(struct tau_paths *paths, uint32_t entry_path)
{
    struct tau_path *path = &paths->all.items[entry_path];
    for (uint32_t ancestor = path->parent; ancestor; ancestor = tau_path_at(paths, ancestor).parent)
        path->is_recursive |= tau_path_at(paths, ancestor).step == path->step;
}

static const char arrow[] = " => ";

/* Returns the next arrow, or NULL. It avoids strstr and memmem, since under a sanitizer they check
 * the whole rest of a long path at each step. */
static const char *next_arrow(const char *text)
{
    for (const char *sign = text; (sign = strchr(sign, '=')); sign++)
        if (sign > text && starts_with(sign - 1, arrow))
            return sign - 1;
    return NULL;
}

static uint32_t read_path(struct tau_paths *paths, const char *name)
{
    const char *name_end = name + strlen(name);
    uint32_t path = EMPTY_PATH;
    for (const char *at = name; at;) {
        const char *next = next_arrow(at);
        const char *end = next ? next : name_end;
        /* If no timer precedes a [CONTEXT] step, its name says which timer was running. */
        const char *timer = skip_blanks(at);
        if (!path && next && scan_tag(&timer) == TAG_CONTEXT)
            path = tau_child_path(paths, path, intern_step(paths, timer, end));
        path = tau_child_path(paths, path, intern_step(paths, at, end));
        at = next && profile_is_ok(paths->profile) ? next + strlen(arrow) : NULL;
    }
    mark_recursion(paths, path);
    return path;
}

uint32_t tau_intern_path(struct tau_paths *paths, const char *name, size_t size)
{
    name_id name_index = names_add(&paths->entry_names, name, size);
    array_extend(&paths->path_by_name, (size_t)name_index + 1);
    uint32_t *path = &paths->path_by_name.items[name_index];
    if (!*path)
        *path = read_path(paths, names_text(&paths->entry_names, name_index));
    return *path;
}

void tau_paths_free(struct tau_paths *paths)
{
    symbols_free(&paths->symbols);
    array_free(&paths->all);
    array_free(&paths->steps);
    index_free(&paths->index);
    names_free(&paths->keys);
    names_free(&paths->entry_names);
    array_free(&paths->path_by_name);
    array_free(&paths->key_buffer);
}
