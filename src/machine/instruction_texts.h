/* Gives a profile's instructions their texts, once. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

/* Those of a file that cannot be disassembled get none, and the file gets the reason. Fails only if
 * it is stopped. */
bool instruction_texts_look_up(const struct profile *profile, const struct progress *progress,
                               struct error *error);
