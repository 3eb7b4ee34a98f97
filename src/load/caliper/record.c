#include "load/caliper/record.h"

#include <string.h>

/* Unescapes the word at *at in place, ends it with a NUL and moves past it. Returns the separator
 * after the word, or NUL at the end of the line. */
static char cut_word(char **at)
{
    char *from = *at + strcspn(*at, ",=\\");
    char *to = from;
    for (; *from && *from != ',' && *from != '='; from++) {
        bool is_escaped = *from == '\\' && from[1];
        from += is_escaped;
        *to++ = (char)(is_escaped && *from == 'n' ? '\n' : *from);
    }
    char separator = *from;
    *to = '\0';
    *at = from + (separator != '\0');
    return separator;
}

static text_list *find_values(struct record *record, const char *key)
{
    static const char *const keys[RECORD_KEY_COUNT] = {"__rec", "id",   "parent",
                                                       "ref",   "attr", "data"};
    for (size_t i = 0; i < RECORD_KEY_COUNT; i++)
        if (strcmp(keys[i], key) == 0)
            return &record->values[i];
    return NULL;
}

void record_split(struct record *record, char *line)
{
    for (size_t key = 0; key < RECORD_KEY_COUNT; key++)
        record->values[key].count = 0;
    for (char separator = ','; separator;) {
        const char *key = line;
        separator = cut_word(&line);
        text_list *values = find_values(record, key);
        while (separator == '=') {
            const char *value = line;
            separator = cut_word(&line);
            if (values)
                array_push(values, value);
        }
    }
}

void record_free(struct record *record)
{
    for (size_t key = 0; key < RECORD_KEY_COUNT; key++)
        array_free(&record->values[key]);
}
