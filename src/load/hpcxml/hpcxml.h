/* The loader of HPCToolkit's experiment.xml. */
#pragma once

#include "load/loader.h"

extern const struct loader hpcxml_loader;
