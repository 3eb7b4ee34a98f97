/* One line of a stream: fields parted by commas, each a key and its values parted by "=". */
#pragma once

#include "base/array.h"

enum record_key { KEY_KIND, KEY_ID, KEY_PARENT, KEY_REFS, KEY_ATTRIBUTES, KEY_DATA, RECORD_KEYS };

/* A zeroed one is ready. Its values point into the line. */
struct record {
    text_list values[RECORD_KEYS];
};

#define RECORD_START "__rec="

/* Cuts the line up and removes its escapes. Unknown keys are passed over. */
void record_split(struct record *record, char *line);
void record_free(struct record *record);

/* "" if there is none. */
static inline const char *record_first(const struct record *record, enum record_key key)
{
    return record->values[key].count ? record->values[key].items[0] : "";
}
