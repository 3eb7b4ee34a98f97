/* Matches a row's children across the runs of a comparison. Matching uses names and the order of
 * lines rather than ids, absolute addresses or folders, so a program can be edited and rebuilt
 * between runs. */
#pragma once

#include "base/array.h"
#include "study/study.h"

/* A table of rows by runs: entry [row * run_count + run] is that run's part, or NULL. */
typedef ARRAY(const struct part *) part_table;

/* `lists` has each run's children, and `parent_values` holds the parent row's values. The caller
 * frees the table. If the user stops the work, some parts are left unpaired. */
part_table pair_parts(const struct study *study, const struct part_list *lists,
                      const double *parent_values, struct progress_meter *meter);
