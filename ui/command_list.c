#include "ui/command_list.h"

#include "base/scan.h"
#include "ui/actions.h"
#include "ui/prompt.h"
#include "ui/term/keys.h"
#include "ui/term/paint.h"

#include <string.h>
#include <strings.h>

/* How well the typed text matches a command, from best to worst. */
enum match_rank { EQUALS_NAME, PREFIX_OF_NAME, WORD_IN_NAME, WORD_IN_HELP, NO_MATCH };

static bool starts_a_word(const char *sentence, const char *text)
{
    for (const char *at = sentence; (at = strcasestr(at, text)); at++)
        if (at == sentence || at[-1] == ' ')
            return true;
    return false;
}

static enum match_rank rank_match(const struct binding *binding, const char *text)
{
    return strcasecmp(binding->name, text) == 0                  ? EQUALS_NAME
           : strncasecmp(binding->name, text, strlen(text)) == 0 ? PREFIX_OF_NAME
           : starts_a_word(binding->name, text)                  ? WORD_IN_NAME
           : starts_a_word(binding->help, text)                  ? WORD_IN_HELP
                                                                 : NO_MATCH;
}

struct commands {
    enum action actions[ACTION_COUNT];
    int count;
};

/* Lists the commands that match the typed text, best first, and clamps the selection to the list.
 * Unavailable commands are listed too, so that the user can read why they are unavailable, but only
 * once MIN_QUERY_LENGTH bytes are typed, and only if the command's name starts with the text or no
 * command is listed before them. */
static struct commands list_commands(struct browser *browser)
{
    enum { MIN_QUERY_LENGTH = 4 };
    const char *text = skip_blanks(browser->typing.line.text);
    struct commands commands = {0};
    for (enum match_rank rank = 0; rank < NO_MATCH; rank++) {
        for (int is_available = 1; is_available >= 0; is_available--) {
            bool is_listed = is_available || (strlen(text) >= MIN_QUERY_LENGTH &&
                                              (rank <= PREFIX_OF_NAME || !commands.count));
            for (enum action action = ACTION_NONE + 1; is_listed && action < ACTION_COUNT; action++)
                if (rank_match(&bindings[action], text) == rank &&
                    (action_why_not(browser, action) == NULL) == is_available)
                    commands.actions[commands.count++] = action;
        }
    }
    browser->typing.selected_entry = clamp(browser->typing.selected_entry, 0, commands.count - 1);
    return commands;
}

static void draw_command(struct browser *browser, struct area area, int line, enum action action)
{
    enum { KEY_COLUMN = 20, HELP_COLUMN = 23 };
    struct pen pen = pen_in(area, line, 2);
    const char *why_not = action_why_not(browser, action);
    paint(&pen, why_not ? STYLE_FAINT : STYLE_TITLE, bindings[action].name);
    pen.x = KEY_COLUMN;
    paint(&pen, STYLE_KEY, action_key_name(action).text);
    pen.x = pen.x < HELP_COLUMN ? HELP_COLUMN : pen.x + 2;
    paint(&pen, why_not ? STYLE_FAINT : STYLE_PLAIN, why_not ? why_not : bindings[action].help);
}

static void draw_list(struct browser *browser, int last_y, int max_lines)
{
    struct commands commands = list_commands(browser);
    int shown = clamp(commands.count, 1, max_lines - 1);
    if (max_lines < 2)
        return;
    struct area area = {last_y - shown, shown + 1, 0, COLS, true};
    paint_erase(area);
    paint_title_bar(area, "Commands: type a word, choose with the arrows, and press Enter");
    if (!commands.count) {
        struct pen pen = pen_in(area, 1, 2);
        paint(&pen, STYLE_WARNING, "No command has that word.");
        return;
    }
    int first = clamp(browser->typing.selected_entry - shown + 1, 0, commands.count);
    for (int line = 0; line < shown; line++)
        draw_command(browser, area, 1 + line, commands.actions[first + line]);
    paint_selection(area, 1 + browser->typing.selected_entry - first);
}

static bool run_choice(struct browser *browser, const char *text)
{
    (void)text;
    struct commands commands = list_commands(browser);
    if (!commands.count)
        return false;
    browser->prompt = NULL;
    act(browser, commands.actions[browser->typing.selected_entry]);
    /* Return false, so that the caller does not close a prompt that the action has opened. */
    return false;
}

void command_list_open(struct browser *browser)
{
    static const struct prompt prompt = {":", run_choice, .draw_list = draw_list,
                                         .has_selectable_list = true};
    prompt_open(browser, &prompt, NULL);
}
