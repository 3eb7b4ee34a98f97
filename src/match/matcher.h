/* A pattern applied to one profile. Each distinct name is tried once, and the tables that look
 * into closed rows are made when first asked for. */
#pragma once

#include "base/array.h"
#include "match/pattern.h"
#include "model/profile.h"

/* Which way a row's children lie. */
enum direction { INTO_CONTEXTS, TO_CALLEES, TO_CALLERS, DIRECTIONS };

struct matcher {
    struct pattern *pattern; /* or NULL, to match just one procedure */
    uint32_t procedure;
    const struct profile *profile;
    ARRAY(uint8_t) verdicts; /* by name */
    bool any;                /* some name has matched */
    uint32_t *tables[DIRECTIONS];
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

/* The matches strictly inside a scope: all of them, or with TO_CALLEES only the frames. */
uint32_t matcher_count_inside(struct matcher *matcher, uint32_t scope, enum direction direction);

/* Whether a match lies beyond a scope or a node, whichever the profile has. */
bool matcher_reaches(struct matcher *matcher, uint32_t from, enum direction direction);

/* Fails if the pattern ran away, or is broken and does not occur as plain text either. */
bool matcher_check(const struct matcher *matchers, size_t count, struct error *error);

/* Whether a pattern matches any procedure, or else is unsound. */
bool matcher_finds_procedure(const struct profile *profile, const char *pattern);
