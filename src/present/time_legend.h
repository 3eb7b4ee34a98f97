/* Gives each name in a timeline a colour, and a character for output without colour. */
#pragma once

#include "base/array.h"
#include "view/time_grid.h"

/* The last two are for the names that are too rare to be listed in the legend. */
enum { SYMBOL_MOSTLY_IDLE = '_', SYMBOL_OTHER = '*', SYMBOL_OTHER_MARKED = '#' };

struct legend_entry {
    uint32_t label;               /* identifies the name; see timeline_label_text */
    uint32_t cells, marked_cells; /* how often it occurs in the grid, and how often highlighted */
    bool is_waiting;              /* its activity is communication, threading or idle */
    char symbol;
    uint8_t colour; /* a terminal colour; see palette.h */
};

/* A zeroed legend is empty. */
struct time_legend {
    ARRAY(struct legend_entry) entries; /* the most frequent first */
    struct map positions;               /* each label's index in `entries` */
    bool has_idle, has_others;          /* whether SYMBOL_MOSTLY_IDLE and SYMBOL_OTHER occur */
};

/* Lists the grid's 26 most frequent names. A name that was listed before keeps its symbol, and also
 * its colour if it is among the first few. A procedure gets a letter, if possible its initial.
 * Waiting gets a punctuation mark and a grey, until those run out. An activity always has its
 * colour from the account. */
void time_legend_update(struct time_legend *legend, const struct timeline *timeline,
                        const struct time_grid *grid);
void time_legend_free(struct time_legend *legend);

/* Returns a cell's character, or a blank if nothing ran. A marked cell gets a capital letter, or
 * one of ":;=#" in place of ".,-*". */
char time_legend_symbol(const struct time_legend *legend, const struct timeline *timeline,
                        struct time_cell cell);

/* Returns NO_COLOUR for a cell that is mostly idle. */
uint8_t time_legend_colour(const struct time_legend *legend, const struct timeline *timeline,
                           struct time_cell cell);

/* Returns a new string such as "Capitals and : mark WHAT", or NULL if no listed name is marked. */
char *time_legend_explain_marks(const struct time_legend *legend, const char *what);

struct legend_key {
    char text[3];
};

/* Returns the forms of an entry's symbol that occur in the grid: "a", "A" or "aA". */
struct legend_key time_legend_key(const struct legend_entry *entry);
