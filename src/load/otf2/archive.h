/* Loads an OTF2 archive, given its anchor file, into a profile. */
#pragma once

#include "load/loader.h"

bool otf2_load_archive(struct load *load);
