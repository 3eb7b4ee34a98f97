/* Well-known derived metrics, such as IPC and miss rates. Each is added if the profile has its
 * operands. */
#pragma once

#include "study/study.h"

/* A metric is left out if the user derives one of the same name. */
void built_in_add_metrics(struct study *study);
