/* How a run went on in time: what each worker did in each column of an axis. */
#pragma once

#include "findings/inquiry.h"
#include "view/time_pieces.h"

/* Of a trace with more, only about so many records are read. */
enum { COURSE_RECORDS = 2000000 };

struct course {
    struct timeline *timeline;
    struct time_axis axis;
    id_list threads; /* by worker; GPU streams are none */
    double *useful;  /* nanoseconds, by worker and column */
    double *waiting; /* of all workers, by column */
    double grain;    /* the time that one sample stands for; 0 if times are measured */
};

/* Runs the rules over time, where the profile has times and the summary is about time. */
void course_find(struct inquiry *inquiry);

/* In the columns from `first` up to `end`. */
double course_useful(const struct course *course, uint32_t worker, uint32_t first, uint32_t end);
/* Replaces the pieces by a worker's. */
void course_read(const struct course *course, uint32_t worker, struct time_pieces *pieces);
bool course_is_useful(const struct course *course, uint32_t slot);
/* The procedure that it counts for: the user's, where there is one. */
uint32_t course_subject(const struct course *course, uint32_t slot);
/* "from about 0.5 s to 2.1 s" */
const char *course_word_columns(struct inquiry *inquiry, const struct course *course,
                                uint32_t first, uint32_t end);
const char *course_label(const struct course *course, uint32_t worker);
