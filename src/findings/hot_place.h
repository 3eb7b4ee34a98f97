/* Where in one of the user's procedures its cost lies. */
#pragma once

#include "findings/survey.h"

struct hot_place {
    enum kind kind;     /* a line or a loop */
    struct place place; /* line 0 if the profile knows none */
    double cost;
};

/* The costliest line of the sieve's subject, with the libraries that it calls; or a loop, if no
 * line stands out. `values` are the run's or one thread's. */
struct hot_place hot_place_of(const struct survey *survey, struct sieve sieve,
                              const struct values *values);
