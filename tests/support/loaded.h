/* For what a loader tells and no report shows. */
#pragma once

#include "model/profile.h"

/* Fails the test if the path does not load. The caller frees the profile. */
struct profile *loaded(const char *path);

/* Fails the test if there is no such metric. */
const struct metric *loaded_metric(const struct profile *profile, const char *name);
