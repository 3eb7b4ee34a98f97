#pragma once

#include "load/loader.h"

extern const struct loader nsight_loader;
