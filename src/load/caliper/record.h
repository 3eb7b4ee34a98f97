/* Splits one line of a .cali file. Commas separate its fields. A field is a key and its values,
 * separated by "=", as in "__rec=ctx,ref=36=149,attr=132,data=1.26". */
#pragma once

#include "base/array.h"

enum record_key {
    KEY_KIND, /* __rec: "node", "ctx" (a measurement) or "globals" */
    KEY_ID,
    KEY_PARENT,
    KEY_REFS, /* the ids of the nodes that the record refers to */
    KEY_ATTRIBUTES,
    KEY_DATA, /* a value for each id in KEY_ATTRIBUTES */
    RECORD_KEY_COUNT
};

/* A zeroed record is ready for use. Its values point into the line. */
struct record {
    text_list values[RECORD_KEY_COUNT];
};

#define RECORD_START "__rec="

/* Splits the line in place and removes its escapes. Unknown keys are ignored. */
void record_split(struct record *record, char *line);
void record_free(struct record *record);

/* Returns the key's first value, or "" if it has none. */
static inline const char *record_first(const struct record *record, enum record_key key)
{
    return record->values[key].count ? record->values[key].items[0] : "";
}
