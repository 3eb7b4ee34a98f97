/* From a finding to the view that bears it out. */
#pragma once

#include "findings/summary.h"

/* It keeps what `base` looks at: its threads, its baseline and its activities. Its new strings last
 * as long as the profile. Free it with evidence_request_free. */
struct request evidence_request(struct evidence evidence, const struct request *base,
                                const struct study *study);
void evidence_request_free(struct request *request);
