#include "present/time_words.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/profile.h"
#include "present/shorten.h"
#include "present/wording.h"
#include "study/threads/lanes.h"
#include "view/time_axis.h"
#include "view/timeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *time_words_naming(struct timeline_naming naming)
{
    return naming.by_activity                ? format_text("by activity")
           : naming.depth == DEPTH_OWN_CODE  ? format_text("by procedure")
           : naming.depth == DEPTH_INNERMOST ? format_text("by innermost frame")
                                             : format_text("at depth %d", naming.depth);
}

char *time_words_band(const struct timeline *timeline, const struct time_grid *grid, uint32_t band)
{
    uint32_t first = time_grid_lane(grid, band);
    uint32_t last = time_grid_lane(grid, band + 1) - 1;
    if (grid->bands < grid->lane_count)
        return first < last ? format_text("%u-%u", first, last) : format_text("%u", first);
    return text_sanitize(timeline_lane_text(timeline, first));
}

static const char *next_character(const char *at)
{
    do
        at++;
    while ((*at & 0xc0) == 0x80);
    return at;
}

char *time_words_elide_middle(char *label, int width, const char *ellipsis)
{
    if (text_width(label) <= width)
        return label;
    char *start = shorten_clip(format_text("%s", label), width / 2, ellipsis);
    /* Shorten the tail until it fits. A very long one is halved, to avoid quadratic time. */
    const char *end = label;
    while (*end && text_width(start) + text_width(end) > width)
        end = strlen(end) > 8 * (size_t)width + 8 ? next_character(end + strlen(end) / 2)
                                                  : next_character(end);
    char *fitted = format_text("%s%s", start, end);
    free(start);
    free(label);
    return fitted;
}

char *time_words_label(const struct timeline *timeline, uint32_t label, int width,
                       const char *ellipsis)
{
    const struct profile *profile = timeline->run->profile;
    name_id file =
        timeline->naming.by_activity ? NO_NAME : profile->procedures.items[label].place.file;
    return shorten_clip(shorten_name(timeline_label_text(timeline, label),
                                     profile_text(profile, file), width, ellipsis),
                        width, ellipsis);
}

char *time_words_axis(struct time_axis axis)
{
    enum { COLUMNS_PER_TICK = 10 };
    int64_t step = axis_round_step(axis, COLUMNS_PER_TICK);
    struct text_stream line;
    FILE *out = text_stream_open(&line);
    int used = 0;
    for (int64_t tick = axis.range.from / step + (axis.range.from % step != 0);
         tick <= (axis.range.to - 1) / step; tick++) {
        int column = (int)axis_column_at(axis, tick * step);
        char *moment = wording_of_moment(tick * step, step);
        if ((!used || column > used) && (size_t)column + 1 + strlen(moment) <= axis.columns)
            used += fprintf(out, "%*s|%s", column - used, "", moment);
        free(moment);
    }
    return text_stream_close(&line);
}
