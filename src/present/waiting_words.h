/* The sentences about lost time: imbalance, overhead, start-up and hangs. */
#pragma once

#include "present/finding_words.h"

struct finding_words describe_lateness(const struct summary *summary,
                                       const struct finding *finding);
struct finding_words describe_overhead(const struct summary *summary,
                                       const struct finding *finding);
struct finding_words describe_start_up(const struct summary *summary,
                                       const struct finding *finding);
struct finding_words describe_hang(const struct summary *summary, const struct finding *finding);

/* Returns a sentence such as " Of that, 2.0 s is in MPI_Send, called from halo.", or "" if no call
 * is known. */
const char *describe_largest_call(const struct summary *summary, const struct finding *finding);
