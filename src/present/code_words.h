/* The sentences about single procedures, and about the recording. */
#pragma once

#include "present/finding_words.h"

struct finding_words describe_tiny_calls(const struct summary *summary,
                                         const struct finding *finding);
struct finding_words describe_hot_spot(const struct summary *summary,
                                       const struct finding *finding);
/* For a hot spot in a profile that is the difference of two. */
struct finding_words describe_signed_cost(const struct summary *summary,
                                          const struct finding *finding);
struct finding_words describe_flaw(const struct summary *summary, const struct finding *finding);
