/* The statistics that the GPU simulator GPGPU-Sim writes for each line of PTX (GPU assembly). */
#pragma once

#include "load/loader.h"

extern const struct loader gpgpu_loader;
