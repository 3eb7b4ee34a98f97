/* The loader of HPCToolkit's binary database, whose main file is meta.db. */
#pragma once

#include "load/loader.h"

extern const struct loader hpcdb_loader;
