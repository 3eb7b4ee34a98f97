/* Reads an OTF2 trace's global definitions: its regions (functions), locations (threads and GPU
 * streams), communicators and counters. Ids are sparse, and may be used before they are defined. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/names.h"
#include "model/profile.h"

#include <otf2/otf2.h>

/* The definitions of one kind, and a map from each one's id to its index in `all`. */
#define DEFINITIONS(type)                                                                          \
    struct {                                                                                       \
        ARRAY(type) all;                                                                           \
        struct map positions;                                                                      \
    }

struct otf2_region {
    OTF2_StringRef name, file;
    uint32_t line;
    OTF2_RegionRole role;
    OTF2_Paradigm paradigm;
    uint32_t cpu_procedure, gpu_procedure; /* NO_PROCEDURE until first needed */
};

struct otf2_location {
    OTF2_LocationRef id;
    OTF2_StringRef name;
    OTF2_LocationGroupRef group;
    bool is_stream; /* a GPU stream */
    bool is_metric; /* it only records metric values, and runs no code */
    bool has_events;

    uint32_t process; /* its process's index in `location_groups` */
    int64_t rank;     /* its process's */
};

/* A process, or the GPU context of the process `creator`. */
struct otf2_location_group {
    OTF2_StringRef name;
    OTF2_SystemTreeNodeRef node;
    OTF2_LocationGroupRef creator;
    bool is_process;
    int64_t rank; /* in MPI_COMM_WORLD; other processes are numbered after the MPI ranks */
};

/* A communicator's members, as indexes into `world`. */
struct otf2_group {
    size_t first; /* in `members` */
    uint32_t size;
    bool uses_world_ranks; /* events give ranks in MPI_COMM_WORLD, not in this group */
    bool is_self;          /* MPI_COMM_SELF */
};

/* An integer metric whose value accumulates from the start of the measurement. */
struct otf2_counter {
    OTF2_StringRef name, description, unit;
};

/* A set of counters whose values one event gives together. */
struct otf2_metric_class {
    size_t first; /* in `members` */
    uint8_t size;
};

struct otf2_definitions {
    struct profile *profile;
    uint64_t ticks_per_second;

    struct names texts;
    struct map strings;         /* from a string's id to its name in `texts` */
    struct map node_names;      /* from a host's id to its name's string id */
    struct map parameter_names; /* from a parameter's id to its name's string id */
    struct map communicators;   /* from a communicator's id to its group's id */
    DEFINITIONS(struct otf2_region) regions;
    DEFINITIONS(struct otf2_location) locations;
    DEFINITIONS(struct otf2_location_group) location_groups;
    DEFINITIONS(struct otf2_group) groups;
    DEFINITIONS(struct otf2_counter) counters;
    DEFINITIONS(struct otf2_metric_class) classes; /* only those read at each Enter and Leave */
    ARRAY(uint64_t) members; /* the member lists of all groups and classes, concatenated */
    ARRAY(uint64_t) world;   /* by MPI rank: a location id, or once resolved, a process index */
};

/* The caller deletes the callbacks. Their user data must be a struct otf2_definitions. */
OTF2_GlobalDefReaderCallbacks *otf2_definition_callbacks(void);
/* Finds each location's process and rank, and sorts the locations by rank, with a rank's GPU
 * streams last. `locations.positions` is then empty. Call it after reading all definitions. */
void otf2_definitions_resolve(struct otf2_definitions *definitions);
void otf2_definitions_free(struct otf2_definitions *definitions);

/* Returns "" if the string is not defined. */
const char *otf2_string(const struct otf2_definitions *definitions, OTF2_StringRef id);

/* Returns the location's identity. A CPU thread's number continues from the profile's last thread
 * if the two have the same rank, so add the locations in their sorted order. */
struct thread otf2_location_thread(const struct otf2_definitions *definitions,
                                   const struct otf2_location *location);

/* Returns the communicator's group, or NULL if it is not defined. */
const struct otf2_group *otf2_communicator(const struct otf2_definitions *definitions,
                                           OTF2_CommRef id);
/* Returns the process that has `rank` in a communicator's group, or NO_ID. For MPI_COMM_SELF,
 * that is `calling_process`. */
uint32_t otf2_process_at_rank(const struct otf2_definitions *definitions,
                              const struct otf2_group *group, uint32_t rank,
                              uint32_t calling_process);
