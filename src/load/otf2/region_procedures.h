/* A trace's regions as procedures, with the modules and activities that Score-P's profiles have. */
#pragma once

#include "load/otf2/definitions.h"

/* NO_PROCEDURE for a region that only marks the time in which a GPU does nothing. */
uint32_t otf2_region_procedure(struct otf2_definitions *definitions, OTF2_RegionRef id,
                               bool is_on_gpu);
