/* The pieces of the summary's sentences. Each string lasts as long as the summary's profile. */
#pragma once

#include "base/memory.h"
#include "findings/summary.h"

/* Formats like printf. The result is interned, so equal texts have equal pointers. */
const char *phrase(const struct summary *summary, const char *format, ...) PRINTF_LIKE(2, 3);

/* Returns the name of the summary's metric without suffixes: "cpu-clock" for cpu-clock:ppp. */
const char *phrase_metric(const struct summary *summary);
/* These return an amount with its unit, such as "1.25 s" or "4.10G cycles". The first takes a cost
 * in the summary's metric. */
const char *phrase_amount(const struct summary *summary, double cost);
const char *phrase_metric_amount(const struct summary *summary, const struct metric *metric,
                                 double cost);
/* Like phrase_amount, but converts the cost to a time if the run's length is its elapsed time. */
const char *phrase_duration(const struct summary *summary, double cost);
/* Returns " on rank 2". For NO_ID it returns " per worker", or "" if there is only one worker. */
const char *phrase_on_worker(const struct summary *summary, uint32_t thread);

/* These return the name to show for one of the user's procedures, and for a library's routine. */
const char *phrase_procedure(const struct summary *summary, uint32_t procedure);
const char *phrase_routine(const struct summary *summary, uint32_t procedure);
/* These do the same from a name. `file` is where the procedure is defined, or "". */
const char *phrase_procedure_named(const struct summary *summary, const char *name,
                                   const char *file);
const char *phrase_routine_named(const struct summary *summary, const char *name);

/* Returns `before` followed by a place such as "heat.c:20", or "" if the place is unknown. */
const char *phrase_place(const struct summary *summary, const char *before, struct place place);
/* Returns "solve at heat.c:20". */
const char *phrase_procedure_at(const struct summary *summary, uint32_t procedure,
                                struct place place);
/* Returns "MPI_Send, called from halo at heat.c:30", or as much of that as is known, or NULL if
 * nothing is. */
const char *phrase_call(const struct summary *summary, struct library_call call);

/* Returns the thread's label. With one worker per rank, it returns the rank's file or "rank 2". */
const char *phrase_thread(const struct summary *summary, uint32_t thread);
/* Returns "ranks 0 and 2 to 63", or the first few threads by name. */
const char *phrase_threads(const struct summary *summary, const id_list *threads);
/* Returns "0", "0 and 1" or "0 to 3 and 8". A long list ends like "and 5 more". */
const char *phrase_numbers(const struct summary *summary, const id_list *ascending);

/* Capitalises text that starts with "rank", "thread" or the like, but never a procedure's name. */
const char *phrase_capitalised(const struct summary *summary, const char *text);
