/* Every frame gets a location with a single line, since speedscope reads only one line of a
 * location. */
#include "report/pprof_code.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"
#include "load/pprof/fields.h"
#include "model/code.h"
#include "model/tree.h"

#include <stdlib.h>
#include <string.h>

/* A loop or line inside a frame. `outer` leads to the loop around it. */
struct inner_part {
    uint32_t outer; /* one more than the enclosing part's position; 0 directly in the frame */
    enum kind kind;
    name_id name;
    struct place place;
    uint32_t key_end;
};

struct location {
    uint32_t procedure;
    enum kind kind;
    uint32_t part; /* one more than the position of its innermost loop or line, or 0 */
    struct place place;
    uint32_t key_end;
};

/* A scope's ids. `own` and `call` are 0 until their locations have been written. */
struct scope_ids {
    /* The enclosing frame's scope, and the index in `parts` of its loop or line, plus one. */
    uint32_t frame, part;
    uint32_t own, call; /* location ids: of the scope itself, and of the site that calls it */
};

struct pprof_code {
    const struct profile *profile;
    wire_buffer *out;
    wire_buffer message, inner;
    struct names strings;
    struct map name_strings, mappings, functions;
    ARRAY(struct inner_part) parts;
    ARRAY(struct location) locations;
    struct index part_index, location_index;
    struct scope_ids *ids;
};

size_t pprof_position_in(const unsigned *table, size_t count, unsigned value)
{
    size_t at = 0;
    while (at < count && table[at] != value)
        at++;
    return at;
}

static uint32_t part_of(struct pprof_code *code, const struct scope *scope)
{
    struct scope_ids parent = code->ids[scope->parent];
    if (kind_is_frame(scope->kind) || !parent.frame)
        return 0;
    if (kind_is_group(scope->kind))
        return parent.part;
    struct inner_part part = {parent.part, scope->kind, scope->name, scope->place, 0};
    return 1 + index_intern(&code->part_index, &code->parts, &part, key_end);
}

struct pprof_code *pprof_code_new(const struct profile *profile, wire_buffer *out)
{
    struct pprof_code *code = allocate(1, sizeof *code);
    *code =
        (struct pprof_code){profile, out, .ids = allocate(profile->tree.count, sizeof *code->ids)};
    wire_put_bytes(out, PROFILE_STRING, "", 0);
    for (uint32_t at = 1; at < profile->tree.count; at++) {
        const struct scope *scope = &profile->tree.items[at];
        code->ids[at].frame = kind_is_frame(scope->kind) ? at : code->ids[scope->parent].frame;
        code->ids[at].part = part_of(code, scope);
    }
    return code;
}

void pprof_code_free(struct pprof_code *code)
{
    array_free(&code->message);
    array_free(&code->inner);
    names_free(&code->strings);
    map_free(&code->name_strings);
    map_free(&code->mappings);
    map_free(&code->functions);
    array_free(&code->parts);
    array_free(&code->locations);
    index_free(&code->part_index);
    index_free(&code->location_index);
    free(code->ids);
    free(code);
}

uint32_t pprof_string(struct pprof_code *code, const char *text)
{
    size_t known = names_limit(&code->strings);
    name_id index = text ? names_add(&code->strings, text, strlen(text)) : NO_NAME;
    if (index == known) {
        char *valid = text_valid(text);
        wire_put_bytes(code->out, PROFILE_STRING, valid, strlen(valid));
        free(valid);
    }
    return index;
}

static uint32_t string_of(struct pprof_code *code, name_id name)
{
    if (map_get(&code->name_strings, name) == NO_ID)
        map_put(&code->name_strings, name, pprof_string(code, profile_text(code->profile, name)));
    return map_get(&code->name_strings, name);
}

/* Finds or writes a module's mapping. Its flags tell pprof not to look for the binary. */
static uint32_t mapping_of(struct pprof_code *code, name_id module)
{
    if (map_get(&code->mappings, module) != NO_ID)
        return map_get(&code->mappings, module);
    uint32_t id = (uint32_t)code->mappings.pairs.count + 1;
    map_put(&code->mappings, module, id);
    wire_put(&code->message, MAPPING_ID, id);
    wire_put(&code->message, MAPPING_FILE, string_of(code, module));
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINED; flag++)
        wire_put(&code->message, flag, true);
    wire_put_message(code->out, PROFILE_MAPPING, &code->message);
    return id;
}

/* Finds or writes a function. It gets no system name, or pprof would strip the parameters from its
 * name. */
static uint32_t function_in(struct pprof_code *code, uint32_t procedure, name_id file,
                            uint32_t home)
{
    uint64_t key = map_key(procedure, file);
    if (map_get(&code->functions, key) != NO_ID)
        return map_get(&code->functions, key);
    const struct procedure *own = &code->profile->procedures.items[procedure];
    uint32_t id = (uint32_t)code->functions.pairs.count + 1;
    map_put(&code->functions, key, id);
    wire_put(&code->message, FUNCTION_ID, id);
    wire_put(&code->message, FUNCTION_NAME, string_of(code, own->name));
    wire_put(&code->message, FUNCTION_FILE, string_of(code, file));
    wire_put(&code->message, FUNCTION_LINE, home ? 0 : own->place.line);
    wire_put(&code->message, FUNCTION_VARIANT, home ? 0 : own->variant);
    wire_put(&code->message, FUNCTION_HINT, home ? 0 : POSITION_IN(kept_hints, own->hint));
    wire_put(&code->message, FUNCTION_HOME, home);
    wire_put(&code->message, FUNCTION_FLAGS, home ? 0 : kept_flags_of(own));
    wire_put_message(code->out, PROFILE_FUNCTION, &code->message);
    return id;
}

/* In pprof, a line has no file of its own, but uses its function's. So a procedure with code from
 * another file needs a second function for that file. */
static uint32_t function_of(struct pprof_code *code, struct location location)
{
    name_id file = code->profile->procedures.items[location.procedure].place.file;
    uint32_t home = function_in(code, location.procedure, file, 0);
    return location.place.line ? function_in(code, location.procedure, location.place.file, home)
                               : home;
}

static void put_parts(struct pprof_code *code, uint32_t innermost)
{
    id_list chain = {0};
    for (uint32_t at = innermost; at; at = code->parts.items[at - 1].outer)
        array_push(&chain, at - 1);
    while (chain.count) {
        struct inner_part part = code->parts.items[array_pop(&chain)];
        bool has_usual_name = part.name == profile_place_name(code->profile, part.kind, part.place);
        wire_put(&code->inner, PART_KIND, POSITION_IN(kept_kinds, part.kind));
        wire_put(&code->inner, PART_NAME, has_usual_name ? 0 : string_of(code, part.name));
        wire_put(&code->inner, PART_FILE, string_of(code, part.place.file));
        wire_put(&code->inner, PART_LINE, part.place.line);
        wire_put_message(&code->message, LOCATION_PART, &code->inner);
    }
    array_free(&chain);
}

/* Finds or writes the location of a place inside a scope, and returns its id. */
static uint32_t location_of(struct pprof_code *code, uint32_t scope, struct place place)
{
    const struct scope *frame = &code->profile->tree.items[code->ids[scope].frame];
    struct location location = {frame->procedure, frame->kind, code->ids[scope].part,
                                place.line ? place : (struct place){0}, 0};
    size_t known = code->locations.count;
    uint32_t id = 1 + index_intern(&code->location_index, &code->locations, &location, key_end);
    if (id <= known)
        return id;
    uint32_t mapping = mapping_of(code, code->profile->procedures.items[frame->procedure].module);
    uint32_t function = function_of(code, location);
    wire_put(&code->message, LOCATION_ID, id);
    wire_put(&code->message, LOCATION_MAPPING, mapping);
    wire_put(&code->inner, LINE_FUNCTION, function);
    wire_put(&code->inner, LINE_NUMBER, place.line);
    wire_put_message(&code->message, LOCATION_LINE, &code->inner);
    wire_put(&code->message, LOCATION_KIND, POSITION_IN(kept_kinds, frame->kind));
    put_parts(code, location.part);
    wire_put_message(code->out, PROFILE_LOCATION, &code->message);
    return id;
}

void pprof_add_stack(struct pprof_code *code, uint32_t scope, wire_buffer *ids)
{
    const struct scope *scopes = code->profile->tree.items;
    struct scope_ids *own = &code->ids[scope];
    if (!own->frame)
        return;
    if (!own->own)
        own->own =
            location_of(code, scope, own->frame == scope ? (struct place){0} : scopes[scope].place);
    wire_add_varint(ids, own->own);
    for (uint32_t frame = own->frame; code->ids[scopes[frame].parent].frame;
         frame = code->ids[scopes[frame].parent].frame) {
        if (!code->ids[frame].call)
            code->ids[frame].call = location_of(code, scopes[frame].parent, scopes[frame].place);
        wire_add_varint(ids, code->ids[frame].call);
    }
}

void pprof_name_program(struct pprof_code *code, const char *title)
{
    mapping_of(code, names_add(code->profile->names, title, strlen(title)));
}
