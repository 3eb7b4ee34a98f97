/* The hot source lines of the HTML page. */
#pragma once

#include "study/study.h"
#include "view/source_search.h"

#include <stdio.h>

/* The costliest lines by their own cost, with some lines around them. Nothing if none is known. */
void html_put_hot_source(FILE *out, struct study *study, uint32_t metric,
                         const struct source_hints *hints);
