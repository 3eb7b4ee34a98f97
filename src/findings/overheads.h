/* The other large parts of the account: communication, I/O, a lack of cores, and so on. */
#pragma once

#include "findings/inquiry.h"

void overheads_find(const struct inquiry *inquiry);

/* The finding for one part of the account, whatever its size. */
struct finding overhead_finding(const struct inquiry *inquiry, enum finding_kind kind,
                                uint32_t part);
