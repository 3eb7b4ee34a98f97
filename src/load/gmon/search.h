/* Finds the gmon files for an executable, or the executable for a gmon file. */
#pragma once

#include "base/directory.h"
#include "base/path.h"
#include "load/gmon/program.h"

/* Appends the gmon files of one run in the directory to `files`. */
void search_gmon_files(const struct directory *directory, path_list *files);

/* Whether the file's name matches one of gmon_usual_names. */
bool is_named_like_gmon(const char *path);

/* Finds and opens the executable that wrote the gmon file `input`, whose contents are `file`. Looks
 * in the file's directory, and then in the current one if nothing there fits. Fails if no
 * executable fits, or if two different builds fit equally well. */
bool search_program(struct program *program, struct bytes file, const struct input *input);

/* The patterns of the names that gmon files usually have. The list ends in NULL. */
extern const char *const gmon_usual_names[];
