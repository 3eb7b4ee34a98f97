/* Which routines and libraries are communication, threading, and so on. */
#pragma once

#include "model/code.h"

#include <stdbool.h>

struct activity_rule {
    enum activity activity;
    enum {
        TAKES_ALL_BELOW,
        RUNS_A_TEAM, /* a pool of threads: it calls the program back, and keeps only its own cost */
        PLAIN_WORDS, /* takes all below, unless the user's code has a procedure of that name itself
                      */
        IN_FORTRAN,  /* takes all below, where Fortran's runtime calls it */
    } manner;
    /* For words_have. A program calls the `names`. A library uses the `inner_names` within itself,
     * so they may well be the user's where that library is not linked in. */
    const char *names, *inner_names, *modules;
};

extern const char *const activity_names[KNOWN_ACTIVITIES];

/* NULL where no rule knows it. A name is bare, and a module is without its folder. */
const struct activity_rule *activity_rule_for_name(const char *name);
const struct activity_rule *activity_rule_for_inner_name(const char *name);
const struct activity_rule *activity_rule_for_module(const char *module);
