#include "tests/support/schedule.h"

#include "tests/support/ask.h"

#include <stdio.h>

enum { RANKS = 4 };

void schedule_open(struct schedule *schedule)
{
    schedule->out = text_stream_open(&schedule->text);
    fputs("{\"schemaVersion\": 1, \"traceEvents\": [\n", schedule->out);
}

static void add(struct schedule *schedule, const char *category, int process, int thread,
                const char *name, double from, double to)
{
    if (to > from)
        fprintf(schedule->out,
                "{\"ph\": \"X\", \"cat\": \"%s\", \"pid\": %d, \"tid\": %d, \"name\": \"%s\", "
                "\"ts\": %.0f, \"dur\": %.0f},\n",
                category, process, thread, name, round(1e6 * from),
                round(1e6 * to) - round(1e6 * from));
}

void schedule_add(struct schedule *schedule, int rank, const char *name, double from, double to)
{
    add(schedule, "", rank, rank, name, from, to);
}

void schedule_add_kernel(struct schedule *schedule, int stream, double from, double to)
{
    add(schedule, "kernel", 99, stream, "sgemm", from, to);
}

const char *schedule_close(struct schedule *schedule, int ranks, double length)
{
    static int files;
    for (int rank = 0; rank < ranks; rank++)
        schedule_add(schedule, rank, "main", 0, length);
    fputs("]}", schedule->out);
    return scratch_text(keep(format_text("run%d.json", files++)),
                        keep(text_stream_close(&schedule->text)));
}

/* Returns its end. */
static double add_solo(struct schedule *schedule, int who, const char *name, const char *wait,
                       double from, double length)
{
    for (int rank = 0; rank < RANKS; rank++)
        schedule_add(schedule, rank, rank == who ? name : wait, from, from + length);
    return from + length;
}

const char *schedule_steps(struct steps steps)
{
    struct schedule schedule;
    schedule_open(&schedule);
    double now = add_solo(&schedule, 0, "read_mesh", "MPI_Bcast", 0, steps.start);
    for (int step = 0; step < steps.count; step++) {
        now = add_solo(&schedule, 0, "advance", "advance", now, 1);
        now = add_solo(&schedule, 2, "refine", "MPI_Allreduce", now,
                       steps.extra + step * steps.growth);
    }
    now = add_solo(&schedule, 0, "write_result", "MPI_Barrier", now, steps.end);
    return schedule_close(&schedule, RANKS, now);
}
