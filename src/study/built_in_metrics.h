/* Well-known derived metrics, such as IPC and miss rates. Each is added if the profile has its
 * operands. */
#pragma once

#include "study/study.h"

/* A metric is left out if the profile has one of the same name, or the user derives one. */
void built_in_add_metrics(struct study *study);
