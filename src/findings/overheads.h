/* Findings for a hang, and for time lost to communication, I/O, a lack of cores, and so on. */
#pragma once

#include "findings/detector.h"

void overheads_find(const struct detector *detector);

/* Returns the finding for one part of the account, whatever its size. */
struct finding overhead_make(const struct detector *detector, enum finding_kind kind,
                             uint32_t part);
