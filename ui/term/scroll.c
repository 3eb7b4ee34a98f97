#include "ui/term/scroll.h"

#include "ui/term/paint.h"

#include <stdint.h>

int scroll_distance(enum action action, int height)
{
    enum { ALL_THE_WAY = 1 << 28 };
    int page = clamp(height - 1, 1, height);
    const int distances[ACTION_COUNT] = {
        [ACTION_UP] = -1,
        [ACTION_DOWN] = 1,
        [ACTION_PAGE_UP] = -page,
        [ACTION_PAGE_DOWN] = page,
        [ACTION_FIRST] = -ALL_THE_WAY,
        [ACTION_LAST] = ALL_THE_WAY,
    };
    return distances[action];
}

void scroll_fit(struct scroll *scroll, int count, int height)
{
    scroll->height = height;
    scroll->first = clamp(scroll->first, 0, count - height);
}

void scroll_by(struct scroll *scroll, int lines)
{
    scroll->first = clamp(scroll->first + lines, 0, INT32_MAX / 2);
}

void scroll_to(struct scroll *scroll, int line, int count)
{
    scroll->first = clamp(scroll->first, clamp(line + count - scroll->height, 0, line), line);
}
