/* The profiles of a study after --hide, --collapse and --own-code. Making them is slow, so studies
 * that differ only in their selection or metrics share them. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "model/profile.h"

struct reduction_rules {
    text_list hide, collapse; /* patterns */
    const char *own_code;     /* a pattern, or "" to guess; NULL shows all code */
};

struct reduction_rules reduction_rules_copy(const struct reduction_rules *rules);
bool reduction_rules_equal(const struct reduction_rules *a, const struct reduction_rules *b);
void reduction_rules_free(struct reduction_rules *rules);

struct reduction {
    struct reduction_rules rules;
    profile_list reduced; /* by run; NULL if the rules change nothing */
    unsigned reference_count;
};

/* Returns a new reference to `earlier` if that has the same rules, and otherwise a new reduction.
 * `earlier` may be NULL. Returns NULL on failure. */
struct reduction *reduction_acquire(const profile_list *loaded, const struct reduction_rules *rules,
                                    struct reduction *earlier, const struct progress *progress,
                                    struct error *error);
void reduction_release(struct reduction *reduction);

/* Fails if matching the procedures takes too long, or if the pattern is not a valid regular
 * expression and matches as plain text in no run. */
bool reduction_check_pattern(const profile_list *loaded, const char *pattern, struct error *error);
