/* The sentences about the parts of the account in which a run loses time. */
#pragma once

#include "present/finding_words.h"

struct finding_words word_lateness(const struct summary *summary, const struct finding *finding);
struct finding_words word_overhead(const struct summary *summary, const struct finding *finding);
struct finding_words word_start_up(const struct summary *summary, const struct finding *finding);
struct finding_words word_hang(const struct summary *summary, const struct finding *finding);

/* " The largest part, 2.0 s, is in MPI_Send, called from halo.", or "" if no routine is known. */
const char *word_largest_call(const struct summary *summary, const struct finding *finding);
