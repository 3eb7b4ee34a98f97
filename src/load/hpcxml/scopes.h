/* Builds the profile's tree from the data section's events, in the order of the file. */
#pragma once

#include "base/array.h"
#include "load/hpcxml/costs.h"
#include "load/hpcxml/events.h"
#include "load/hpcxml/profile_db.h"

/* An element that is open. */
struct level {
    enum tag tag;
    enum kind kind;
    bool is_call_site; /* a call site, which becomes a scope only if it has no children */
    bool is_ignored;   /* the element and everything inside it are skipped */
    uint32_t id, trace_id;
    uint32_t slot;         /* its own scope, or else the scope that its children go under */
    uint32_t slots_before; /* the size of the tree before the element's children */
    struct place place;
    name_id code_file, module; /* what the statements in it inherit */
    struct costs_mark mark;
};

/* Caches the profile's procedure for the latest frame of each <Procedure> (a struct routine). Its
 * next frame nearly always has the same module and place, and so the same procedure. */
struct last_frame {
    name_id module, name;
    struct place place;
    uint32_t procedure;
};

/* Set the fields before `levels`, and leave the rest zero. */
struct scopes {
    struct profile *profile;
    const struct tables *tables;
    struct profile_db *profile_db;     /* profile.db, if it holds the values; else NULL */
    struct id_table *slot_by_trace_id; /* is filled as scopes close; NULL without a trace */
    uint32_t root_id;                  /* the root's id in the files of the threads' values */
    bool is_flat;
    bool keeps_ids; /* fill `ids`, which the readers of single threads need */

    ARRAY(struct level) levels; /* the first is the root */
    struct costs costs;
    ARRAY(struct last_frame) last_frames; /* by routine */
    struct map call_names;                /* from the name f to the name "call to f" */
    id_list ids;                          /* by slot: the scope's id in the XML, or NO_ID */
};

/* These follow the start and end tags; scopes_close also ends the root. They report errors in
 * profile->error, costs.overflowed or the error that profile_db_open was given. */
void scopes_open_root(struct scopes *scopes);
void scopes_open(struct scopes *scopes, const struct start_tag *start_tag);
void scopes_close(struct scopes *scopes);
void scopes_free(struct scopes *scopes);

static inline void scopes_add(struct scopes *scopes, struct value value)
{
    costs_add(&scopes->costs, array_last(&scopes->levels).mark,
              &scopes->tables->columns.list.items[value.column], value.amount);
}
