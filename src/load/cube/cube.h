/* The CUBE4 reports of Score-P and Scalasca. */
#pragma once

#include "load/loader.h"

extern const struct loader cube_loader;
