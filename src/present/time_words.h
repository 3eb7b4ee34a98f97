/* The words around a timeline's cells. Each gives a new string. */
#pragma once

#include "view/time_grid.h"

/* "by activity", "at depth 3" */
char *time_words_naming(struct timeline_naming naming);

/* Its lane's label, or the positions of its lanes: "128-255". Inert. */
char *time_words_band(const struct timeline *timeline, const struct time_grid *grid, uint32_t band);

/* Takes over such a label, and cuts it to a width where it tells least: in its middle. */
char *time_words_fit(char *label, int width, const char *ellipsis);

/* Inert, and shortened to the width. */
char *time_words_label(const struct timeline *timeline, uint32_t label, int width,
                       const char *ellipsis);

/* As wide as the axis at most: "|0 s      |2 s      |4 s". */
char *time_words_axis(struct time_axis axis);
