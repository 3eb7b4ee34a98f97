/* Running the real program, and others, as a user's shell would. */
#pragma once

#include "tests/support/ask.h"

struct outcome {
    int status;
    const char *output; /* standard output; add 2>&1 for the rest */
};

struct outcome shell(const char *format, ...) PRINTF_LIKE(1, 2);
const char *file_text(const char *path);
