/* A view's rows. Children are made, measured and sorted when they are first asked for, and keep
 * their address until the view is freed. The screen and the reports both read these. */
#pragma once

#include "study/study.h"

enum sort_key { SORT_DEFAULT, SORT_INCLUSIVE, SORT_EXCLUSIVE, SORT_CALLS, SORT_NAME };

struct order {
    uint32_t metric; /* NO_ID if the profile has none */
    enum sort_key key;
    bool reverse;
};

static inline bool orders_equal(struct order a, struct order b)
{
    return a.metric == b.metric && a.key == b.key && a.reverse == b.reverse;
}

struct row {
    struct row *parent;
    const struct part *const *parts; /* by run; NULL where a run lacks the row */
    double *values;                  /* by column; NaN is unknown */
    struct children *children;
    uint32_t position; /* among its siblings, as last sorted */
    uint32_t level;    /* 0 for the root, which stands for the total */
    uint32_t matches;  /* a search's count of them here and below */
    uint8_t marks;
    bool open;      /* on the screen */
    bool is_folded; /* into a chain; see chain.h */
    bool picked;    /* for a report that prints only some rows */
};

struct rows {
    struct row *const *at;
    uint32_t count;
};

struct view {
    struct study *study;
    struct layout layout;
    /* May be set at any time: rows follow when they are next asked for. If sorting them is stopped,
     * it goes back to theirs. */
    struct order order;

    struct matchers *filter, *focus; /* or NULL */

    struct row root;
    struct row *top; /* the root, or the row that was zoomed to */
};

/* What a row shows besides its values. Unknown text is "", an unknown line 0. */
struct row_facts {
    enum kind kind;
    const char *name, *module;
    const char *procedure; /* the one around a loop or line */
    const char *file;      /* of a procedure's definition */
    uint32_t line;
    const char *site_file; /* of its call */
    uint32_t site_line;
    uint64_t address;
};

/* An instruction without a text is named after its address. */
static inline bool facts_have_address_and_text(const struct row_facts *facts)
{
    return facts->kind == KIND_INSTRUCTION && *facts->name != '0';
}

/* `filter` keeps the rows that match and the paths to them, `focus` the rows of depth 0 that match.
 * Both may be NULL. NULL on failure. */
struct view *view_new(struct study *study, struct layout layout, struct order order,
                      const char *filter, const char *focus, struct error *error);
void view_free(struct view *view);

/* If the view is empty or misleads because the profile knows no calls, why; otherwise NULL. */
const char *view_why_no_calls(const struct view *view);

/* If it is by instruction and lacks them or their texts, why; otherwise NULL. */
const char *view_why_no_instructions(struct view *view);

/* NO_ID when sorting by name. */
uint32_t view_sort_column(const struct view *view);
/* Of that column; `otherwise` when sorting by name or by calls. */
enum side view_sort_side(const struct view *view, enum side otherwise);

/* The change or loss in the metric and side of the order, or NO_ID. */
uint32_t view_change_column(const struct view *view);

/* Closes the row and gives none if making them is stopped, or would pass a limit. */
struct rows row_children(struct view *view, struct row *row);
/* Only those made so far, in no set order. */
struct rows row_known_children(const struct row *row);
/* Of the row and those above it: a measure of the time and memory that it took to get there. */
size_t row_members_on_path(const struct row *row);
bool row_can_open(struct view *view, const struct row *row);
/* Frees the row's descendants, which nobody may point to. */
void row_forget_children(struct row *row);

/* A caller's or callee's row once more for each call site. Free it with row_forget_children. */
struct rows row_split_by_site(struct view *view, const struct row *row, struct row *holder);

/* The first run that has the row. */
static inline size_t row_run(const struct row *row)
{
    size_t run = THIS_RUN;
    while (row->level && !row->parts[run])
        run++;
    return run;
}

static inline const struct part *row_part(const struct row *row)
{
    return row->parts[row_run(row)];
}

/* As displayed: the rows at the top have depth 0. */
static inline uint32_t row_depth(const struct view *view, const struct row *row)
{
    return row->level - (view->top->level ? view->top->level : 1);
}

struct row_facts row_facts(const struct view *view, const struct row *row);
bool row_is_new_or_gone(const struct view *view, const struct row *row);
/* What to put after the name, such as " [inlined]" or " [gone]", or "". */
const char *row_remark(const struct view *view, const struct row *row);
bool row_is_estimated(const struct view *view, const struct row *row, uint32_t column);
/* The size of its inclusive cost in the metric of the order, 0 if unknown. */
double row_cost(const struct view *view, const struct row *row);
/* How much it matters: its cost, or the size of its change where the order is by that. This decides
 * the hot path, what opens by itself and what a short report keeps. */
double row_weight(const struct view *view, const struct row *row);
bool row_weight_is_change(const struct view *view);
/* No row below it weighs more. Changes can cancel, so this may be far more than its own weight. */
double row_weight_bound(const struct view *view, const struct row *row);

bool row_matches(struct matchers *matchers, const struct row *row);
bool row_leads_to_match(const struct view *view, struct matchers *matchers, const struct row *row);
struct matchers *view_matchers(const struct view *view, const char *pattern);
