/* Every format that proftree reads. */
#pragma once

#include "load/loader.h"

extern const struct loader callgrind_loader __attribute__((weak));
extern const struct loader dvm_loader __attribute__((weak));
extern const struct loader folded_loader __attribute__((weak));
extern const struct loader gmon_bsd_loader __attribute__((weak));
extern const struct loader gmon_loader __attribute__((weak));
extern const struct loader gpgpu_loader __attribute__((weak));
extern const struct loader hpcdb_loader __attribute__((weak));
extern const struct loader hpcxml_loader __attribute__((weak));
extern const struct loader perf_loader __attribute__((weak));
extern const struct loader tau_loader __attribute__((weak));

/* In the order in which they are tried. */
extern const struct loader *const loaders[];
extern const size_t loader_count;

/* Why a file that no loader knows cannot be read, and what to do about it. */
const char *explain_unknown_format(const struct head *head);
