/* A search pattern. It matches a name either as a literal substring or as a PCRE2 regular
 * expression, so a pasted `f(int)` or `operator[]` works. Case is ignored unless the pattern
 * contains \Q, or a capital letter that is not an escape such as \S. */
#pragma once

#include "base/error.h"

/* What a pattern is compared with. The prefixes "module:" and "file:" select the last two. */
enum field { FIELD_NAME, FIELD_MODULE, FIELD_FILE };

struct pattern {
    char *text;       /* as typed */
    const char *body; /* without the field's prefix */
    enum field field;
    bool caseless;
    bool is_address; /* the text is a hexadecimal number, such as 0x4011d6 */
    uint64_t address;

    struct error syntax_error; /* set if the regex is invalid; only literal matches work then */
    struct error limit_error; /* set if the regex hit its match limit; literal matches still work */

    struct pcre2_real_code_8 *code;
    struct pcre2_real_match_data_8 *match;
    struct pcre2_real_match_context_8 *limits;
};

struct extent {
    size_t start, end; /* in bytes */
};

struct pattern *pattern_new(const char *text);
void pattern_free(struct pattern *pattern);

/* Whether the pattern matches. If so, and `found` is not NULL, stores the position of the match
 * there. */
bool pattern_find(struct pattern *pattern, const char *subject, struct extent *found);

/* A new pattern text that matches exactly this name. */
char *pattern_for_name(const char *name);
