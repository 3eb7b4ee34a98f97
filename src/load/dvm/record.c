#include "load/dvm/record.h"

#include "base/scan.h"

#include <string.h>

static bool is_name_character(char c)
{
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Skips blanks and then the key. */
static bool scan_key(const char **at, const char *key)
{
    *at = skip_blanks(*at);
    return scan_literal(at, key);
}

/* Parses what follows "TIME=", which has the form: seconds [clock] LINE=[digits] FILE=name */
static bool parse_fields(const char *at, struct dvm_record *record)
{
    const double max_seconds = 1e15;
    double unused_clock;
    uint64_t line = 0;
    at = skip_blanks(at);
    if (!scan_real(&at, &record->seconds) || record->seconds < 0 || record->seconds > max_seconds ||
        !is_blank(*at))
        return false;
    at = skip_blanks(at);
    scan_real(&at, &unused_clock);
    if (!scan_key(&at, "LINE="))
        return false;
    scan_decimal(&at, &line);
    if (line > UINT32_MAX || !scan_key(&at, "FILE="))
        return false;
    record->line = (uint32_t)line;
    record->file = at;
    record->file_size = trimmed_size(at, strlen(at));
    return true;
}

enum dvm_line dvm_parse_record(const char *line, struct dvm_record *record)
{
    const char *at = line;
    scan_key(&at, "NAME=");
    record->event = scan_literal(&at, "call_")  ? DVM_CALL
                    : scan_literal(&at, "ret_") ? DVM_RETURN
                                                : DVM_POINT;
    record->name = at;
    while (is_name_character(*at))
        at++;
    record->name_size = (size_t)(at - record->name);
    if (!record->name_size || !is_blank(*at) || !scan_key(&at, "TIME="))
        return DVM_OTHER_LINE;
    if (parse_fields(at, record))
        return DVM_RECORD;
    /* Parameter lines repeat the program's printf formats, and so can resemble a record. So a line
     * counts as damaged only if it has a record's name and no "%". */
    bool is_record_name = record->event != DVM_POINT || starts_with(record->name, "Event_");
    return is_record_name && !strchr(at, '%') ? DVM_DAMAGED_RECORD : DVM_OTHER_LINE;
}

bool dvm_record_is(const struct dvm_record *record, enum dvm_event event, const char *name)
{
    return record->event == event && record->name_size == strlen(name) &&
           starts_with(record->name, name);
}

bool dvm_parse_index(const char *line, int64_t *index)
{
    const char *at = line;
    while ((at = strstr(at, "index=")) && at > line && is_name_character(at[-1]))
        at++;
    if (!at)
        return false;
    at += strlen("index=");
    bool negative = scan_literal(&at, "-");
    uint64_t value;
    if (!scan_decimal(&at, &value) || value > INT64_MAX)
        return false;
    *index = negative ? -(int64_t)value : (int64_t)value;
    return true;
}

const char *dvm_after_screen_prefix(const char *line)
{
    uint64_t number;
    bool has_prefix = scan_decimal(&line, &number) && scan_literal(&line, "(") &&
                      scan_decimal(&line, &number) && scan_literal(&line, "):");
    return has_prefix ? line : NULL;
}
