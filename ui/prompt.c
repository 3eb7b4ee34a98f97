#include "ui/prompt.h"

#include "base/array.h"
#include "ui/navigate.h"
#include "ui/term/keys.h"
#include "ui/term/line_edit.h"
#include "view/row_path.h"

void prompt_open(struct browser *browser, const struct prompt *prompt, const char *earlier)
{
    browser->prompt = prompt;
    browser->earlier_text = earlier;
    browser->preview_due = false;
    line_edit_set(&browser->line, "");
    bookmark_free(&browser->origin);
    browser->origin = bookmark_here(browser);
    array_free(&browser->origin_open);
    browser->origin_open = open_rows_of(current_tab(browser)->view);
}

void prompt_preview(struct browser *browser)
{
    if (browser->prompt && browser->prompt->preview && browser->preview_due)
        browser->prompt->preview(browser, browser_keep(browser, "%s", browser->line.text));
    browser->preview_due = false;
}

static void finish(struct browser *browser)
{
    const struct prompt *prompt = browser->prompt;
    /* Its answer may be to open another prompt. */
    if (prompt->accept(browser, browser_keep(browser, "%s", browser->line.text)) &&
        browser->prompt == prompt)
        browser->prompt = NULL;
    browser->preview_due = false;
}

void prompt_key(struct browser *browser, key_code key)
{
    const struct prompt *prompt = browser->prompt;
    if (key == KEY_ESCAPE || (key == FUNCTION_KEY(KEY_BACKSPACE) && !browser->line.text[0])) {
        browser->prompt = NULL;
        if (prompt->cancel)
            prompt->cancel(browser);
    } else if (key == FUNCTION_KEY(KEY_UP) && browser->earlier_text && !prompt->takes_one_key) {
        line_edit_set(&browser->line, browser->earlier_text);
        browser->preview_due = true;
    } else {
        browser->preview_due |= line_edit_key(&browser->line, key);
        if (key == '\n' || prompt->takes_one_key)
            finish(browser);
    }
}
