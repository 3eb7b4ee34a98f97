/* What a row of a call graph costs. */
#pragma once

#include "study/shapes/part.h"

/* The graph's `measure` in struct shape_methods. */
unsigned graph_measure(const struct cost_reader *reader, const struct part *part,
                       const double *parent_table, double *table);
