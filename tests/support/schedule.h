/* Constructed runs with times, written as trace events. Times are seconds. */
#pragma once

#include "base/memory.h"

#include <stdio.h>

struct schedule {
    struct text_stream text;
    FILE *out;
};

void schedule_open(struct schedule *schedule);
void schedule_add(struct schedule *schedule, int rank, const char *name, double from, double to);
/* On a GPU, which belongs to no rank. */
void schedule_add_kernel(struct schedule *schedule, int stream, double from, double to);
/* Gives each rank a main around it all, and returns the file's path. */
const char *schedule_close(struct schedule *schedule, int ranks, double length);

/* Four ranks take steps of 1 s in advance. Rank 2 then spends `extra` in refine, and `growth` more
 * with each step, while the others wait in MPI_Allreduce. Rank 0 is alone in read_mesh for `start`
 * before them, and in write_result for `end` after them. */
struct steps {
    int count;
    double extra, growth, start, end;
};

const char *schedule_steps(struct steps steps);
