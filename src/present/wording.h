/* What a study covers, in words. Each gives a new string. */
#pragma once

#include "study/study.h"

/* The label of the one thread that is selected, or "threads 0-3,8". */
char *wording_of_selection(const struct study *study);
