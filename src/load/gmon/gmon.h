/* gprof's gmon.out. */
#pragma once

#include "load/loader.h"

extern const struct loader gmon_loader, gmon_bsd_loader;
