/* What users search with: a PCRE2 expression that also finds its own text, so that a pasted
 * `f(int)` or `operator[]` works. Case is ignored unless it has a capital or quotes with \Q. */
#pragma once

#include "base/error.h"

enum field { FIELD_NAME, FIELD_MODULE, FIELD_FILE };

struct pattern {
    char *text;       /* as typed */
    const char *body; /* without the field's prefix */
    enum field field;
    bool caseless;
    bool is_address;
    uint64_t address;

    struct error broken;  /* set if it is no valid expression; it then finds only its own text */
    struct error runaway; /* set if matching some name took too long; nothing matches after that */

    struct pcre2_real_code_8 *code;
    struct pcre2_real_match_data_8 *match;
    struct pcre2_real_match_context_8 *limits;
};

struct extent {
    size_t start, end; /* in bytes */
};

struct pattern *pattern_new(const char *text);
void pattern_free(struct pattern *pattern);

/* `found` may be NULL. */
bool pattern_find(struct pattern *pattern, const char *subject, struct extent *found);

/* A new pattern text that matches exactly this name. */
char *pattern_for_name(const char *name);
