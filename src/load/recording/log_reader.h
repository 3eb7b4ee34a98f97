/* Reads one log of the recorder into a job. */
#pragma once

#include "base/input.h"
#include "load/recording/job.h"

bool log_read(struct job *job, struct input *input);
