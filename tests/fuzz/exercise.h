/* Asks of a profile what a user would, so that nothing a loader accepts can break a view. */
#pragma once

#include "model/profile.h"

/* Opens every view. `choice` picks a report, and one thread, imbalance, a hide or a baseline. */
void exercise_profile(struct profile *profile, size_t choice);

/* Its rows with a metric derived as NAME=EXPRESSION. */
void exercise_definition(struct profile *profile, const char *definition);
