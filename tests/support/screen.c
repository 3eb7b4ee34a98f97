#include "tests/support/screen.h"

#include "base/scan.h"
#include "tests/support/shell.h"

#include <wchar.h>

static struct options options;
static struct session session;
static struct browser *browser;
static const char *sent_path;

void screen_start_on(const char *terminal, int columns, int lines, const char *arguments)
{
    screen_close();
    struct error error = {0};
    cr_assert_eq(open_command_line(arguments, &options, &session, &error), 0, "%s", error.text);
    sent_path = scratch_text("terminal", "");
    cr_assert(
        terminal_open_on(terminal, fopen("/dev/null", "r"), fopen(sent_path, "w"), true, &error),
        "%s", error.text);
    resize_term(lines, columns);
    browser = browser_new(&session);
    browser_show(browser);
}

void screen_open_on(const char *terminal, int columns, int lines, const char *arguments)
{
    bool names_view = strstr(arguments, "--view=") || strstr(arguments, "--group-by") ||
                      strstr(arguments, "--focus");
    screen_start_on(terminal, columns, lines,
                    names_view ? arguments : keep(format_text("--view=tree %s", arguments)));
}

void screen_open_overview(const char *format, ...)
{
    screen_start_on("xterm-256color", 80, 24, FORMATTED(format));
    browser_idle(browser);
}

void screen_open(const char *format, ...)
{
    screen_open_on("xterm-256color", 80, 24, FORMATTED(format));
}

void screen_close(void)
{
    if (!browser)
        return;
    browser_free(browser);
    browser = NULL;
    terminal_close();
    session_close(&session);
    options_free(&options);
}

struct browser *screen_browser(void)
{
    return browser;
}

void send_event(struct event event)
{
    browser_handle(browser, event);
    browser_show(browser);
    if (in_overview(browser))
        browser_idle(browser);
}

static key_code key_named(const char *name)
{
    for (enum action action = 0; name[1] && action < ACTION_COUNT; action++)
        if (strcmp(name_of_key(bindings[action].keys[0]).text, name) == 0)
            return bindings[action].keys[0];
    cr_assert_eq(name[1], '\0', "no key is named %s", name);
    return name[0];
}

void press(const char *keys)
{
    while (*(keys = skip_blanks(keys))) {
        int size = (int)strcspn(keys, " ");
        send_event(
            (struct event){EVENT_KEY, .key = key_named(keep(format_text("%.*s", size, keys)))});
        keys += size;
    }
}

void type(const char *text)
{
    for (; *text; text++)
        send_event((struct event){EVENT_KEY, .key = *text});
}

void click(int x, int y)
{
    send_event((struct event){EVENT_CLICK, .x = x, .y = y});
}

void resize_to(int columns, int lines)
{
    resize_term(lines, columns);
    send_event((struct event){.kind = EVENT_RESIZE});
}

const char *screen_text(void)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int y = 0; y < LINES; y++) {
        wchar_t line[1024] = {0};
        mvinnwstr(y, 0, line, COLS);
        size_t end = wcslen(line);
        while (end && line[end - 1] == L' ')
            line[--end] = L'\0';
        fprintf(out, "%ls\n", line);
    }
    fclose(out);
    return keep(text);
}

const char *selected_line(void)
{
    const char *line = strstr(screen_text(), "\n>");
    cr_assert_not_null(line, "nothing is selected in:\n%s", screen_text());
    return keep(format_text("%.*s", (int)strcspn(line + 1, "\n"), line + 1));
}

const char *screen_bytes(void)
{
    return file_text(sent_path);
}

const char *example_folder(void)
{
    const char *folder = keep(format_text("%s/example", scratch_folder()));
    cr_assert_eq(shell("'%s/data/make-example' '%s'", SOURCE_DIR, folder).status, 0);
    return folder;
}
