/* A pattern applied to one profile. The result for each name and procedure is cached. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "match/pattern.h"
#include "model/profile.h"

/* What a row's children are: its calling contexts in the tree, its callees, or its callers. */
enum direction { INTO_CONTEXTS, TO_CALLEES, TO_CALLERS, DIRECTION_COUNT };

struct matcher {
    struct pattern *pattern; /* or NULL, to match just one procedure */
    uint32_t procedure;      /* the procedure to match if there is no pattern */
    const struct profile *profile;
    ARRAY(uint8_t) verdicts;           /* the cached result of the match, by name */
    ARRAY(uint8_t) procedure_verdicts; /* the same, by procedure */
    bool has_matched;                  /* some name has matched */
    /* These record which closed rows have matches below them. study/shapes fills them on demand. */
    uint32_t *matches_below[DIRECTION_COUNT];
    struct progress_meter *meter; /* or NULL; a stop leaves `matches_below` incomplete */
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

/* Tests the name, module or file, according to the pattern's prefix. */
bool matcher_fields(struct matcher *matcher, name_id name, name_id module, name_id file);
/* Tests the same fields of a procedure. A pattern also matches the readable form of the name, and
 * an address inside the procedure. */
bool matcher_procedure(struct matcher *matcher, uint32_t procedure);
bool matcher_scope(struct matcher *matcher, uint32_t scope);

/* Returns a new array that tells for each procedure whether any of the patterns matches it. */
bool *matcher_mark_procedures(const struct profile *profile, const text_list *patterns);

/* True if the pattern matches any procedure, and also if matchers_check would fail for it. */
bool matcher_finds_procedure(const struct profile *profile, const char *pattern);

/* One pattern, applied to each run of a study. */
struct matchers {
    struct pattern *pattern;
    size_t count;
    struct matcher of_run[];
};

/* `text` is the pattern. If it is NULL, the caller must fill in `of_run` itself. */
struct matchers *matchers_new(const char *text, size_t runs);
/* Sets up the matcher of one run for that run's profile. */
void matchers_bind(struct matchers *matchers, size_t run, const struct profile *profile);
/* Fails if matching took too long, or if the pattern is not a valid regular expression and was not
 * found as plain text either. */
bool matchers_check(const struct matchers *matchers, struct error *error);
void matchers_free(struct matchers *matchers);
