/* The pieces of a finding's sentences. They last as long as the summary. */
#pragma once

#include "base/memory.h"
#include "findings/inquiry.h"

const char *phrase(struct inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2, 3);

/* "17.0 s", "1.20G Ir" */
const char *phrase_amount(struct inquiry *inquiry, double cost);
/* The same, and " per worker" if there are several. */
const char *phrase_mean(struct inquiry *inquiry, double cost);
/* The same, or "1.01 s on rank 0 alone", or "640 ms per worker on 2 of the 3". */
const char *phrase_shared(struct inquiry *inquiry, struct sharers sharers);
const char *phrase_metric(struct inquiry *inquiry);
/* "48%"; never 0% or 100% for what is not. */
const char *phrase_percent(struct inquiry *inquiry, double fraction);
/* "48% of it", "All of it" */
const char *phrase_part(struct inquiry *inquiry, double fraction);
/* A procedure as its source spells it, shortened. */
const char *phrase_name(struct inquiry *inquiry, uint32_t procedure);
/* As the one that has a cost. That of "main" would be read as the whole run's. */
const char *phrase_doer(struct inquiry *inquiry, uint32_t procedure);
const char *phrase_name_in(struct inquiry *inquiry, const struct profile *profile,
                           uint32_t procedure);
/* One of a library, as its user knows it: "MPI_Send" for PMPI_Send, "page faults". */
const char *phrase_routine(struct inquiry *inquiry, uint32_t procedure);
const char *phrase_routine_in(struct inquiry *inquiry, const struct profile *profile,
                              uint32_t procedure);
/* "heat.c:54" after `before`; "" if the line is unknown. */
const char *phrase_place(struct inquiry *inquiry, const char *before, struct place place);
