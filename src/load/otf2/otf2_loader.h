#pragma once

#include "load/loader.h"

extern const struct loader otf2_loader;
