#include "ui/prompt.h"

#include "base/array.h"
#include "ui/browser.h"
#include "ui/navigate.h"
#include "ui/term/keys.h"
#include "ui/term/line_edit.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "view/row_path.h"

void typing_free(struct typing *typing)
{
    bookmark_free(&typing->origin);
    array_free(&typing->origin_open);
}

void prompt_open(struct browser *browser, const struct prompt *prompt, const char *earlier_text)
{
    browser->prompt = prompt;
    browser->typing.earlier_text = earlier_text;
    browser->typing.preview_due = false;
    browser->typing.selected_entry = 0;
    line_edit_set(&browser->typing.line, "");
    typing_free(&browser->typing);
    browser->typing.origin = bookmark_here(browser);
    browser->typing.origin_open = open_rows_save(current_tab(browser)->view);
}

void prompt_preview(struct browser *browser)
{
    if (browser->prompt && browser->prompt->preview && browser->typing.preview_due)
        browser->prompt->preview(browser, browser_intern(browser, "%s", browser->typing.line.text));
    browser->typing.preview_due = false;
}

static void accept_text(struct browser *browser)
{
    const struct prompt *prompt = browser->prompt;
    /* Accepting the text may open another prompt. */
    if (prompt->accept(browser, browser_intern(browser, "%s", browser->typing.line.text)) &&
        browser->prompt == prompt)
        browser->prompt = NULL;
    browser->typing.preview_due = false;
}

void prompt_key(struct browser *browser, key_code key)
{
    const struct prompt *prompt = browser->prompt;
    /* Only function keys move in a list, since a letter such as j must be typed into the line. */
    bool moves_in_list = prompt->has_selectable_list && key >= FUNCTION_KEY(0) &&
                         scroll_distance(action_of_key(key), 2);
    if (key == KEY_ESCAPE ||
        (key == FUNCTION_KEY(KEY_BACKSPACE) && !browser->typing.line.text[0])) {
        browser->prompt = NULL;
        if (prompt->cancel)
            prompt->cancel(browser);
    } else if (moves_in_list) {
        browser->typing.selected_entry =
            clamp(browser->typing.selected_entry + scroll_distance(action_of_key(key), LINES / 2),
                  0, ACTION_COUNT);
    } else if (key == FUNCTION_KEY(KEY_UP) && browser->typing.earlier_text &&
               !prompt->takes_one_key) {
        line_edit_set(&browser->typing.line, browser->typing.earlier_text);
        browser->typing.preview_due = true;
    } else {
        if (line_edit_key(&browser->typing.line, key)) {
            browser->typing.preview_due = true;
            browser->typing.selected_entry = 0;
        }
        if (key == '\n' || prompt->takes_one_key)
            accept_text(browser);
    }
}
