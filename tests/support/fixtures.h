/* All fixture cases, for tests that hold whatever the format. */
#pragma once

#include "base/path.h"
#include "tests/support/ask.h"

/* The arguments that open each; the case's folder comes first. */
const path_list *fixture_cases(void);
const char *fixture_folder(const char *arguments);
