/* Finds a row's children again in the other runs. Names decide, never ids, addresses or folders,
 * and lines only by their order, so that a program that was edited and rebuilt still compares. */
#pragma once

#include "base/array.h"
#include "study/study.h"

/* Row after row, each with a part or NULL for every run. */
typedef ARRAY(const struct part *) part_table;

/* `lists` is by run, and `above` holds the parent row's values. The caller frees the table. If it
 * is stopped, some stay apart. */
part_table pair_parts(const struct study *study, const struct part_list *lists, const double *above,
                      struct progress_meter *meter);
