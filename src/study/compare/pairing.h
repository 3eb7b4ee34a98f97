/* Matches a row's children across the runs of a comparison. Matching uses names and the order of
 * lines rather than ids, absolute addresses or folders, so a program can be edited and rebuilt
 * between runs. */
#pragma once

#include "base/array.h"
#include "study/study.h"

/* For each row in turn, one entry for each run: its part, or NULL. */
typedef ARRAY(const struct part *) part_table;

/* `lists` has each run's children, and `above` holds the parent row's values. The caller frees the
 * table. After a stop, some parts are left unpaired. */
part_table pair_parts(const struct study *study, const struct part_list *lists, const double *above,
                      struct progress_meter *meter);
