/* The profiles of a study with some frames gone. Making them is dear, so studies that differ only
 * in their selection or their metrics share them. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "model/profile.h"

struct reduction_rules {
    text_list hide, collapse; /* patterns */
    const char *own_code;     /* a pattern, or "" for the guess; NULL shows all code */
};

struct reduction_rules reduction_rules_copy(const struct reduction_rules *rules);
bool reduction_rules_equal(const struct reduction_rules *a, const struct reduction_rules *b);
void reduction_rules_free(struct reduction_rules *rules);

struct reduction {
    struct reduction_rules rules;
    profile_list reduced; /* by run; NULL where nothing goes */
    unsigned users;
};

/* The earlier one, which may be NULL, if it has the same rules. NULL on failure. */
struct reduction *reduction_for(const profile_list *loaded, const struct reduction_rules *rules,
                                struct reduction *earlier, const struct progress *progress,
                                struct error *error);
void reduction_release(struct reduction *reduction);

/* Fails if it is no regular expression, and its text is not found in any run either. */
bool reduction_check_pattern(const profile_list *loaded, const char *pattern, struct error *error);
