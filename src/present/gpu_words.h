/* The sentences about a GPU. */
#pragma once

#include "present/finding_words.h"

struct finding_words describe_gpu_work(const struct summary *summary,
                                       const struct finding *finding);
struct finding_words describe_gpu_kernel(const struct summary *summary,
                                         const struct finding *finding);
struct finding_words describe_gpu_idle(const struct summary *summary,
                                       const struct finding *finding);
struct finding_words describe_gpu_communication(const struct summary *summary,
                                                const struct finding *finding);
