/* A view's rows. Children are made, measured and sorted when they are first asked for, and keep
 * their address until row_free_children or view_free. The screen and the reports share them. */
#pragma once

#include "study/study.h"

/* SORT_DEFAULT sorts the flat view by exclusive cost, and the other views by inclusive cost. */
enum sort_key { SORT_DEFAULT, SORT_INCLUSIVE, SORT_EXCLUSIVE, SORT_CALLS, SORT_NAME };

struct sort_order {
    uint32_t metric; /* NO_ID if the profile has none */
    enum sort_key key;
    bool reverse;
};

static inline bool orders_equal(struct sort_order a, struct sort_order b)
{
    return a.metric == b.metric && a.key == b.key && a.reverse == b.reverse;
}

struct row {
    struct row *parent;
    const struct part *const *parts; /* by run; NULL where a run lacks the row */
    double *values;                  /* by column; NaN is unknown */
    struct children *children;       /* NULL until they are made */
    uint32_t position;               /* among its siblings, as last sorted */
    uint32_t level;                  /* 0 for the root, which stands for the total */
    uint32_t matches;                /* a search's count of the matches in this row and below */
    uint8_t marks;                   /* flags from part.h, such as ESTIMATED_CALLS */
    bool open;                       /* its children are shown */
    bool is_folded;                  /* it is folded into a chain; see chain.h */
    bool picked;                     /* chosen for a report that prints only some rows */
};

struct rows {
    struct row *const *at;
    uint32_t count;
};

struct view {
    struct study *study;
    struct layout layout;
    /* The order may be set at any time, and rows are sorted again when they are next asked for. If
     * the user stops that sort, this field is reset to the rows' existing order. */
    struct sort_order order;

    struct matchers *filter, *focus; /* see view_new; either may be NULL */

    struct row root;
    struct row *top; /* the root, or the row that was zoomed to */
};

/* What a row shows besides its values. Unknown text is "", an unknown line 0. */
struct row_facts {
    enum kind kind;
    const char *name, *module;
    const char *procedure; /* the procedure that contains a loop, line or instruction */
    const char *file;      /* for a procedure, where it is defined */
    uint32_t line;
    const char *site_file; /* for a procedure, where it is called */
    uint32_t site_line;
    uint64_t address; /* of a procedure or an instruction, or 0 */
};

/* Whether the row is an instruction with a disassembly. One without is named after its address,
 * which starts with "0x". */
static inline bool facts_have_disassembly(const struct row_facts *facts)
{
    return facts->kind == KIND_INSTRUCTION && *facts->name != '0';
}

/* `filter` keeps the rows that match and the paths to them. `focus` keeps the top-level rows that
 * match. Either may be NULL. Returns NULL if a pattern is bad. Other failures set the study's
 * error. */
struct view *view_new(struct study *study, struct layout layout, struct sort_order order,
                      const char *filter, const char *focus, struct error *error);
void view_free(struct view *view);

/* Whether the view may leave rows out for having no cost. */
bool view_may_omit_rows(const struct view *view);

/* Explains why the view is empty or misleading if the profile has no calls, or returns NULL. */
const char *view_why_no_calls(const struct view *view);

/* Explains why a view by instruction lacks instructions or their text, or returns NULL. */
const char *view_why_no_instructions(struct view *view);

/* Returns the column that orders the rows, or NO_ID when sorting by name or without a metric. */
uint32_t view_sort_column(const struct view *view);
/* Returns the side of the sort column, or `otherwise` if there is none or it is the calls. */
enum side view_sort_side(const struct view *view, enum side otherwise);

/* Returns the column with the change or loss of the sort metric and side, or NO_ID. */
uint32_t view_change_column(const struct view *view);

/* Returns the sorted children, and makes them if needed. If the user stops that or it would exceed
 * a limit, closes the row, sets the study's error and returns an empty list. */
struct rows row_children(struct view *view, struct row *row);
/* Returns the children if they were already made, in any order. */
struct rows row_known_children(const struct row *row);
/* Counts the scopes, nodes or arcs that the row and its ancestors add up, as a measure of the work
 * of opening them. */
size_t row_members_on_path(const struct row *row);
/* Whether the row may have children. Before they are made, this can be true although it has
 * none. */
bool row_can_open(struct view *view, const struct row *row);
/* Frees the row's descendants. No pointer to them may remain. */
void row_free_children(struct row *row);

/* Splits a row of the callers or callees view into one row for each call site. They belong to
 * `holder`; free them with row_free_children. */
struct rows row_split_by_site(struct view *view, const struct row *row, struct row *holder);

/* Returns the first run that has the row. */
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

/* Returns the depth as displayed, where the top-level rows have depth 0. */
static inline uint32_t row_depth(const struct view *view, const struct row *row)
{
    return row->level - (view->top->level ? view->top->level : 1);
}

struct row_facts row_facts(const struct view *view, const struct row *row);
/* Whether runs are compared, and THIS_RUN or the BASELINE lacks the row. */
bool row_is_new_or_gone(const struct view *view, const struct row *row);
/* Returns what to put after the name, such as " [inlined]" or " [gone]", or "". */
const char *row_name_suffix(const struct view *view, const struct row *row);
bool row_is_estimated(const struct view *view, const struct row *row, uint32_t column);
/* Returns the absolute inclusive cost in the sort metric, or 0 if it is unknown. For a change that
 * is the cost in this run, and for a ratio it is the cost in the default metric. */
double row_cost(const struct view *view, const struct row *row);
/* Returns how much the row matters: its cost, or its growth if the view is sorted by a change. A
 * decrease counts too if the study shows improvements. The weight decides the hot path, which rows
 * open by themselves, and what a short report keeps. */
double row_weight(const struct view *view, const struct row *row);
bool row_weight_is_change(const struct view *view);
/* Returns an upper bound on the weight of the row's descendants. Increases and decreases can
 * cancel, so the bound may far exceed the row's own weight. */
double row_weight_bound(const struct view *view, const struct row *row);

bool row_matches(struct matchers *matchers, const struct row *row);
/* Whether a descendant of the row may match. This cheap test can be true although none does. */
bool row_leads_to_match(const struct view *view, struct matchers *matchers, const struct row *row);
/* Returns new matchers of the pattern, one for each run. matchers_check reports a bad pattern. */
struct matchers *view_matchers(const struct view *view, const char *pattern);
