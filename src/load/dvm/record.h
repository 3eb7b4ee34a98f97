/* Parses the lines of a DVM call trace. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A point is an event without a duration, such as Event_dvm_exit. */
enum dvm_event { DVM_POINT, DVM_CALL, DVM_RETURN };

/* A line such as "call_binter_ TIME=0.00000095 LINE=27 FILE=heat.cdv". The strings point into the
 * line, and do not end with a NUL. */
struct dvm_record {
    enum dvm_event event;
    const char *name; /* without call_ or ret_ */
    size_t name_size;
    double seconds;   /* since the previous record */
    const char *file; /* with `line`, the place in the user's source */
    size_t file_size;
    uint32_t line;
};

enum dvm_line { DVM_OTHER_LINE, DVM_RECORD, DVM_DAMAGED_RECORD };

/* Returns what kind of line this is. `record` is complete only for DVM_RECORD. */
enum dvm_line dvm_parse_record(const char *line, struct dvm_record *record);
bool dvm_record_is(const struct dvm_record *record, enum dvm_event event, const char *name);

/* Reads N from a line that contains "index=N". Such lines list the parameters of a call. */
bool dvm_parse_index(const char *line, int64_t *index);

/* In a trace that was sent to the screen, each line starts with a prefix like "0(0):". Returns the
 * rest of the line, or NULL if it has no such prefix. */
const char *dvm_after_screen_prefix(const char *line);
