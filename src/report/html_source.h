/* The hot source lines of the HTML page. */
#pragma once

#include "study/study.h"
#include "view/source_search.h"

#include <stdio.h>

/* Prints the lines with the most exclusive cost, if there are any, and some lines around each. */
void html_put_hot_source(FILE *out, struct study *study, uint32_t metric,
                         const struct source_hints *hints);
