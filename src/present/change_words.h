/* The sentences that compare runs. */
#pragma once

#include "present/finding_words.h"

struct finding_words describe_difference(const struct summary *summary,
                                         const struct finding *finding);
struct finding_words describe_scaling_limit(const struct summary *summary,
                                            const struct finding *finding);
