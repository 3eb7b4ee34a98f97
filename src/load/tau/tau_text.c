#include "load/tau/tau_text.h"

#include "base/array.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/tau/tau_facts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    struct tau_text *file;
    struct input *input;
};

/* Parses the heading of a section, such as "3 templated_functions" or "0 aggregates". */
static bool scan_heading(const char **line, const char *word, uint64_t *count)
{
    const char *at = skip_blanks(*line);
    if (!scan_decimal(&at, count) || !is_blank(*at))
        return false;
    at = skip_blanks(at);
    if (!scan_literal(&at, word))
        return false;
    *line = at;
    return true;
}

bool tau_is_text_heading(const char *line)
{
    uint64_t count;
    return scan_heading(&line, "templated_functions", &count);
}

static bool scan_node(const char **at, uint64_t *node)
{
    *node = UNSET_NODE;
    return scan_literal(at, "-1") || scan_decimal(at, node);
}

bool tau_scan_file_name(const char *name, const char *prefix, struct tau_thread *thread)
{
    return scan_literal(&name, prefix) && scan_literal(&name, ".") &&
           scan_node(&name, &thread->node) && scan_literal(&name, ".") &&
           scan_decimal(&name, &thread->context) && scan_literal(&name, ".") &&
           scan_decimal(&name, &thread->thread) && (!*name || strcmp(name, ".gz") == 0);
}

static char *next_line(struct reader *reader)
{
    char *line;
    do
        line = input_read_line(reader->input, NULL);
    while (line && !*skip_blanks(line));
    return line;
}

/* Appends a text and the character `end` to the file's `texts`, and returns its offset. */
static size_t append_text(struct reader *reader, const char *text, size_t size, char end)
{
    struct tau_text *file = reader->file;
    size_t start = file->texts.count;
    array_reserve(&file->texts, start + size + 1);
    memcpy(file->texts.items + start, text, size);
    file->texts.items[start + size] = end;
    file->texts.count += size + 1;
    return start;
}

static size_t append_string(struct reader *reader, const char *text)
{
    return append_text(reader, text, strlen(text), '\0');
}

static bool fail_to_read(struct reader *reader, const char *line, const char *what)
{
    if (has_colour_codes(line))
        return input_fail(reader->input, COLOUR_CODES_MESSAGE);
    return reader->input->line_lacks_newline ? input_fail(reader->input, "truncated in %s", what)
                                             : input_fail(reader->input, "expected %s", what);
}

/* Decodes XML's escapes in place. The XML parser is not used, since one stray byte would stop
 * it. */
static void unescape(char *text)
{
    static const struct {
        const char *escape, *meaning;
    } escapes[] = {{"&amp;", "&"},  {"&lt;", "<"},   {"&gt;", ">"},     {"&quot;", "\""},
                   {"&apos;", "'"}, {"&#xa;", "\n"}, {"<![CDATA[", ""}, {"]]>", ""}};
    text += strcspn(text, "&<]");
    const char *from = text;
    while (*from) {
        size_t i = strchr("&<]", *from) ? 0 : COUNT_OF(escapes);
        while (i < COUNT_OF(escapes) && !scan_literal(&from, escapes[i].escape))
            i++;
        if (i == COUNT_OF(escapes))
            *text++ = *from++;
        else if (*escapes[i].meaning)
            *text++ = *escapes[i].meaning;
    }
    *text = '\0';
}

/* Returns the text of the line's next element with these tags, and terminates it in place. */
static char *extract_element(char **at, const char *open, const char *close)
{
    char *text = strstr(*at, open);
    char *end = text ? strstr(text, close) : NULL;
    if (!end)
        return NULL;
    *end = '\0';
    *at = end + strlen(close);
    text += strlen(open);
    unescape(text);
    return text;
}

static void read_metadata(struct reader *reader, char *line)
{
    for (const char *name, *value; (name = extract_element(&line, "<name>", "</name>")) &&
                                   (value = extract_element(&line, "<value>", "</value>"));) {
        struct tau_text_attribute attribute = {.name = append_string(reader, name)};
        attribute.value = append_string(reader, value);
        array_push(&reader->file->attributes, attribute);
    }
}

static size_t parse_metric_name(struct reader *reader, const char *rest)
{
    const char *name = rest;
    if (scan_literal(&name, "_MULTI_") && *skip_blanks(name))
        return append_text(reader, name, trimmed_size(name, strlen(name)), '\0');
    return append_string(reader, strstr(rest, "hw_counters") ? "Hardware Counter" : "Time");
}

static bool read_header(struct reader *reader, uint64_t *count)
{
    const char *heading;
    do
        heading = next_line(reader);
    while (heading && !scan_heading(&heading, "templated_functions", count));
    if (heading)
        reader->file->metric = parse_metric_name(reader, heading);
    char *columns = heading ? next_line(reader) : NULL;
    if (!columns)
        return input_fail(reader->input, "truncated in the header");
    if (*skip_blanks(columns) != '#')
        return fail_to_read(reader, columns, "the line \"# Name Calls Subrs Excl Incl\"");
    read_metadata(reader, columns);
    reader->file->header_line = reader->input->line;
    reader->file->has_header = true;
    return true;
}

/* Finds the quoted name that starts the line, and returns the text after it, or NULL if there is no
 * name. Quotes in a name are not escaped, so the name runs to the last quote. */
static const char *scan_name(const char *line, const char **name, size_t *size)
{
    const char *open = skip_blanks(line);
    const char *close = strrchr(line, '"');
    if (*open != '"' || close == open)
        return NULL;
    *name = open + 1;
    *size = (size_t)(close - *name);
    return close + 1;
}

/* Ends the line before its last GROUP="..." and returns that value. Returns "" if the line has no
 * groups, and NULL if their closing quote is missing. */
static const char *extract_groups(char *line)
{
    static const char marker[] = " GROUP=\"";
    size_t size = strlen(line);
    char *last = NULL;
    for (const char *equals; !last && (equals = memrchr(line, '=', size));) {
        size = (size_t)(equals - line);
        size_t before = strlen(" GROUP");
        if (size >= before && starts_with(line + size - before, marker))
            last = line + size - before;
    }
    if (!last)
        return "";
    *last = '\0';
    char *groups = last + strlen(marker);
    char *close = strchr(groups, '"');
    if (close)
        *close = '\0';
    return close ? groups : NULL;
}

static bool read_entry(struct reader *reader, char *line)
{
    const char *groups = extract_groups(line);
    const char *name;
    size_t size;
    const char *at = scan_name(line, &name, &size);
    struct tau_text_entry entry = {.line = reader->input->line};
    double calls_made;
    /* A last line with neither groups nor a newline may have lost digits of its last number. */
    bool may_be_cut = groups && !*groups && reader->input->line_lacks_newline;
    if (!groups || !at || !tau_scan_value(&at, &entry.calls) || !tau_scan_value(&at, &calls_made) ||
        !tau_scan_value(&at, &entry.exclusive) || !tau_scan_value(&at, &entry.inclusive) ||
        may_be_cut)
        return fail_to_read(reader, line,
                            "an entry: a quoted name, four finite numbers and the groups");
    entry.text = append_text(reader, name, size, '\n');
    entry.name_size = size;
    append_string(reader, groups);
    array_push(&reader->file->entries, entry);
    return true;
}

static bool read_user_event(struct reader *reader, char *line)
{
    const char *name;
    size_t size;
    const char *at = scan_name(line, &name, &size);
    struct tau_text_event event = {0};
    if (!at || !tau_scan_user_event(&at, &event.numbers))
        return fail_to_read(reader, line, "a user event: a quoted name and five numbers");
    event.name = append_text(reader, name, trimmed_size(name, size), '\0');
    array_push(&reader->file->events, event);
    return true;
}

static bool read_list(struct reader *reader, uint64_t count, const char *what,
                      bool (*read_item)(struct reader *reader, char *line))
{
    for (uint64_t done = 0; done < count;) {
        char *line = next_line(reader);
        /* A line that starts with a digit is the heading of the next section. */
        if (!line || is_digit(*line))
            return input_fail(reader->input, "truncated after %" PRIu64 " of %" PRIu64 " %s", done,
                              count, what);
        if (*line == '#')
            continue;
        if (!read_item(reader, line))
            return false;
        done++;
    }
    return true;
}

/* Reads the user events. Unknown lines are ignored, since a job script that prints the profile may
 * print other text after it. */
static bool read_after_entries(struct reader *reader)
{
    struct input *input = reader->input;
    bool is_complete = false;
    for (const char *line; (line = next_line(reader));) {
        uint64_t count;
        if (scan_heading(&line, "aggregates", &count))
            is_complete = true;
        else if (scan_heading(&line, "userevents", &count))
            is_complete = read_list(reader, count, "user events", read_user_event);
        else if (tau_is_text_heading(line))
            return input_fail(input,
                              "a second profile starts here; give each as a file of its own");
        else if (*skip_blanks(line) == '"')
            return input_fail(input, "more entries than the file announced");
        else if (input->line_lacks_newline && is_digit(*line))
            return input_fail(input, "truncated after the timers");
    }
    reader->file->is_truncated = !is_complete;
    return true;
}

void tau_text_parse(struct tau_text *file, struct input *input)
{
    file->has_header = file->is_truncated = false;
    file->texts.count = file->attributes.count = file->entries.count = file->events.count = 0;
    struct reader reader = {file, input};
    uint64_t count = 0;
    if (read_header(&reader, &count) && read_list(&reader, count, "entries", read_entry))
        read_after_entries(&reader);
}

void tau_text_free(struct tau_text *file)
{
    array_free(&file->texts);
    array_free(&file->attributes);
    array_free(&file->entries);
    array_free(&file->events);
}
