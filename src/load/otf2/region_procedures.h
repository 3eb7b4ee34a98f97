/* Turns OTF2's regions (functions and constructs) into procedures. They get the same modules and
 * activities as in Score-P's CUBE profiles. */
#pragma once

#include "load/otf2/definitions.h"

/* Returns the region's procedure, or NO_PROCEDURE if the region only marks a GPU's idle time. */
uint32_t otf2_region_procedure(struct otf2_definitions *definitions, OTF2_RegionRef id,
                               bool is_on_gpu);
