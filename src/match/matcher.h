/* A pattern applied to one profile. Each distinct name is tried once, and the tables that look
 * into closed rows are made when first asked for. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "match/pattern.h"
#include "model/profile.h"

/* Which way a row's children lie. */
enum direction { INTO_CONTEXTS, TO_CALLEES, TO_CALLERS, DIRECTIONS };

struct matcher {
    struct pattern *pattern; /* or NULL, to match just one procedure */
    uint32_t procedure;
    const struct profile *profile;
    ARRAY(uint8_t) verdicts;           /* by name */
    ARRAY(uint8_t) procedure_verdicts; /* by procedure */
    bool any;                          /* some name has matched */
    uint32_t *tables[DIRECTIONS];      /* filled by the profile's shape */
    struct progress_meter *meter;      /* or NULL; after a stop, the tables are incomplete */
};

static inline struct matcher matcher_for(struct pattern *pattern, const struct profile *profile)
{
    return (struct matcher){.pattern = pattern, .profile = profile};
}

static inline struct matcher matcher_for_procedure(uint32_t procedure,
                                                   const struct profile *profile)
{
    return (struct matcher){.procedure = procedure, .profile = profile};
}

void matcher_free(struct matcher *matcher);

/* Whether the field that the pattern asks about matches. */
bool matcher_fields(struct matcher *matcher, name_id name, name_id module, name_id file);
bool matcher_procedure(struct matcher *matcher, uint32_t procedure);
bool matcher_scope(struct matcher *matcher, uint32_t scope);

/* A new table by procedure: whether any of the patterns matches it. */
bool *matcher_mark_procedures(const struct profile *profile, const text_list *patterns);

/* Whether a pattern matches any procedure, or else is unsound. */
bool matcher_finds_procedure(const struct profile *profile, const char *pattern);

/* One pattern, applied to each run of a study. */
struct matchers {
    struct pattern *pattern;
    size_t count;
    struct matcher of_run[];
};

/* Without a text, each matcher is left for the caller to set. */
struct matchers *matchers_new(const char *text, size_t runs);
void matchers_bind(struct matchers *matchers, size_t run, const struct profile *profile);
/* Fails if the pattern ran away, or is broken and does not occur as plain text either. */
bool matchers_check(const struct matchers *matchers, struct error *error);
void matchers_free(struct matchers *matchers);
