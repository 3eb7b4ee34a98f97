/* Every key, its action and its help, in one table. */
#pragma once

#include <curses.h>

/* A character, or one of curses' KEY_ codes moved out of their way. */
typedef int key_code;
#define FUNCTION_KEY(code) (0x200000 + (code))
#define CONTROL(letter) ((letter)&0x1f)
enum { KEY_ESCAPE = 27 };

enum action {
    ACTION_NONE,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_ENTER,
    ACTION_TOGGLE,
    ACTION_OPEN_ALL,
    ACTION_CLOSE_ALL,
    ACTION_HOT_PATH,
    ACTION_SUMMARY,
    ACTION_TREE_VIEW,
    ACTION_CALLERS_VIEW,
    ACTION_CALLEES_VIEW,
    ACTION_FLAT_VIEW,
    ACTION_NEXT_VIEW,
    ACTION_CALLERS,
    ACTION_CALLEES,
    ACTION_GROUP,
    ACTION_FLAME,
    ACTION_ZOOM,
    ACTION_BACK,
    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_FILTER,
    ACTION_HIDE,
    ACTION_COLLAPSE,
    ACTION_OWN_CODE,
    ACTION_SORT_LEFT,
    ACTION_SORT_RIGHT,
    ACTION_REVERSE,
    ACTION_COLUMNS_LEFT,
    ACTION_COLUMNS_RIGHT,
    ACTION_METRICS,
    ACTION_DERIVE,
    ACTION_IMBALANCE,
    ACTION_PER,
    ACTION_SOURCE,
    ACTION_SOURCE_PLACE,
    ACTION_EDIT,
    ACTION_ASSEMBLY,
    ACTION_THREADS,
    ACTION_PANE_DOWN,
    ACTION_PANE_UP,
    ACTION_PANE_NEXT,
    ACTION_PANE_PREVIOUS,
    ACTION_DETAILS,
    ACTION_TIMELINE,
    ACTION_TIME_ZOOM,
    ACTION_TIME_RANGE,
    ACTION_TIME_BANDS,
    ACTION_PAUSE,
    ACTION_RECENT,

    ACTION_COPY,
    ACTION_COPY_COMMAND,
    ACTION_WRITE,
    ACTION_HELP,
    ACTION_REDRAW,
    ACTION_CANCEL,
    ACTION_QUIT,
    ACTION_COUNT,
};

enum { MOST_KEYS = 2 };

struct binding {
    key_code keys[MOST_KEYS];
    const char *group; /* starts a new one, or NULL */
    const char *help;
};

/* By action; the first is empty. */
extern const struct binding bindings[ACTION_COUNT];

enum action action_of_key(key_code key);

struct key_name {
    char text[12];
};

struct key_name name_of_key(key_code key);

/* For messages, which so cannot name a key that has moved. */
static inline struct key_name key_of(enum action action)
{
    return name_of_key(bindings[action].keys[0]);
}

/* Those that move in a side pane while the cursor stays on its row. */
static inline bool action_is_for_pane(enum action action)
{
    return action == ACTION_PANE_DOWN || action == ACTION_PANE_UP || action == ACTION_PANE_NEXT ||
           action == ACTION_PANE_PREVIOUS;
}

/* An entry of the bar at the bottom. A list of them ends with ACTION_NONE. */
struct hint {
    enum action action;
    const char *word;
};
