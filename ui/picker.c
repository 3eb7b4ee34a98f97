#include "ui/picker.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/path.h"
#include "present/number.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"

#include <time.h>

enum { FIRST_LINE = 2, MARK_WIDTH = 10, DETAILS_WIDTH = 46, FAILURE_LINES = 3 };

/* The cursor starts on the newest profile, which is most often the wanted one. */
struct picker picker_start(const char *folder, const catalog *entries)
{
    struct picker picker = {folder, entries, .baseline = -1, .run = -1};
    for (int at = 0; at < (int)entries->count; at++)
        if (entries->items[at].totals.last_write > entries->items[picker.cursor].totals.last_write)
            picker.cursor = at;
    return picker;
}

static void toggle_mark(struct picker *picker)
{
    if (picker->cursor == picker->baseline)
        picker->baseline = -1;
    else if (picker->cursor == picker->run)
        picker->run = -1;
    else
        *(picker->baseline < 0 ? &picker->baseline : &picker->run) = picker->cursor;
}

/* If only the baseline is marked, it is compared with the entry under the cursor. */
static void choose(struct picker *picker)
{
    picker->run = picker->run < 0 ? picker->cursor : picker->run;
    picker->baseline = picker->baseline == picker->run ? -1 : picker->baseline;
    picker->is_done = true;
}

void picker_handle(struct picker *picker, struct event event)
{
    int count = (int)picker->entries->count;
    picker->failure = (struct error){0};
    int clicked = picker->scroll.first + event.y - FIRST_LINE;
    enum action action = event.kind == EVENT_KEY      ? action_of_key(event.key)
                         : event.kind == EVENT_HANGUP ? ACTION_QUIT
                         : event.kind == EVENT_WHEEL  ? (event.down ? ACTION_DOWN : ACTION_UP)
                                                      : ACTION_NONE;
    if (event.kind == EVENT_CLICK && event.y >= FIRST_LINE &&
        event.y < FIRST_LINE + picker->scroll.height && clicked < count) {
        action = event.x < MARK_WIDTH        ? ACTION_TOGGLE
                 : clicked == picker->cursor ? ACTION_ENTER
                                             : ACTION_NONE;
        picker->cursor = clicked;
    }
    picker->cursor =
        clamp(picker->cursor + scroll_distance(action, picker->scroll.height), 0, count - 1);
    bool is_marked = picker->cursor == picker->baseline || picker->cursor == picker->run;
    if (action == ACTION_TOGGLE || action == (is_marked ? ACTION_LEFT : ACTION_RIGHT))
        toggle_mark(picker);
    else if (action == ACTION_ENTER)
        choose(picker);
    else if (action == ACTION_QUIT || action == ACTION_CANCEL)
        picker->baseline = picker->run = -1;
    picker->is_done |= action == ACTION_QUIT;
}

static void draw_entry(const struct picker *picker, int position, struct pen pen, int name_width)
{
    const struct catalog_entry *entry = &picker->entries->items[position];
    paint(&pen, STYLE_WARNING,
          position == picker->baseline ? "baseline"
          : position == picker->run    ? "this run"
                                       : "");
    paint_format(&(struct pen){pen.y, MARK_WIDTH + 1, MARK_WIDTH + 1 + name_width}, STYLE_PLAIN,
                 "%s%s", path_basename(entry->path), path_is_directory(entry->path) ? "/" : "");
    char date[32] = "";
    struct tm local_time;
    if (localtime_r(&(time_t){entry->totals.last_write}, &local_time))
        strftime(date, sizeof date, "%F %R", &local_time);
    pen.x = MARK_WIDTH + 1 + name_width;
    paint_format(&pen, STYLE_FAINT, "  %-15s", entry->format);
    paint_right(&pen, 10, STYLE_FAINT,
                number_with_digits((double)entry->totals.bytes, "bytes", 3).text);
    paint_format(&pen, STYLE_FAINT, "  %s", date);
}

static void draw_hint(struct pen *pen, enum action action, const char *word)
{
    paint_format(pen, STYLE_KEY, " %s", action_key_name(action).text);
    paint_format(pen, STYLE_PLAIN, " %s ", word);
}

void picker_draw(struct picker *picker)
{
    int count = (int)picker->entries->count;
    int name_width = 0;
    array_each (entry, picker->entries)
        name_width = clamp(paint_width(path_basename(entry->path)) + 1, name_width,
                           clamp(COLS - MARK_WIDTH - DETAILS_WIDTH, COLS / 3, COLS));
    erase();
    paint_format(&(struct pen){0, 1, COLS}, STYLE_TITLE, "%s holds %d profile%s", picker->folder,
                 count, count > 1 ? "s" : "");
    struct area area = {FIRST_LINE - 1, LINES - FIRST_LINE, 0, COLS, true};
    paint_title_bar(area, "Open one, or mark two to compare");
    area = area_below(area, 1);
    scroll_fit(&picker->scroll, count, area.height);
    scroll_to(&picker->scroll, picker->cursor, 1);
    for (int line = 0; line < area.height && picker->scroll.first + line < count; line++)
        draw_entry(picker, picker->scroll.first + line, pen_in(area, line, 2), name_width);
    paint_selection(area, picker->cursor - picker->scroll.first);

    const char *failure = picker->failure.text;
    for (int y = LINES - 1 - FAILURE_LINES; *failure && y < LINES - 1; y++) {
        paint_erase((struct area){y, 1, .width = COLS});
        failure = paint_wrapped(&(struct pen){y, 1, COLS}, STYLE_WARNING, failure);
    }
    struct pen pen = pen_on_line(LINES - 1);
    bool compares =
        picker->baseline >= 0 && (picker->run >= 0 || picker->cursor != picker->baseline);
    draw_hint(&pen, ACTION_ENTER, compares ? "compare" : "open");
    draw_hint(&pen, ACTION_RIGHT, picker->baseline < 0 ? "mark as the baseline" : "mark");
    draw_hint(&pen, ACTION_LEFT, "unmark");
    draw_hint(&pen, ACTION_QUIT, "quit");
    refresh();
}

void picker_run(struct picker *picker)
{
    picker->is_done = false;
    picker->baseline = picker->run = -1;
    while (!picker->is_done) {
        picker_draw(picker);
        picker_handle(picker, terminal_read(-1));
    }
}
