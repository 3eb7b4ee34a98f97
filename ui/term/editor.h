/* The user's editor. */
#pragma once

#include "base/error.h"

/* Runs $EDITOR (split at blanks; vi by default) with +LINE and the file. No shell is involved. */
bool editor_open(const char *path, uint32_t line, struct error *error);
