/* The reports of Nsight Systems (.nsys-rep), and their SQLite exports. */
#pragma once

#include "load/loader.h"

extern const struct loader nsight_loader;
