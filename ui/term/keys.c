#include "ui/term/keys.h"

#include "base/memory.h"

#include <stdio.h>

/* clang-format off */
#define F(code) FUNCTION_KEY(KEY_##code)
const struct binding bindings[ACTION_COUNT] = {
    [ACTION_UP]             = {{F(UP), 'k'}, "Move", "the row above"},
    [ACTION_DOWN]           = {{F(DOWN), 'j'}, NULL, "the row below"},
    [ACTION_LEFT]           = {{F(LEFT), 'h'}, NULL, "close the row, or go to its parent"},
    [ACTION_RIGHT]          = {{F(RIGHT), 'l'}, NULL, "open the row, or go into it"},
    [ACTION_PAGE_UP]        = {{F(PPAGE)}, NULL, "a page up"},
    [ACTION_PAGE_DOWN]      = {{F(NPAGE)}, NULL, "a page down"},
    [ACTION_FIRST]          = {{F(HOME), 'g'}, NULL, "the first row"},
    [ACTION_LAST]           = {{F(END), 'G'}, NULL, "the last row"},
    [ACTION_ENTER]          = {{'\n'}, NULL, "open or close; in the thread plot, show that thread"},
    [ACTION_TOGGLE]         = {{' '}, NULL, "open or close"},
    [ACTION_OPEN_ALL]       = {{'*'}, NULL, "open everything below that matters"},
    [ACTION_CLOSE_ALL]      = {{'-'}, NULL, "close all"},
    [ACTION_HOT_PATH]       = {{'H'}, NULL, "follow the hot path from here"},

    [ACTION_SUMMARY]        = {{'0'}, "Views", "summary: what is wrong; Enter shows a finding's evidence"},
    [ACTION_TREE_VIEW]      = {{'1'}, NULL, "tree: the calling contexts, top down"},
    [ACTION_CALLERS_VIEW]   = {{'2'}, NULL, "callers: who calls each procedure"},
    [ACTION_CALLEES_VIEW]   = {{'3'}, NULL, "callees: what each procedure calls"},
    [ACTION_FLAT_VIEW]      = {{'4'}, NULL, "flat: each procedure over all contexts"},
    [ACTION_NEXT_VIEW]      = {{'\t'}, NULL, "the next view"},
    [ACTION_CALLERS]        = {{'c'}, NULL, "callers of this procedure"},
    [ACTION_CALLEES]        = {{'C'}, NULL, "callees of this procedure"},
    [ACTION_GROUP]          = {{'b'}, NULL, "flat by line, file, module, activity, and so on"},
    [ACTION_FLAME]          = {{'F'}, NULL, "flame graph, on or off"},
    [ACTION_ZOOM]           = {{'z'}, NULL, "zoom to this row"},
    [ACTION_BACK]           = {{F(BACKSPACE)}, NULL, "go back: undo a zoom, a jump, a hiding or a thread"},

    [ACTION_SEARCH]         = {{'/'}, "Find", "search by regex; module: or file: in front picks the field"},
    [ACTION_NEXT_MATCH]     = {{'n'}, NULL, "the next match"},
    [ACTION_PREVIOUS_MATCH] = {{'N'}, NULL, "the previous match"},
    [ACTION_FILTER]         = {{'&'}, NULL, "show only what matches, and the paths to it"},
    [ACTION_HIDE]           = {{'x'}, NULL, "fold matching frames into their callers; empty shows all"},
    [ACTION_COLLAPSE]       = {{'X'}, NULL, "let matching frames take all below them; empty opens all"},
    [ACTION_OWN_CODE]       = {{'o'}, NULL, "only your own code and its library calls; on or off"},

    [ACTION_SORT_LEFT]      = {{'<'}, "Columns", "sort by the column to the left"},
    [ACTION_SORT_RIGHT]     = {{'>'}, NULL, "sort by the column to the right"},
    [ACTION_REVERSE]        = {{'r'}, NULL, "reverse the order"},
    [ACTION_COLUMNS_LEFT]   = {{'['}, NULL, "scroll the columns left"},
    [ACTION_COLUMNS_RIGHT]  = {{']'}, NULL, "scroll the columns right"},
    [ACTION_METRICS]        = {{'m'}, NULL, "choose metrics"},
    [ACTION_DERIVE]         = {{'='}, NULL, "derive a metric from a formula"},
    [ACTION_IMBALANCE]      = {{'I'}, NULL, "sort by imbalance, with min, mean and max; on or off"},
    [ACTION_PER]            = {{'p'}, NULL, "spread over each worker, rank, node or thread, in turn"},

    [ACTION_SOURCE]         = {{'s'}, "Panes", "source pane, on or off"},
    [ACTION_SOURCE_PLACE]   = {{'S'}, NULL, "source: the definition, or each call site in turn"},
    [ACTION_EDIT]           = {{'e'}, NULL, "open the source in $EDITOR"},
    [ACTION_ASSEMBLY]       = {{'a'}, NULL, "instructions of this procedure, on or off"},
    [ACTION_THREADS]        = {{'t'}, NULL, "plot the row over workers or runs; Left and Right pick one"},
    [ACTION_PANE_DOWN]      = {{'J'}, NULL, "scroll the source down; the next thread"},
    [ACTION_PANE_UP]        = {{'K'}, NULL, "scroll the source up; the previous thread"},
    [ACTION_PANE_NEXT]      = {{'}'}, NULL, "the next hot line; the thread with the most"},
    [ACTION_PANE_PREVIOUS]  = {{'{'}, NULL, "the previous hot line; the thread with the least"},
    [ACTION_DETAILS]        = {{'i'}, NULL, "details of the row and the profile"},

    [ACTION_TIMELINE]       = {{'T'}, "Timeline", "on or off; Left, Right, J and K move, Enter goes to the cell's context, b names by activity, { and } by depth"},
    [ACTION_TIME_ZOOM]      = {{'+'}, NULL, "zoom in; - zooms out"},
    [ACTION_TIME_RANGE]     = {{'|'}, NULL, "keep the rows to the time that is shown; [ and ] set one end"},
    [ACTION_TIME_BANDS]     = {{'B'}, NULL, "scroll the lanes that do not fit, or band them"},

    [ACTION_PAUSE]          = {{'P'}, "A running job", "pause the refreshing, or go on"},
    [ACTION_RECENT]         = {{'L'}, NULL, "only the last 5 seconds, or all so far"},

    [ACTION_COPY]           = {{'y'}, "Take away", "copy the row and its path through the terminal"},
    [ACTION_COPY_COMMAND]   = {{'Y'}, NULL, "show and copy the command that prints this view"},
    [ACTION_WRITE]          = {{'w'}, NULL, "write the view to a file: text, .csv, .json or .folded"},

    [ACTION_HELP]           = {{'?'}, "Other", "this help"},
    [ACTION_REDRAW]         = {{CONTROL('L')}, NULL, "draw the screen again"},
    [ACTION_CANCEL]         = {{KEY_ESCAPE}, NULL, "stop work; close a pane; end a search or filter"},
    [ACTION_QUIT]           = {{'q'}, NULL, "quit"},
};

static const struct {
    key_code key;
    const char *name;
} spelt[] = {
    {F(UP), "Up"}, {F(DOWN), "Down"}, {F(LEFT), "Left"}, {F(RIGHT), "Right"},
    {F(PPAGE), "PageUp"}, {F(NPAGE), "PageDown"}, {F(HOME), "Home"}, {F(END), "End"},
    {F(BACKSPACE), "Backspace"}, {'\n', "Enter"}, {' ', "Space"}, {'\t', "Tab"},
    {KEY_ESCAPE, "Esc"}, {CONTROL('L'), "Ctrl-L"},
};
/* clang-format on */

enum action action_of_key(key_code key)
{
    for (enum action action = 0; key && action < ACTION_COUNT; action++)
        for (size_t i = 0; i < MOST_KEYS; i++)
            if (bindings[action].keys[i] == key)
                return action;
    return ACTION_NONE;
}

struct key_name name_of_key(key_code key)
{
    struct key_name name = {{(char)key}};
    for (size_t i = 0; i < COUNT_OF(spelt); i++)
        if (spelt[i].key == key)
            snprintf(name.text, sizeof name.text, "%s", spelt[i].name);
    return name;
}
