/* The browser on a log that grows. */
#include "base/bytes.h"
#include "tests/support/screen.h"
#include "ui/live.h"

TestSuite(live, .fini = screen_close);

/* Writes the fixture's log as it was after so many seconds; it ends after 12. */
static const char *log_after(unsigned seconds)
{
    struct bytes log;
    cr_assert(bytes_map(&log, FIXTURES "/recording/growing/run.proftree", &(struct error){0}));
    static const char period[] =
        "\x10\x80\xad\xe2\x04"; /* the last field of each second's totals */
    const unsigned char *end = log.at;
    for (unsigned second = 0; second < seconds && second < 12; second++)
        end = (const unsigned char *)memmem(end, log.size - (size_t)(end - log.at), period,
                                            strlen(period)) +
              strlen(period);
    const char *path =
        scratch_bytes("run.proftree", log.at, seconds > 12 ? log.size : (size_t)(end - log.at));
    bytes_unmap(&log);
    return path;
}

static void grow_to(unsigned seconds)
{
    log_after(seconds);
    if (live_timeout(screen_browser()) >= 0)
        live_refresh(screen_browser());
    browser_show(screen_browser());
}

Test(live, a_refresh_keeps_the_cursor_the_open_rows_and_the_way_back)
{
    screen_open("%s", log_after(2));
    assert_shows("\n live\n");
    press("Up");
    assert_selected("solve");
    grow_to(8);
    assert_shows("8.000 s 100.0%");
    assert_shows("dump");
    assert_selected("solve");
    press("c");
    grow_to(9);
    assert_shows("[2 Callers]");
    assert_selected("solve");
    press("Backspace");
    assert_shows("[1 Tree]");
    assert_selected("10: solve");
}

Test(live, one_key_pauses_and_one_shows_the_last_seconds)
{
    screen_open("%s", log_after(6));
    press("L");
    assert_shows(" live  last 5 s\n");
    assert_shows("1.000 s  20.0%");
    grow_to(8);
    assert_shows("5.000 s 100.0%");
    assert_lacks("20.0%");
    press("L P");
    grow_to(10);
    assert_shows("\n paused\n");
    assert_shows("8.000 s 100.0%");
    press("P");
    grow_to(13);
    assert_shows("12.00 s 100.0%");
    assert_shows("The recording has ended.");
    cr_assert_eq(live_timeout(screen_browser()), -1);
}

Test(live, every_pane_outlasts_a_refresh)
{
    static const char *const keys[] = {"0", "s", "T", "T +", "F", "4 b", "o", "z", "I"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        screen_open("%s", log_after(3));
        press(keys[i]);
        const struct pane *pane = screen_browser()->side_pane;
        grow_to(7);
        cr_assert_eq(screen_browser()->side_pane, pane);
        assert_shows("\n live");
        cr_assert(strstr(screen_text(), "7.0") || strstr(screen_text(), "28.6%"), "%s",
                  screen_text());
    }
}

Test(live, a_log_that_breaks_pauses_it)
{
    screen_open("%s", log_after(3));
    scratch_text("run.proftree", "main;solve 3\n");
    live_refresh(screen_browser());
    browser_show(screen_browser());
    assert_shows("is no longer a recording");
    assert_shows("3.000 s 100.0%");
}

Test(live, the_tree_opens_on_the_workers_and_not_on_sleeping_helpers)
{
    screen_open("recording/launched");
    assert_selected("app.c:20");
    assert_shows("only the workers");
    assert_lacks("poll");
    type(":helpers\n");
    press("4 g");
    assert_selected("poll");
}
