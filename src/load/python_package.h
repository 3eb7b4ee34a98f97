/* Finds the Python package of a source file from its path. */
#pragma once

#include "model/profile.h"

/* The installed package that a source file belongs to, such as numpy; or NO_NAME. */
name_id python_package_name(struct profile *profile, const char *file);
