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

/* A loop or line inside a frame. */
struct inner_scope {
    uint32_t outer_plus_one; /* the index of the enclosing loop; 0 directly in the frame */
    enum kind kind;
    name_id name;
    struct place place;
    uint32_t key_end; /* the fields before this one are the hash key */
};

struct location {
    uint32_t procedure;
    enum kind kind;
    uint32_t inner_plus_one; /* the index of its innermost loop or line, or 0 */
    struct place place;
    uint32_t key_end; /* the fields before this one are the hash key */
};

/* What is known about one scope of the tree. The location ids are 0 until they are written. */
struct scope_ids {
    uint32_t frame;          /* the scope itself if it is a frame, else its frame, or 0 */
    uint32_t inner_plus_one; /* its loop or line, as an index into `inner_scopes` */
    uint32_t location;       /* for a stack that ends in the scope */
    uint32_t call_location;  /* for a frame: the site in its caller */
};

struct pprof_code {
    const struct profile *profile;
    wire_buffer *out;
    wire_buffer message, inner;
    struct names strings;
    struct map name_strings, mappings, functions;
    ARRAY(struct inner_scope) inner_scopes;
    ARRAY(struct location) locations;
    struct index inner_scope_index, location_index;
    struct scope_ids *ids;
};

size_t pprof_position_in(const unsigned *table, size_t count, unsigned value)
{
    size_t at = 0;
    while (at < count && table[at] != value)
        at++;
    return at;
}

/* Returns the scope's `inner_plus_one`, which is 0 for a frame and outside all frames. */
static uint32_t intern_inner_scope(struct pprof_code *code, const struct scope *scope)
{
    struct scope_ids parent = code->ids[scope->parent];
    if (kind_is_frame(scope->kind) || !parent.frame)
        return 0;
    if (kind_is_group(scope->kind))
        return parent.inner_plus_one;
    struct inner_scope inner = {parent.inner_plus_one, scope->kind, scope->name, scope->place, 0};
    return 1 + index_intern(&code->inner_scope_index, &code->inner_scopes, &inner, key_end);
}

struct pprof_code *pprof_code_new(const struct profile *profile, wire_buffer *out)
{
    struct pprof_code *code = allocate(1, sizeof *code);
    *code =
        (struct pprof_code){profile, out, .ids = allocate(profile->tree.count, sizeof *code->ids)};
    /* pprof requires the first string to be empty. */
    wire_put_bytes(out, PROFILE_STRING, "", 0);
    for (uint32_t at = 1; at < profile->tree.count; at++) {
        const struct scope *scope = &profile->tree.items[at];
        code->ids[at].frame = kind_is_frame(scope->kind) ? at : code->ids[scope->parent].frame;
        code->ids[at].inner_plus_one = intern_inner_scope(code, scope);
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
    array_free(&code->inner_scopes);
    array_free(&code->locations);
    index_free(&code->inner_scope_index);
    index_free(&code->location_index);
    free(code->ids);
    free(code);
}

uint32_t pprof_string(struct pprof_code *code, const char *text)
{
    size_t next_index = names_id_limit(&code->strings);
    name_id index = text ? names_add(&code->strings, text, strlen(text)) : NO_NAME;
    if (index == next_index) {
        char *valid = text_to_valid_utf8(text);
        wire_put_bytes(code->out, PROFILE_STRING, valid, strlen(valid));
        free(valid);
    }
    return index;
}

static uint32_t intern_name(struct pprof_code *code, name_id name)
{
    if (map_get(&code->name_strings, name) == NO_ID)
        map_put(&code->name_strings, name, pprof_string(code, profile_text(code->profile, name)));
    return map_get(&code->name_strings, name);
}

/* Finds or writes a module's mapping. Its flags tell pprof not to look for the binary. */
static uint32_t intern_mapping(struct pprof_code *code, name_id module)
{
    if (map_get(&code->mappings, module) != NO_ID)
        return map_get(&code->mappings, module);
    uint32_t id = (uint32_t)code->mappings.pairs.count + 1;
    map_put(&code->mappings, module, id);
    wire_put_nonzero(&code->message, MAPPING_ID, id);
    wire_put_nonzero(&code->message, MAPPING_FILE, intern_name(code, module));
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINED; flag++)
        wire_put_nonzero(&code->message, flag, true);
    wire_put_message(code->out, PROFILE_MAPPING, &code->message);
    return id;
}

/* Finds or writes a function. It gets no system name, or pprof would strip the parameters from its
 * name. `primary_id` is the id of the function for the procedure's own file, or 0 to write that
 * function. */
static uint32_t intern_function(struct pprof_code *code, uint32_t procedure, name_id file,
                                uint32_t primary_id)
{
    uint64_t key = map_key(procedure, file);
    if (map_get(&code->functions, key) != NO_ID)
        return map_get(&code->functions, key);
    const struct procedure *info = &code->profile->procedures.items[procedure];
    uint32_t id = (uint32_t)code->functions.pairs.count + 1;
    map_put(&code->functions, key, id);
    wire_put_nonzero(&code->message, FUNCTION_ID, id);
    wire_put_nonzero(&code->message, FUNCTION_NAME, intern_name(code, info->name));
    wire_put_nonzero(&code->message, FUNCTION_FILE, intern_name(code, file));
    wire_put_nonzero(&code->message, FUNCTION_LINE, primary_id ? 0 : info->place.line);
    wire_put_nonzero(&code->message, FUNCTION_VARIANT, primary_id ? 0 : info->variant);
    wire_put_nonzero(&code->message, FUNCTION_HINT,
                     primary_id ? 0 : POSITION_IN(stored_hints, info->activity_hint));
    wire_put_nonzero(&code->message, FUNCTION_ORIGINAL, primary_id);
    wire_put_nonzero(&code->message, FUNCTION_FLAGS, primary_id ? 0 : encode_procedure_flags(info));
    wire_put_message(code->out, PROFILE_FUNCTION, &code->message);
    return id;
}

/* In pprof, a line has no file of its own, but uses its function's. So a procedure with code from
 * another file needs a second function for that file. */
static uint32_t function_for_location(struct pprof_code *code, struct location location)
{
    name_id file = code->profile->procedures.items[location.procedure].place.file;
    uint32_t primary_id = intern_function(code, location.procedure, file, 0);
    return location.place.line
               ? intern_function(code, location.procedure, location.place.file, primary_id)
               : primary_id;
}

static void put_inner_scopes(struct pprof_code *code, uint32_t innermost_plus_one)
{
    id_list chain = {0};
    for (uint32_t at = innermost_plus_one; at; at = code->inner_scopes.items[at - 1].outer_plus_one)
        array_push(&chain, at - 1);
    while (chain.count) {
        struct inner_scope inner = code->inner_scopes.items[array_pop(&chain)];
        bool has_default_name =
            inner.name == profile_place_name(code->profile, inner.kind, inner.place);
        wire_put_nonzero(&code->inner, PART_KIND, POSITION_IN(stored_kinds, inner.kind));
        wire_put_nonzero(&code->inner, PART_NAME,
                         has_default_name ? 0 : intern_name(code, inner.name));
        wire_put_nonzero(&code->inner, PART_FILE, intern_name(code, inner.place.file));
        wire_put_nonzero(&code->inner, PART_LINE, inner.place.line);
        wire_put_message(&code->message, LOCATION_PART, &code->inner);
    }
    array_free(&chain);
}

/* Finds or writes the location of a place inside a scope, and returns its id. */
static uint32_t intern_location(struct pprof_code *code, uint32_t scope, struct place place)
{
    const struct scope *frame = &code->profile->tree.items[code->ids[scope].frame];
    struct location location = {frame->procedure, frame->kind, code->ids[scope].inner_plus_one,
                                place.line ? place : (struct place){0}, 0};
    size_t old_count = code->locations.count;
    uint32_t id = 1 + index_intern(&code->location_index, &code->locations, &location, key_end);
    if (id <= old_count)
        return id;
    uint32_t mapping =
        intern_mapping(code, code->profile->procedures.items[frame->procedure].module);
    uint32_t function = function_for_location(code, location);
    wire_put_nonzero(&code->message, LOCATION_ID, id);
    wire_put_nonzero(&code->message, LOCATION_MAPPING, mapping);
    wire_put_nonzero(&code->inner, LINE_FUNCTION, function);
    wire_put_nonzero(&code->inner, LINE_NUMBER, place.line);
    wire_put_message(&code->message, LOCATION_LINE, &code->inner);
    wire_put_nonzero(&code->message, LOCATION_KIND, POSITION_IN(stored_kinds, frame->kind));
    put_inner_scopes(code, location.inner_plus_one);
    wire_put_message(code->out, PROFILE_LOCATION, &code->message);
    return id;
}

void pprof_add_stack(struct pprof_code *code, uint32_t scope, wire_buffer *ids)
{
    const struct scope *scopes = code->profile->tree.items;
    struct scope_ids *entry = &code->ids[scope];
    if (!entry->frame)
        return;
    if (!entry->location)
        entry->location = intern_location(
            code, scope, entry->frame == scope ? (struct place){0} : scopes[scope].place);
    wire_add_varint(ids, entry->location);
    for (uint32_t frame = entry->frame; code->ids[scopes[frame].parent].frame;
         frame = code->ids[scopes[frame].parent].frame) {
        if (!code->ids[frame].call_location)
            code->ids[frame].call_location =
                intern_location(code, scopes[frame].parent, scopes[frame].place);
        wire_add_varint(ids, code->ids[frame].call_location);
    }
}

void pprof_add_main_mapping(struct pprof_code *code, const char *title)
{
    intern_mapping(code, names_add(code->profile->names, title, strlen(title)));
}
