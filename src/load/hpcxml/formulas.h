/* Applies a column's formulas to its metric. They define the value that is shown, and how contexts
 * are merged. */
#pragma once

#include "load/hpcxml/columns.h"

/* Call this once every column has its metric. A column whose formula cannot be parsed is dropped
 * with a warning. */
void formulas_apply(const struct columns *columns, const struct column *column,
                    struct profile *profile);
