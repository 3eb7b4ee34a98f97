/* Looks up the assembly text of a profile's instructions. Each file is disassembled only once. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

/* If a file cannot be disassembled, its instructions get no text and its `why_no_text` is set.
 * Returns false only if the user stops the work. */
bool instruction_texts_look_up(const struct profile *profile, const struct progress *progress,
                               struct error *error);
