/* Findings for a hang, and for time lost to communication, I/O, a lack of cores, and so on. */
#pragma once

#include "findings/detector.h"

void overheads_find(const struct detector *detector);

/* Adds the finding for one part of the account, whatever its size, and returns it. */
struct finding *overhead_add(const struct detector *detector, enum finding_kind kind,
                             uint32_t part);
