/* What a column's formulas mean for its metric: the shown value, and how contexts merge. */
#pragma once

#include "load/hpcxml/columns.h"

/* Every column must have its metric. One whose formula cannot be read is lost, with a warning. */
void formulas_apply(const struct columns *columns, const struct column *column,
                    struct profile *profile);
