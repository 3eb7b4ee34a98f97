/* Which routines and libraries are communication, threading, and so on. */
#pragma once

#include "model/code.h"

#include <stdbool.h>

struct activity_rule {
    enum activity activity;
    enum {
        COVERS_CALLEES, /* all that the routine calls has its activity too */
        THREAD_POOL,  /* a thread pool, which calls the program back and keeps only its own cost */
        COMMON_NAMES, /* like the first, unless the user's code has a procedure of that name */
        IN_FORTRAN,   /* like the first, but only where Fortran's runtime calls it */
    } kind;
    /* These are lists for words_have. A program calls the `names`. A library uses the `inner_names`
     * internally, so they may well be the user's if that library is not linked in. */
    const char *names, *inner_names, *modules;
};

extern const char *const activity_names[KNOWN_ACTIVITIES];

/* These return NULL if no rule matches. Pass a bare name, or a module without its folder. */
const struct activity_rule *activity_rule_for_name(const char *name);
const struct activity_rule *activity_rule_for_inner_name(const char *name);
const struct activity_rule *activity_rule_for_module(const char *module);
