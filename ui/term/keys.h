/* Every action with its keys, name and help. The help, the list of commands and the bottom line are
 * made from this one table. */
#pragma once

#include <curses.h>

/* A character, or one of curses' KEY_ codes shifted above the range of characters. */
typedef int key_code;
#define FUNCTION_KEY(code) (0x200000 + (code))
#define CONTROL(letter) ((letter)&0x1f)
enum { KEY_ESCAPE = 27 };

enum action {
    ACTION_NONE,
    ACTION_OVERVIEW,
    ACTION_TREE_VIEW,
    ACTION_CALLERS_VIEW,
    ACTION_CALLEES_VIEW,
    ACTION_FLAT_VIEW,
    ACTION_FLAME,
    ACTION_CALLERS,
    ACTION_CALLEES,
    ACTION_SOURCE,
    ACTION_THREADS,
    ACTION_TIMELINE,
    ACTION_ASSEMBLY,
    ACTION_DETAILS,
    ACTION_CHEAPER,
    ACTION_COSTLIER,
    ACTION_NEXT_CALL_SITE,
    ACTION_EDIT,
    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_FILTER,
    ACTION_HIDE,
    ACTION_COLLAPSE,
    ACTION_OWN_CODE,
    ACTION_HELPERS,
    ACTION_HOT_PATH,
    ACTION_ZOOM,
    ACTION_OPEN_ALL,
    ACTION_CLOSE_ALL,
    ACTION_GROUP,
    ACTION_BY_PROCEDURE, /* from here to ACTION_BY_OWNER, in the order of enum grouping */
    ACTION_BY_LINE,
    ACTION_BY_FILE,
    ACTION_BY_MODULE,
    ACTION_BY_ACTIVITY,
    ACTION_BY_INSTRUCTION,
    ACTION_BY_OWNER,
    ACTION_METRICS,
    ACTION_SORT_LEFT,
    ACTION_SORT_RIGHT,
    ACTION_REVERSE,
    ACTION_COLUMNS_LEFT,
    ACTION_COLUMNS_RIGHT,
    ACTION_DERIVE,
    ACTION_IMBALANCE,
    ACTION_PER,
    ACTION_TIME_ZOOM_IN,
    ACTION_TIME_ZOOM_OUT,
    ACTION_TIME_FROM,
    ACTION_TIME_TO,
    ACTION_TIME_RANGE,
    ACTION_TIME_DEEPER,
    ACTION_TIME_SHALLOWER,
    ACTION_TIME_BANDS,
    ACTION_PAUSE,
    ACTION_LAST_SECONDS,
    ACTION_WRITE,
    ACTION_COPY,
    ACTION_COPY_COMMAND,
    ACTION_UP, /* action_follows_focus relies on the order from here to ACTION_TOGGLE */
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_ENTER,
    ACTION_TOGGLE,
    ACTION_NEXT_PANE,
    ACTION_PREVIOUS_PANE,
    ACTION_BACK,
    ACTION_COMMANDS,
    ACTION_HELP,
    ACTION_CANCEL,
    ACTION_REDRAW,
    ACTION_QUIT,
    ACTION_COUNT,
};

/* The condition under which an action is available. */
enum need {
    NEEDS_NOTHING,
    NEEDS_ROW, /* a selected row */
    NEEDS_SEARCH,
    NEEDS_THREADS,
    NEEDS_PLOT,  /* several threads or runs */
    NEEDS_TIMES, /* a profile with timestamps */
    NEEDS_INSTRUCTIONS,
    NEEDS_LIVE,     /* a recording that may still grow */
    NEEDS_TIMELINE, /* the timeline pane is open */
    NEEDS_RANKING,  /* a side pane that can step through its items by cost */
};

enum { MAX_BINDING_KEYS = 2 };

struct binding {
    key_code keys[MAX_BINDING_KEYS]; /* 0 if unused; the list of commands needs no key */
    const char *name, *help;
    enum need need;
    const char *group; /* the help's heading for a group that starts here, or NULL */
};

/* This is indexed by action, and the first entry is empty. */
extern const struct binding bindings[ACTION_COUNT];

enum action action_of_key(key_code key);

struct key_name {
    char text[12];
};

struct key_name name_of_key(key_code key);

/* Returns the name of the action's first key. Messages use this, so they stay right when a binding
 * changes. */
static inline struct key_name action_key_name(enum action action)
{
    return name_of_key(bindings[action].keys[0]);
}

/* Whether the action goes only to the pane with the focus. */
static inline bool action_follows_focus(enum action action)
{
    return action >= ACTION_UP && action <= ACTION_TOGGLE;
}

/* A key and its label in the bar at the bottom. A list of hints ends with ACTION_NONE. */
struct hint {
    enum action action;
    const char *word;
};
