/* Every format that proftree reads. */
#pragma once

#include "load/loader.h"

extern const struct loader callgrind_loader;
extern const struct loader dvm_loader;
extern const struct loader folded_loader;
extern const struct loader gmon_bsd_loader;
extern const struct loader gmon_loader;
extern const struct loader gpgpu_loader;
extern const struct loader hpcdb_loader;
extern const struct loader hpcxml_loader;
extern const struct loader perf_loader;
extern const struct loader tau_loader;

/* In the order in which they are tried. */
extern const struct loader *const loaders[];
extern const size_t loader_count;

/* Why a file that no loader knows cannot be read, and what to do about it. */
const char *explain_unknown_format(const struct head *head);
