/* Loads an OTF2 archive, a trace made of many files. The input is its anchor file, NAME.otf2. */
#pragma once

#include "load/loader.h"

bool otf2_load_archive(struct load *load);
