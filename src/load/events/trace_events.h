#pragma once

#include "load/loader.h"

extern const struct loader trace_events_loader;
