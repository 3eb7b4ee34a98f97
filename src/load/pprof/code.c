#include "load/pprof/code.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/protobuf.h"
#include "load/pprof/drop.h"
#include "load/pprof/fields.h"
#include "model/code.h"
#include "model/profile.h"
#include "symbols/demangle.h"

#include <inttypes.h>
#include <stdlib.h>

struct function {
    struct procedure procedure; /* without its module */
    uint64_t original_id;       /* FUNCTION_ORIGINAL, or 0 */
    bool is_dropped;
};

/* Caches the result of demangling a name and matching it against drop_frames. */
struct naming {
    name_id name;
    bool is_cached, is_dropped;
};

struct reader {
    struct code *code;
    struct proto *proto;
    struct drop_rule *drop_rule;
    ARRAY(struct function) functions;
    ARRAY(struct naming) namings; /* by the name in the file */
    struct map function_positions, modules;
    ARRAY(struct bytes) lines;
};

static uint32_t line_number(uint64_t stored)
{
    return stored <= INT32_MAX ? (uint32_t)stored : 0;
}

static struct naming resolve_name(struct reader *reader, name_id raw_name)
{
    array_extend(&reader->namings, (size_t)raw_name + 1);
    struct naming *naming = &reader->namings.items[raw_name];
    if (!naming->is_cached && raw_name) {
        char *name = demangle(profile_text(reader->proto->profile, raw_name));
        *naming = (struct naming){profile_intern(reader->proto->profile, name), true,
                                  reader->drop_rule && drop_rule_matches(reader->drop_rule, name)};
        free(name);
    }
    return *naming;
}

static void read_function(struct reader *reader, struct bytes message)
{
    struct proto *proto = reader->proto;
    name_id raw_name = proto_name_in(proto, message, FUNCTION_NAME);
    struct naming naming = resolve_name(
        reader, raw_name ? raw_name : proto_name_in(proto, message, FUNCTION_SYSTEM_NAME));
    uint64_t hint = proto_number(proto, message, FUNCTION_HINT);
    struct function function = {
        {naming.name,
         .place = {proto_name_in(proto, message, FUNCTION_FILE),
                   line_number(proto_number(proto, message, FUNCTION_LINE))},
         .variant = proto_number(proto, message, FUNCTION_VARIANT),
         .activity_hint = DECODE_ENUM(stored_hints, hint)},
        proto_number(proto, message, FUNCTION_ORIGINAL),
        naming.is_dropped};
    decode_procedure_flags(&function.procedure, proto_number(proto, message, FUNCTION_FLAGS));
    map_put(&reader->function_positions, proto_number(proto, message, FUNCTION_ID),
            (uint32_t)reader->functions.count);
    array_push(&reader->functions, function);
}

/* Returns a function without a name if the id is undefined. That is an error unless the id is 0. */
static struct function find_function(struct reader *reader, uint64_t id)
{
    uint32_t position = map_get(&reader->function_positions, id);
    if (position != NO_ID)
        return reader->functions.items[position];
    if (id)
        proto_fail(reader->proto, "function %" PRIu64 " is used, but not defined", id);
    return (struct function){0};
}

static name_id module_placeholder(struct profile *profile, name_id module)
{
    enum { MAX_NAME_LENGTH = 255 };
    const char *base = path_basename(profile_text(profile, module));
    return !*base ? profile_intern(profile, "<unknown>")
                  : profile_intern_printf(profile, *base == '[' ? "%.*s" : "[%.*s]",
                                          MAX_NAME_LENGTH, base);
}

/* Adds the frame of a Line message below the location's frames so far, unless it is dropped. */
static void add_frame(struct reader *reader, struct code_location *location, struct bytes line,
                      name_id module, enum kind kind)
{
    struct profile *profile = reader->proto->profile;
    struct function function =
        find_function(reader, proto_number(reader->proto, line, LINE_FUNCTION));
    bool is_first = location->end == location->first;
    location->starts_dropped |= function.is_dropped && is_first;
    location->has_dropped |= function.is_dropped;
    if (location->has_dropped && !location->starts_dropped)
        return;

    struct procedure procedure =
        (function.original_id ? find_function(reader, function.original_id) : function).procedure;
    /* In a file that proftree wrote, a frame that had no name has a variant, and stays nameless. */
    if (!procedure.name && !procedure.variant)
        procedure.name = module_placeholder(profile, module);
    procedure.module = module;
    array_push(&reader->code->steps, (struct scope){0, is_first ? kind : KIND_INLINED,
                                                    profile_intern_procedure(profile, procedure),
                                                    .place = location->place});
    location->end++;
    uint32_t number = line_number(proto_number(reader->proto, line, LINE_NUMBER));
    location->place = (struct place){number ? function.procedure.place.file : NO_NAME, number};
}

static void add_loop_or_line(struct reader *reader, struct code_location *location,
                             struct bytes message)
{
    struct proto *proto = reader->proto;
    uint64_t kind = proto_number(proto, message, PART_KIND);
    struct scope scope = {0, DECODE_ENUM(stored_kinds, kind),
                          .name = proto_name_in(proto, message, PART_NAME),
                          .place = {proto_name_in(proto, message, PART_FILE),
                                    line_number(proto_number(proto, message, PART_LINE))}};
    if (kind_is_frame(scope.kind) || kind_is_group(scope.kind))
        return;
    array_push(&reader->code->steps, scope);
    location->end++;
}

static void read_location(struct reader *reader, struct bytes message)
{
    struct proto *proto = reader->proto;
    struct code *code = reader->code;
    struct wire_field field;
    reader->lines.count = 0;
    for (struct bytes rest = message; proto_next_numbered(proto, &rest, LOCATION_LINE, &field);)
        array_push(&reader->lines, field.bytes);
    /* A location without symbols has no Line message, but still needs a frame. */
    if (!reader->lines.count)
        array_push(&reader->lines, (struct bytes){0});

    name_id module = map_get(&reader->modules, proto_number(proto, message, LOCATION_MAPPING));
    uint64_t stored_kind = proto_number(proto, message, LOCATION_KIND);
    enum kind kind = DECODE_ENUM(stored_kinds, stored_kind);
    struct code_location location = {.first = (uint32_t)code->steps.count,
                                     .end = (uint32_t)code->steps.count};
    while (reader->lines.count && profile_has_room(proto->profile, code->steps.count))
        add_frame(reader, &location, array_pop(&reader->lines), module == NO_ID ? NO_NAME : module,
                  kind_is_frame(kind) ? kind : KIND_PROCEDURE);
    for (struct bytes rest = message; proto_next_numbered(proto, &rest, LOCATION_PART, &field);)
        add_loop_or_line(reader, &location, field.bytes);
    map_put(&code->positions, proto_number(proto, message, LOCATION_ID),
            (uint32_t)code->locations.count);
    array_push(&code->locations, location);
}

bool code_read(struct code *code, struct proto *proto)
{
    struct reader reader = {code, proto, .drop_rule = drop_rule_read(proto)};
    struct wire_field field;
    for (struct bytes rest = proto->all; proto_next(proto, &rest, &field);)
        if (field.number == PROFILE_FUNCTION)
            read_function(&reader, field.bytes);
        else if (field.number == PROFILE_MAPPING)
            map_put(&reader.modules, proto_number(proto, field.bytes, MAPPING_ID),
                    proto_name_in(proto, field.bytes, MAPPING_FILE));
    for (struct bytes rest = proto->all;
         proto_next_numbered(proto, &rest, PROFILE_LOCATION, &field);)
        read_location(&reader, field.bytes);
    drop_rule_free(reader.drop_rule);
    array_free(&reader.functions);
    array_free(&reader.namings);
    array_free(&reader.lines);
    map_free(&reader.function_positions);
    map_free(&reader.modules);
    return !failed(proto->input->error);
}

void code_free(struct code *code)
{
    array_free(&code->steps);
    array_free(&code->locations);
    map_free(&code->positions);
}
