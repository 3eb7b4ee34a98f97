/* A unit's functions are listed when an address in that unit is first looked up, and so are a
 * function's inlined calls. libdw's own dwarf_getscopes walks the whole unit for every address. */
#include "symbols/inlines.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "symbols/debug_files.h"
#include "symbols/elf_files.h"
#include "symbols/executable.h"
#include "symbols/lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>

/* A function, or a call that is inlined in it. */
struct body {
    Dwarf_Die entry;
    uint32_t caller;       /* the body into which it is inlined, or NO_ID */
    uint32_t inlined_list; /* an index into `lists`, or NO_ID until that list is read */
    bool attributes_are_read;
    const char *name;
    struct source_place call_site, definition;
};

struct body_range {
    uint64_t start, end;
    uint32_t body;
};

typedef ARRAY(struct body_range) range_list;

struct inlines {
    struct executable *executable;
    struct lines *lines;
    ARRAY(struct body) bodies;
    ARRAY(range_list) lists; /* each is sorted, and has a unit's functions or a body's calls */
    struct map list_by_unit;
};

struct inlines *inlines_open(struct executable *executable, struct lines *lines)
{
    struct inlines *inlines = allocate(1, sizeof *inlines);
    inlines->executable = executable;
    inlines->lines = lines;
    return inlines;
}

void inlines_close(struct inlines *inlines)
{
    array_each (list, &inlines->lists)
        array_free(list);
    array_free(&inlines->lists);
    array_free(&inlines->bodies);
    map_free(&inlines->list_by_unit);
    free(inlines);
}

/* Adds a body, and puts its ranges in `list`. It skips functions that the linker discarded, whose
 * ranges remain in the DWARF but point outside the code. */
static void add_body(struct inlines *inlines, range_list *list, Dwarf_Die *entry, uint32_t caller)
{
    size_t old_count = list->count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;)
        if (start < end && executable_section(inlines->executable, start))
            array_push(list, (struct body_range){start, end, (uint32_t)inlines->bodies.count});
    if (list->count > old_count)
        array_push(&inlines->bodies, (struct body){*entry, caller, .inlined_list = NO_ID});
}

/* Whether an entry with this tag can contain the wanted kind. Functions are nested in namespaces
 * and modules, and also in other functions: an OpenMP region, a contained Fortran procedure, or a
 * lambda in its local class. */
static bool may_contain(int tag, int wanted_tag)
{
    switch (tag) {
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
        return true;
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_subprogram:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        return wanted_tag == DW_TAG_subprogram;
    default:
        return false;
    }
}

static int by_start(const void *left, const void *right)
{
    const struct body_range *a = left;
    const struct body_range *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->body, a->body);
}

/* Lists the calls that are inlined straight into the body `caller`, or a unit's functions if that
 * is NO_ID. Returns the list's index in `lists`. */
static uint32_t list_bodies(struct inlines *inlines, Dwarf_Die parent, uint32_t caller)
{
    int wanted_tag = caller == NO_ID ? DW_TAG_subprogram : DW_TAG_inlined_subroutine;
    range_list list = {0};
    ARRAY(Dwarf_Die) pending = {0};
    array_push(&pending, parent);
    while (pending.count) {
        Dwarf_Die entry = array_pop(&pending);
        for (int is_done = dwarf_child(&entry, &entry); !is_done;
             is_done = dwarf_siblingof(&entry, &entry)) {
            int tag = dwarf_tag(&entry);
            if (tag == wanted_tag && !dwarf_hasattr(&entry, DW_AT_declaration))
                add_body(inlines, &list, &entry, caller);
            if (may_contain(tag, wanted_tag) && dwarf_haschildren(&entry) > 0 &&
                !dwarf_hasattr(&entry, DW_AT_declaration))
                array_push(&pending, entry);
        }
    }
    array_free(&pending);
    array_sort(&list, by_start);
    array_push(&inlines->lists, list);
    return (uint32_t)inlines->lists.count - 1;
}

static uint32_t body_at(const range_list *list, uint64_t address)
{
    size_t after = 0;
    for (size_t count = list->count; count; count /= 2)
        after += list->items[after + count / 2].start <= address ? (count + 1) / 2 : 0;
    return after && address < list->items[after - 1].end ? list->items[after - 1].body : NO_ID;
}

static uint32_t function_at(struct inlines *inlines, uint64_t address)
{
    Dwarf_Die *unit = lines_unit_at(inlines->lines, address);
    if (!unit || inlines->executable->files->lacks_supplement)
        return NO_ID;
    uint32_t list = map_get(&inlines->list_by_unit, (uintptr_t)unit->addr);
    if (list == NO_ID) {
        list = list_bodies(inlines, debug_file_unit(inlines->executable, *unit), NO_ID);
        map_put(&inlines->list_by_unit, (uintptr_t)unit->addr, list);
    }
    return body_at(&inlines->lists.items[list], address);
}

/* Returns the file and line that two attributes give, or zeros. A file number refers to the table
 * of the unit that holds the attribute. After link-time optimisation, that may not be the entry's
 * own unit. Before DWARF 5, file 0 means none. */
static struct source_place read_place(struct lines *lines, Dwarf_Die *entry,
                                      unsigned file_attribute, unsigned line_attribute)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Half version;
    Dwarf_Die unit;
    if (dwarf_formudata(dwarf_attr_integrate(entry, line_attribute, &attribute), &line) != 0 ||
        dwarf_formudata(dwarf_attr_integrate(entry, file_attribute, &attribute), &file) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (!file && version < 5) || line > INT32_MAX)
        return (struct source_place){0};
    return (struct source_place){lines_file(lines, &unit, (uint32_t)file), (uint32_t)line};
}

static void read_attributes(struct lines *lines, struct body *body)
{
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    Dwarf_Attribute attribute;
    for (size_t i = 0; i < COUNT_OF(names) && !body->name; i++)
        body->name = dwarf_formstring(dwarf_attr_integrate(&body->entry, names[i], &attribute));
    body->definition = read_place(lines, &body->entry, DW_AT_decl_file, DW_AT_decl_line);
    body->call_site = read_place(lines, &body->entry, DW_AT_call_file, DW_AT_call_line);
    body->attributes_are_read = true;
}

void inlines_at(struct inlines *inlines, uint64_t address, binary_frame_list *frames)
{
    uint32_t innermost = NO_ID;
    for (uint32_t at = function_at(inlines, address); at != NO_ID;) {
        innermost = at;
        if (inlines->bodies.items[at].inlined_list == NO_ID) {
            uint32_t inlined_list = list_bodies(inlines, inlines->bodies.items[at].entry, at);
            inlines->bodies.items[at].inlined_list = inlined_list;
        }
        at = body_at(&inlines->lists.items[inlines->bodies.items[at].inlined_list], address);
    }
    struct source_place place = {0};
    for (uint32_t at = innermost; at != NO_ID; at = inlines->bodies.items[at].caller) {
        struct body *body = &inlines->bodies.items[at];
        if (!body->attributes_are_read)
            read_attributes(inlines->lines, body);
        array_push(frames, (struct binary_frame){body->name, body->name, place, body->definition});
        place = body->call_site;
    }
}
