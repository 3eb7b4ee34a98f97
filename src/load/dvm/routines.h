/* What the routines of DVM's run-time library are for. */
#pragma once

#include "model/code.h"

/* Whether a routine opens or closes an interval, which is a timed part of the program. */
enum dvm_effect {
    DVM_NO_EFFECT,
    DVM_OPENS_USER_INTERVAL,
    DVM_OPENS_SEQUENTIAL_LOOP,
    DVM_OPENS_PARALLEL_LOOP,
    DVM_CLOSES_INTERVAL,
};

/* Returns the routine's class of operation, such as "reduction" or "I/O". */
const char *dvm_routine_class(const char *name);
enum dvm_effect dvm_routine_effect(const char *name);

enum activity dvm_routine_activity(const char *name);
