/* The labels around a timeline's cells. Each function returns a new string. */
#pragma once

#include "view/time_grid.h"

/* Returns "by activity", "at depth 3" or the like. */
char *time_words_naming(struct timeline_naming naming);

/* A band is one line of the timeline. Returns the label of its lane, safe to print. If lanes must
 * share bands, it returns their numbers, such as "128-255". */
char *time_words_band(const struct timeline *timeline, const struct time_grid *grid, uint32_t band);

/* Takes ownership of a band's label, and cuts out its middle to fit the width. */
char *time_words_elide_middle(char *label, int width, const char *ellipsis);

/* Returns a name that is safe to print, shortened to the width. */
char *time_words_label(const struct timeline *timeline, uint32_t label, int width,
                       const char *ellipsis);

/* Returns a ruler such as "|0 s      |2 s      |4 s", no wider than the axis. */
char *time_words_axis(struct time_axis axis);
