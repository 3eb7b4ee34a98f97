/* Which routines and libraries are communication, threading, and so on. */
#pragma once

#include "model/activity.h"

#include <stdbool.h>

struct activity_rule {
    enum activity activity;
    enum {
        TAKES_ALL_BELOW,
        RUNS_A_TEAM, /* OpenMP's runtime: it calls the program back, and keeps only its own cost */
        CALLS_BACK,
        PLAIN_WORDS, /* takes all below, unless the program has a procedure of that name itself */
        IN_FORTRAN,  /* takes all below, where Fortran's runtime calls it */
    } manner;
    const char *names, *modules; /* for words_have */
};

extern const char *const activity_names[KNOWN_ACTIVITIES];

/* NULL where no rule knows it. A name is bare, and a module is without its folder. */
const struct activity_rule *activity_rule_for_name(const char *name);
const struct activity_rule *activity_rule_for_module(const char *module);
