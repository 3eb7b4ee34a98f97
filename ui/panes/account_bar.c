#include "ui/panes/account_bar.h"

#include "base/array.h"
#include "present/number.h"
#include "present/summary_words.h"
#include "ui/summary_cache.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"

#include <math.h>

enum {
    BAR_AND_LEGEND_LINES = 2,
    MIN_HEIGHT_FOR_EFFICIENCY = 26, /* from this height on, a line is added for the efficiency */
};

/* Returns a new list of the parts. It is empty if there is only one, whose bar would say nothing.
 */
static shown_part_list parts_to_draw(const struct summary *summary)
{
    shown_part_list parts = summary ? summary_parts(summary) : (shown_part_list){0};
    if (parts.count < 2)
        array_free(&parts);
    return parts;
}

/* Where colours cannot tell the parts apart, each has a pattern of its own. */
static const char *part_glyph(size_t position, const char *solid_glyph)
{
    return theme_has_256_colours() && theme_has_blocks()
               ? solid_glyph
               : theme_glyphs()->patterns[position < PATTERNS ? position : PATTERNS - 1];
}

static void draw_bar(const shown_part_list *parts, struct area area)
{
    double total_share = 0;
    array_each (part, parts)
        total_share += fmax(0, part->share);
    double drawn_share = 0;
    struct pen pen = pen_in(area, 0, 1);
    for (size_t at = 0; at < parts->count && total_share > 0; at++) {
        drawn_share += fmax(0, parts->items[at].share);
        pen.end = area.left + 1 + (int)lround((area.width - 2) * drawn_share / total_share);
        paint_fill(&pen, STYLE_FOREGROUND + parts->items[at].colour,
                   part_glyph(at, theme_glyphs()->vertical_fill[7]));
    }
}

/* Draws the lines that fall in the area, and returns how many it needs. Parts under 1% are named
 * only where a line has room left. */
static int draw_legend(const shown_part_list *parts, struct area area)
{
    int line = 0;
    int x = 1;
    for (size_t at = 0; at < parts->count; at++) {
        const struct shown_part *part = &parts->items[at];
        bool needs_decimal = part->share < 0.0095; /* it is shown as 0.9% or less */
        struct number share =
            needs_decimal ? number_percent(part->share) : number_whole_percent(part->share);
        int width = 3 + paint_width(part->long_name) + paint_width(share.text);
        if (x > 1 && x + width >= area.width) {
            if (part->share < 0.01)
                break;
            line++;
            x = 1;
        }
        struct pen pen = pen_in(area, line, x);
        paint(&pen, STYLE_FOREGROUND + part->colour, part_glyph(at, theme_glyphs()->swatch));
        paint_format(&pen, STYLE_PLAIN, " %s ", part->long_name);
        paint(&pen, STYLE_TITLE, share.text);
        x += width + 3;
    }
    return line + 1;
}

int account_bar_height(const struct browser *browser, struct area room)
{
    const struct summary *summary = summary_cache_get(browser);
    shown_part_list parts = parts_to_draw(summary);
    int legend_lines = draw_legend(&parts, (struct area){.width = room.width});
    int height = parts.count ? 1 + clamp(legend_lines, 1, room.height / 8) +
                                   (room.height >= MIN_HEIGHT_FOR_EFFICIENCY)
                             : 0;
    array_free(&parts);
    return summary ? height : BAR_AND_LEGEND_LINES + (room.height >= MIN_HEIGHT_FOR_EFFICIENCY);
}

void account_bar_draw(const struct browser *browser, struct area area)
{
    const struct summary *summary = summary_cache_get(browser);
    shown_part_list parts = parts_to_draw(summary);
    draw_bar(&parts, area);
    int line = 1 + draw_legend(&parts, area_below(area, 1));
    struct pen pen = pen_in(area, line, 1);
    if (parts.count && summary_efficiency_line(summary))
        paint(&pen, STYLE_FAINT, summary_efficiency_line(summary));
    array_free(&parts);
}
