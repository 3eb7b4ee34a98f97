#include "ui/command_list.h"

#include "base/scan.h"
#include "ui/actions.h"
#include "ui/prompt.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"

#include <string.h>
#include <strings.h>

enum fit { IS_ITS_NAME, STARTS_ITS_NAME, IS_IN_ITS_NAME, IS_IN_ITS_HELP, NO_MATCH };

static bool starts_a_word(const char *sentence, const char *text)
{
    for (const char *at = sentence; (at = strcasestr(at, text)); at++)
        if (at == sentence || at[-1] == ' ')
            return true;
    return false;
}

static enum fit fit_of(const struct binding *binding, const char *text)
{
    return strcasecmp(binding->name, text) == 0                  ? IS_ITS_NAME
           : strncasecmp(binding->name, text, strlen(text)) == 0 ? STARTS_ITS_NAME
           : starts_a_word(binding->name, text)                  ? IS_IN_ITS_NAME
           : starts_a_word(binding->help, text)                  ? IS_IN_ITS_HELP
                                                                 : NO_MATCH;
}

struct commands {
    enum action actions[ACTION_COUNT];
    int count;
};

/* Lists the commands that match the typed text, the best first, and keeps the choice inside the
 * list. A command that is unavailable now is listed too, so that the user can learn why, but only
 * if at least SHORTEST_QUERY bytes were typed, and either its name starts with them or no better
 * match has been listed. */
static struct commands list_commands(struct browser *browser)
{
    enum { SHORTEST_QUERY = 4 };
    const char *text = skip_blanks(browser->typing.line.text);
    struct commands commands = {0};
    for (enum fit fit = 0; fit < NO_MATCH; fit++) {
        for (int applies = 1; applies >= 0; applies--) {
            bool is_listed = applies || (strlen(text) >= SHORTEST_QUERY &&
                                         (fit <= STARTS_ITS_NAME || !commands.count));
            for (enum action action = ACTION_NONE + 1; is_listed && action < ACTION_COUNT; action++)
                if (fit_of(&bindings[action], text) == fit &&
                    (action_why_not(browser, action) == NULL) == applies)
                    commands.actions[commands.count++] = action;
        }
    }
    browser->typing.choice = clamp(browser->typing.choice, 0, commands.count - 1);
    return commands;
}

static void draw_command(struct browser *browser, struct area area, int line, enum action action)
{
    enum { KEY_COLUMN = 20, HELP_COLUMN = 23 };
    struct pen pen = pen_in(area, line, 2);
    const char *why_not = action_why_not(browser, action);
    paint(&pen, why_not ? STYLE_FAINT : STYLE_TITLE, bindings[action].name);
    pen.x = KEY_COLUMN;
    paint(&pen, STYLE_KEY, key_of(action).text);
    pen.x = pen.x < HELP_COLUMN ? HELP_COLUMN : pen.x + 2;
    paint(&pen, why_not ? STYLE_FAINT : STYLE_PLAIN, why_not ? why_not : bindings[action].help);
}

static void draw_list(struct browser *browser, int last, int most_lines)
{
    struct commands commands = list_commands(browser);
    int shown = clamp(commands.count, 1, most_lines - 1);
    if (most_lines < 2)
        return;
    struct area area = {last - shown, shown + 1, 0, COLS, true};
    paint_erase(area);
    paint_rule(area, "Commands: type a word, choose with the arrows, and press Enter");
    if (!commands.count) {
        struct pen pen = pen_in(area, 1, 2);
        paint(&pen, STYLE_WARNING, "No command has that word.");
        return;
    }
    int first = clamp(browser->typing.choice - shown + 1, 0, commands.count);
    for (int line = 0; line < shown; line++)
        draw_command(browser, area, 1 + line, commands.actions[first + line]);
    paint_selection(area, 1 + browser->typing.choice - first);
}

static bool run_choice(struct browser *browser, const char *text)
{
    (void)text;
    struct commands commands = list_commands(browser);
    if (!commands.count)
        return false;
    browser->prompt = NULL;
    act(browser, commands.actions[browser->typing.choice]);
    /* The action may have opened a prompt, even this one. */
    return false;
}

void command_list_open(struct browser *browser)
{
    static const struct prompt prompt = {":", run_choice, .draw_list = draw_list, .chooses = true};
    prompt_open(browser, &prompt, NULL);
}
