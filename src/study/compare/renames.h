/* A program is often kept under another name for a comparison: app_old beside app. Its module and
 * the root that is named after it are then known by what they hold. */
#pragma once

#include "study/study.h"

/* Fills the `renames` of every run but the first. */
void renames_find(struct study *study);

/* A new string: a name as the first run would have it, such as "app_old" or "0x4f2 [app_old]". */
char *renames_apply(const struct run *run, const char *name);
