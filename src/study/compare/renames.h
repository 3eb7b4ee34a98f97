/* Detects a program or library that has another name in another run, such as app_old and app. Two
 * modules are the same if they share enough procedures. So are two roots that are named after the
 * program, if they share enough callees. */
#pragma once

#include "study/study.h"

/* Fills the `renames` of every run but the first. */
void renames_find(struct study *study);

/* Returns a name such as "app_old" or "0x4f2 [app_old]" as the first run would spell it, as a new
 * string. */
char *renames_apply(const struct run *run, const char *name);
