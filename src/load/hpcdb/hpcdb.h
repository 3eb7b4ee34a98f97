/* HPCToolkit's meta.db. */
#pragma once

#include "load/loader.h"

extern const struct loader hpcdb_loader;
