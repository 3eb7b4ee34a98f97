/* Keys in, screen out. curses draws into a scratch file, so nothing waits or sleeps. */
#pragma once

#include "tests/support/ask.h"
#include "ui/browser.h"

/* Like `ask`, but draws the browser's first screen. `terminal` is a TERM; glyphs follow the locale.
 */
void screen_start_on(const char *terminal, int columns, int lines, const char *arguments);
/* The same on the tree, unless the arguments name a view. */
void screen_open_on(const char *terminal, int columns, int lines, const char *arguments);
/* At 80x24, in ASCII: on the tree, and on the finished overview. */
void screen_open(const char *format, ...) PRINTF_LIKE(1, 2);
void screen_open_overview(const char *format, ...) PRINTF_LIKE(1, 2);
/* The suite's .fini. */
void screen_close(void);

/* Key names as the help spells them, or single characters, with blanks between. */
void press(const char *keys);
void type(const char *text);
void send_event(struct event event);
void click(int x, int y);
void resize_to(int columns, int lines);

/* Lines lose their trailing blanks. */
const char *screen_text(void);
/* The line that starts with ">", the first one if a pane has another. */
const char *selected_line(void);
/* All that was sent to the terminal. */
const char *screen_bytes(void);
struct browser *screen_browser(void);

/* A folder with the example's two runs, ranks included. */
const char *example_folder(void);

#define assert_screen(wanted)                                                                      \
    cr_assert_str_eq(screen_text(), wanted, "the screen is:\n%s", screen_text())
#define assert_shows(part) assert_contains(screen_text(), part)
#define assert_lacks(part)                                                                         \
    cr_assert_null(strstr(screen_text(), part), "%s is in:\n%s", part, screen_text())
#define assert_selected(part) assert_contains(selected_line(), part)
