/* A profile.N.C.T file: one thread's values of one metric. */
#pragma once

#include "load/tau/tau_run.h"

/* Whether a line is the first of such a file. */
bool tau_text_starts(const char *line);

/* Reads N, C and T from a name like PREFIX.N.C.T, which may end in ".gz". */
bool tau_scan_file_name(const char *name, const char *prefix, struct tau_thread *thread);

bool tau_read_text(struct tau_run *run, struct input *input);
