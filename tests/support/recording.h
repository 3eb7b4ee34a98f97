/* For tests that record real programs. */
#pragma once

#include <stdbool.h>

/* If the kernel or the build forbids it, this checks the refusal and returns false. */
bool can_record(void);

/* Compiles tests/programs/phases.c to `phases` in the test's folder. */
void build_phases(const char *flags);
