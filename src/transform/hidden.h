/* The frame that stands for hidden roots. */
#pragma once

#include "model/profile.h"

/* Where the cost of a hidden root stays. */
static inline uint32_t hidden_procedure(struct profile *profile)
{
    return profile_procedure(profile,
                             (struct procedure){.name = profile_name(profile, "<hidden>")});
}
