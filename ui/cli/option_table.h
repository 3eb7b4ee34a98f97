/* Every option, in one table: parsing, --help and the commands that proftree writes all read it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each comment gives the type of the field in struct options that holds the value. */
enum option_kind {
    OPTION_FLAG,   /* bool */
    OPTION_TEXT,   /* const char *; NULL if not given, and "" if its value was left out */
    OPTION_TEXTS,  /* text_list */
    OPTION_NUMBER, /* uint32_t; if not given, 0, or NO_ID where 0 is a valid value */
    OPTION_CHOICE, /* an enum */
};

struct option_spec {
    const char *name;
    const char *value;   /* the value's name in --help, in brackets if it is optional; or NULL */
    const char *text;    /* the description in --help */
    const char *heading; /* in --help, above the first option of a group */

    size_t offset;                      /* the offset of the value in struct options */
    const char *const *choices;         /* a choice's names, for the values from `min` to `max` */
    bool (*is_valid)(const char *text); /* or NULL; `text` is NULL if the value was left out */
    enum option_kind kind;
    uint32_t min, max; /* the valid values of a number or a choice, both included */
    /* Whether the option appears in the commands that options_as_arguments generates. */
    enum { WRITTEN_IF_SET, WRITTEN_ALWAYS, WRITTEN_NEVER } written;
};

/* Returns the option at this position in the table, or NULL past the end. */
const struct option_spec *option_spec(size_t position);
