/* The files that an anchor stands for, as a profile. */
#pragma once

#include "load/loader.h"

bool otf2_load_archive(struct load *load);
