/* Parses the lines of a DVM call trace. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum dvm_event { DVM_POINT, DVM_CALL, DVM_RETURN };

/* Its strings point into the line. */
struct dvm_record {
    enum dvm_event event;
    const char *name; /* without call_ or ret_ */
    size_t name_size;
    double seconds; /* since the previous record */
    const char *file;
    size_t file_size;
    uint32_t line;
};

enum dvm_line { DVM_OTHER_LINE, DVM_RECORD, DVM_DAMAGED_RECORD };

enum dvm_line dvm_parse_record(const char *line, struct dvm_record *record);
bool dvm_record_is(const struct dvm_record *record, enum dvm_event event, const char *name);

/* Reads N from a parameter line that contains "index=N". */
bool dvm_parse_index(const char *line, int64_t *index);

/* What follows the "N(M): " of a trace that was sent to the screen, or NULL. */
const char *dvm_after_screen_prefix(const char *line);
