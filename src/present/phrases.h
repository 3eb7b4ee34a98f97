/* The pieces of the summary's sentences. Each lasts as long as the summary's profile. */
#pragma once

#include "base/memory.h"
#include "findings/summary.h"

const char *phrase(const struct summary *summary, const char *format, ...) PRINTF_LIKE(2, 3);

/* The metric's name without its trappings: "cpu-clock" for cpu-clock:ppp. */
const char *phrase_metric(const struct summary *summary);
/* "1.25 s", "4.10G cycles". */
const char *phrase_amount(const struct summary *summary, double cost);
const char *phrase_amount_of(const struct summary *summary, const struct metric *metric,
                             double cost);
/* The same, but in seconds if the run's length is known in those. */
const char *phrase_duration(const struct summary *summary, double cost);
/* " on rank 2"; for NO_ID " per worker", or "" if there is only one. */
const char *phrase_whose(const struct summary *summary, uint32_t thread);

/* A procedure of the user's, and a library's routine. */
const char *phrase_procedure(const struct summary *summary, uint32_t procedure);
const char *phrase_routine(const struct summary *summary, uint32_t procedure);
/* The same for a name, with the file that it is defined in or "". */
const char *phrase_procedure_named(const struct summary *summary, const char *name,
                                   const char *file);
const char *phrase_routine_named(const struct summary *summary, const char *name);

/* "heat.c:20" after the words `before`, or "" if the place is unknown. */
const char *phrase_place(const struct summary *summary, const char *before, struct place place);
/* "solve at heat.c:20". */
const char *phrase_procedure_at(const struct summary *summary, uint32_t procedure,
                                struct place place);
/* "MPI_Send, called from halo at heat.c:30", or as much of that as is known. */
const char *phrase_call(const struct summary *summary, struct library_call call);

const char *phrase_thread(const struct summary *summary, uint32_t thread);
/* "ranks 0 and 2 to 63", or the first few threads by name. */
const char *phrase_threads(const struct summary *summary, const id_list *threads);
/* "0", "0 and 1", "0 to 3 and 8". */
const char *phrase_numbers(const struct summary *summary, const id_list *ascending);

/* With a capital, if it starts with "rank", "thread" or another word of ours. */
const char *phrase_at_start(const struct summary *summary, const char *text);
