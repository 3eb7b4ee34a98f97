/* The timeline in SVG. */
#pragma once

#include "report/row_choice.h"
#include "view/timeline.h"

#include <stdio.h>

void timeline_put_picture(FILE *out, const struct timeline *timeline, const struct view *view,
                          const struct report_options *options);
