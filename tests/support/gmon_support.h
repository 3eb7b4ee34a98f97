/* What the tests of gmon files share. */
#pragma once

#include "tests/support/ask.h"

/* A tagged file being written: 64-bit and little-endian. */
typedef ARRAY(unsigned char) gmon_file;

gmon_file gmon_start(uint32_t version);
void gmon_put(gmon_file *file, uint64_t value, size_t width);
/* The caller then puts each bin, of two bytes. */
void gmon_put_histogram(gmon_file *file, uint64_t low, uint64_t high, uint32_t bins, uint32_t rate,
                        const char *dimension);
void gmon_put_arc(gmon_file *file, uint64_t from, uint64_t self, uint32_t count);
/* Frees the file, and returns the path of its scratch copy. */
const char *gmon_save(gmon_file *file, const char *name);

/* Runs a shell command in the scratch folder, where $CASES is the folder of the gmon fixtures. */
bool gmon_shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* Checks the run that most fixtures hold. */
void check_usual_run(const char *arguments);
