#include "load/otf2/definitions.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/scan.h"
#include "model/threads/thread.h"

#include <string.h>

#define add_definition(definitions, id, ...)                                                       \
    (map_put(&(definitions)->positions, id, (uint32_t)(definitions)->all.count),                   \
     array_push(&(definitions)->all, __VA_ARGS__))

static OTF2_CallbackCode on_clock(void *state, uint64_t resolution, uint64_t offset,
                                  uint64_t length, uint64_t date)
{
    (void)offset, (void)length, (void)date;
    struct otf2_definitions *definitions = state;
    definitions->ticks_per_second = resolution;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *state, OTF2_StringRef id, const char *text)
{
    struct otf2_definitions *definitions = state;
    map_put(&definitions->strings, id,
            names_add(&definitions->texts, text, strnlen(text, LIMIT_NAME_BYTES)));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *state, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef mangled, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t line,
                                   uint32_t last_line)
{
    (void)mangled, (void)description, (void)flags, (void)last_line;
    struct otf2_definitions *definitions = state;
    add_definition(&definitions->regions, id,
                   (struct otf2_region){name, file, line, role, .paradigm = paradigm});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location(void *state, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef group)
{
    struct otf2_definitions *definitions = state;
    if (map_get(&definitions->locations.positions, id) == NO_ID)
        add_definition(
            &definitions->locations, id,
            (struct otf2_location){id, name, group, type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM,
                                   type == OTF2_LOCATION_TYPE_METRIC, .has_events = events > 0});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location_group(void *state, OTF2_LocationGroupRef id,
                                           OTF2_StringRef name, OTF2_LocationGroupType type,
                                           OTF2_SystemTreeNodeRef node,
                                           OTF2_LocationGroupRef creator)
{
    struct otf2_definitions *definitions = state;
    add_definition(&definitions->location_groups, id,
                   (struct otf2_location_group){name, node, creator,
                                                type == OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                UNKNOWN_NUMBER});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_node(void *state, OTF2_SystemTreeNodeRef id, OTF2_StringRef name,
                                 OTF2_StringRef class, OTF2_SystemTreeNodeRef parent)
{
    (void)class, (void)parent;
    struct otf2_definitions *definitions = state;
    map_put(&definitions->node_names, id, name);
    return OTF2_CALLBACK_SUCCESS;
}

/* EZTrace uses one id for both the list of all MPI locations and a communicator's group, so that
 * list is stored separately, in `world`. */
static OTF2_CallbackCode on_group(void *state, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t size, const uint64_t *members)
{
    (void)name;
    struct otf2_definitions *definitions = state;
    if (paradigm != OTF2_PARADIGM_MPI)
        return OTF2_CALLBACK_SUCCESS;
    if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
        definitions->world.count = 0;
        for (uint32_t at = 0; at < size; at++)
            array_push(&definitions->world, members[at]);
    } else if (type == OTF2_GROUP_TYPE_COMM_GROUP || type == OTF2_GROUP_TYPE_COMM_SELF) {
        add_definition(&definitions->groups, id,
                       (struct otf2_group){definitions->members.count, size,
                                           flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS,
                                           type == OTF2_GROUP_TYPE_COMM_SELF});
        for (uint32_t at = 0; at < size; at++)
            array_push(&definitions->members, members[at]);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_communicator(void *state, OTF2_CommRef id, OTF2_StringRef name,
                                         OTF2_GroupRef group, OTF2_CommRef parent,
                                         OTF2_CommFlag flags)
{
    (void)name, (void)parent, (void)flags;
    struct otf2_definitions *definitions = state;
    map_put(&definitions->communicators, id, group);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_member(void *state, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                          OTF2_StringRef description, OTF2_MetricType source,
                                          OTF2_MetricMode mode, OTF2_Type type, OTF2_Base base,
                                          int64_t exponent, OTF2_StringRef unit)
{
    (void)source, (void)base;
    struct otf2_definitions *definitions = state;
    bool is_unscaled_integer = type != OTF2_TYPE_DOUBLE && !exponent;
    if (mode == OTF2_METRIC_ACCUMULATED_START && is_unscaled_integer)
        add_definition(&definitions->counters, id, (struct otf2_counter){name, description, unit});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric_class(void *state, OTF2_MetricRef id, uint8_t size,
                                         const OTF2_MetricMemberRef *members,
                                         OTF2_MetricOccurrence occurrence,
                                         OTF2_RecorderKind recorder)
{
    (void)recorder;
    struct otf2_definitions *definitions = state;
    if (occurrence != OTF2_METRIC_SYNCHRONOUS_STRICT)
        return OTF2_CALLBACK_SUCCESS;
    add_definition(&definitions->classes, id,
                   (struct otf2_metric_class){definitions->members.count, size});
    for (uint8_t at = 0; at < size; at++)
        array_push(&definitions->members, members[at]);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_parameter(void *state, OTF2_ParameterRef id, OTF2_StringRef name,
                                      OTF2_ParameterType type)
{
    (void)type;
    struct otf2_definitions *definitions = state;
    map_put(&definitions->parameter_names, id, name);
    return OTF2_CALLBACK_SUCCESS;
}

OTF2_GlobalDefReaderCallbacks *otf2_definition_callbacks(void)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    if (!callbacks)
        out_of_memory();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(callbacks, on_location_group);
    OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback(callbacks, on_node);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_communicator);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(callbacks, on_metric_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(callbacks, on_metric_class);
    OTF2_GlobalDefReaderCallbacks_SetParameterCallback(callbacks, on_parameter);
    return callbacks;
}

/* Returns the index in `location_groups` of the group's process. A GPU's group belongs to the
 * process that created it, if that is defined. An undefined group is added as a process without a
 * name. */
static uint32_t process_of_group(struct otf2_definitions *definitions, OTF2_LocationGroupRef id)
{
    const struct map *positions = &definitions->location_groups.positions;
    if (map_get(positions, id) == NO_ID)
        add_definition(&definitions->location_groups, id,
                       (struct otf2_location_group){OTF2_UNDEFINED_STRING,
                                                    OTF2_UNDEFINED_SYSTEM_TREE_NODE,
                                                    .is_process = true, .rank = UNKNOWN_NUMBER});
    uint32_t index = map_get(positions, id);
    const struct otf2_location_group *group = &definitions->location_groups.all.items[index];
    uint32_t creator = map_get(positions, group->creator);
    return group->is_process || creator == NO_ID ? index : creator;
}

/* An MPI process gets its rank in MPI_COMM_WORLD. Other processes get the following numbers, in the
 * order of their definitions. This also turns the location ids in `world` into process indexes. */
static void number_processes(struct otf2_definitions *definitions)
{
    struct otf2_location_group *groups = definitions->location_groups.all.items;
    int64_t rank = 0;
    array_each (member, &definitions->world) {
        uint32_t location = map_get(&definitions->locations.positions, *member);
        *member = location == NO_ID ? NO_ID : definitions->locations.all.items[location].process;
        if (*member != NO_ID)
            groups[*member].rank = rank;
        rank++;
    }
    array_each (group, &definitions->location_groups.all)
        if (group->is_process && group->rank == UNKNOWN_NUMBER)
            group->rank = rank++;
}

static int compare_locations(const void *left, const void *right)
{
    const struct otf2_location *a = left;
    const struct otf2_location *b = right;
    return a->rank != b->rank             ? COMPARE((uint64_t)a->rank, (uint64_t)b->rank)
           : a->is_stream != b->is_stream ? COMPARE(a->is_stream, b->is_stream)
                                          : COMPARE(a->id, b->id);
}

void otf2_definitions_resolve(struct otf2_definitions *definitions)
{
    array_each (location, &definitions->locations.all)
        location->process = process_of_group(definitions, location->group);
    number_processes(definitions);
    array_each (location, &definitions->locations.all)
        location->rank = definitions->location_groups.all.items[location->process].rank;
    map_free(&definitions->locations.positions);
    array_sort(&definitions->locations.all, compare_locations);
}

#define free_definitions(definitions)                                                              \
    (array_free(&(definitions)->all), map_free(&(definitions)->positions))

void otf2_definitions_free(struct otf2_definitions *definitions)
{
    names_free(&definitions->texts);
    map_free(&definitions->strings);
    map_free(&definitions->node_names);
    map_free(&definitions->parameter_names);
    map_free(&definitions->communicators);
    free_definitions(&definitions->regions);
    free_definitions(&definitions->locations);
    free_definitions(&definitions->location_groups);
    free_definitions(&definitions->groups);
    free_definitions(&definitions->counters);
    free_definitions(&definitions->classes);
    array_free(&definitions->members);
    array_free(&definitions->world);
}

const char *otf2_string(const struct otf2_definitions *definitions, OTF2_StringRef id)
{
    name_id text = map_get(&definitions->strings, id);
    return names_text(&definitions->texts, text == NO_ID ? NO_NAME : text);
}

/* Score-P names a stream after its device and its number, as in "HIP[1:0]". */
static void parse_stream_name(struct thread *stream, const char *name)
{
    const char *at = strchrnul(name, '[');
    uint64_t device;
    uint64_t number;
    if (scan_literal(&at, "[") && scan_decimal(&at, &device) && scan_literal(&at, ":") &&
        scan_decimal(&at, &number)) {
        stream->process = (uint32_t)device;
        stream->number = (uint32_t)number;
    }
}

struct thread otf2_location_thread(const struct otf2_definitions *definitions,
                                   const struct otf2_location *location)
{
    const struct profile *profile = definitions->profile;
    const struct otf2_location_group *process =
        &definitions->location_groups.all.items[location->process];
    const char *node = otf2_string(definitions, map_get(&definitions->node_names, process->node));
    const char *process_name = otf2_string(definitions, process->name);
    const char *name = otf2_string(definitions, location->name);
    struct thread thread = thread_unknown();
    scan_literal(&node, "node ");
    thread.node = *node ? node : NULL;
    thread.rank = location->rank;
    thread.number = 0;
    if (profile->thread_identities.count &&
        array_last(&profile->thread_identities).rank == thread.rank)
        thread.number = array_last(&profile->thread_identities).number + 1;
    if (location->is_stream) {
        thread.kind = THREAD_GPU_STREAM;
        parse_stream_name(&thread, name);
    }
    if (*process_name && *name)
        thread.label = profile_sprintf(profile, "%s %s", process_name, name);
    return thread;
}

const struct otf2_group *otf2_communicator(const struct otf2_definitions *definitions,
                                           OTF2_CommRef id)
{
    uint32_t group =
        map_get(&definitions->groups.positions, map_get(&definitions->communicators, id));
    return group == NO_ID ? NULL : &definitions->groups.all.items[group];
}

uint32_t otf2_process_at_rank(const struct otf2_definitions *definitions,
                              const struct otf2_group *group, uint32_t rank,
                              uint32_t calling_process)
{
    if (!group || group->is_self)
        return group ? calling_process : NO_ID;
    uint64_t position = group->uses_world_ranks ? rank
                        : rank < group->size    ? definitions->members.items[group->first + rank]
                                                : UINT64_MAX;
    return position < definitions->world.count ? (uint32_t)definitions->world.items[position]
                                               : NO_ID;
}
