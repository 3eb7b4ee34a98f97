/* Which routines and libraries are communication, threading, and so on. */
#pragma once

#include "model/code.h"

#include <stdbool.h>

struct activity_rule {
    enum activity activity;
    enum {
        COVERS_CALLEES, /* the routine's callees get its activity too */
        THREAD_POOL,  /* a thread pool, which calls the program back and keeps only its own cost */
        COMMON_NAMES, /* like COVERS_CALLEES, but ignored if the name may be the user's */
        IN_FORTRAN,   /* like COVERS_CALLEES, but only where Fortran's runtime calls it */
    } kind;
    /* These are lists for words_match. `names` are a library's public routines. `internal_names`
     * are its private ones; in the user's modules, they count only if the library is linked in
     * statically. `modules` are the file names of the library's shared objects. */
    const char *names, *internal_names, *modules;
};

extern const char *const activity_names[BUILTIN_ACTIVITY_COUNT];

/* These return NULL if no rule matches. Pass a name from words_bare_name, or a module without its
 * folder. */
const struct activity_rule *activity_rule_for_name(const char *name);
const struct activity_rule *activity_rule_for_internal(const char *name);
const struct activity_rule *activity_rule_for_module(const char *module);
