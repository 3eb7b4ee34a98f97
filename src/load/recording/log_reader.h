/* Adds one log to its job. */
#pragma once

#include "base/input.h"
#include "load/recording/job.h"

bool log_read(struct job *job, struct input *input);
