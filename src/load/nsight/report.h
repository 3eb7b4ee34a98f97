/* A report of Nsight Systems (.nsys-rep) has no published layout. So it is read through its export,
 * the SQLite file that "nsys export" makes of it. */
#pragma once

#include "load/loader.h"

bool nsight_is_report(struct bytes head);

/* Returns the path of the export beside a report, whether or not it exists. The caller frees it. */
char *nsight_export_path(const char *report);
/* Whether the file `export` exists and is not older than the report. */
bool nsight_export_is_fresh(const char *report, const char *export);

/* Runs nsys to write the export. */
bool nsight_export(const struct load *load, const struct input *report, const char *export);
