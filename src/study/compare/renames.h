/* Detects a program or library that has another name in another run, such as app_old and app. Two
 * modules are taken to be the same if they share enough procedures. Two root frames that hold only
 * a program's name are the same if they share enough callees. */
#pragma once

#include "study/study.h"

/* Fills the `renames` of every run but THIS_RUN. */
void renames_find(struct study *study);

/* Translates a name such as "app_old" or "0x4f2 [app_old]" into the name that THIS_RUN uses.
 * Returns a new string. */
char *renames_apply(const struct run *run, const char *name);
