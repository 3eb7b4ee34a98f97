/* GPGPU-Sim's statistics. */
#pragma once

#include "load/loader.h"

extern const struct loader gpgpu_loader;
