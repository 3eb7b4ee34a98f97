/* The ratios and estimates that anyone would derive, wherever a profile has their operands. */
#pragma once

#include "study/study.h"

/* A name that the user derives is the user's. */
void built_in_add_metrics(struct study *study);
