/* OTF2, the event traces of Score-P, Scalasca, Vampir and EZTrace. */
#pragma once

#include "load/loader.h"

extern const struct loader otf2_loader;
