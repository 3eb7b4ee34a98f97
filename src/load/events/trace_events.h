/* Chrome's Trace Event JSON, as PyTorch, rocprof, JAX, clang, uftrace and VizTracer write it. */
#pragma once

#include "load/loader.h"

extern const struct loader trace_events_loader;
