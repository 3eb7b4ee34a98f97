/* Where in one of the user's procedures its cost lies. */
#pragma once

#include "findings/survey.h"

struct hot_place {
    enum kind kind;     /* a line or a loop */
    struct place place; /* line 0 if the profile knows none */
    double cost;
};

/* The costliest line of the sieve's subject, with the libraries that it calls; or a loop, if no
 * line stands out. */
struct hot_place hot_place_of(const struct survey *survey, struct sieve sieve);
/* Likewise, where one lane is furthest above the mean of so many. */
struct hot_place hot_place_of_excess(const struct survey *survey, struct sieve sieve, uint32_t lane,
                                     uint32_t peers);
