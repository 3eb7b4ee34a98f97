/* The file's metric table. Each <Metric> is one column, and most metrics are a pair of them. */
#pragma once

#include "base/array.h"
#include "load/id_table.h"
#include "load/xml.h"
#include "model/profile.h"

#define NO_NUMBER UINT64_MAX /* stands for a number that the file does not give */

#define BOTH_SIDES SIDE_COUNT

enum column_kind {
    COLUMN_RAW,         /* only a scope's own cost is stored; the loader adds it up */
    COLUMN_FINAL,       /* the finished value is stored for every scope */
    COLUMN_ACCUMULATOR, /* every scope has a value, which may need a finalize formula */
    COLUMN_COMPUTED,    /* only a formula */
};

enum formula_type { FORMULA_COMBINE, FORMULA_FINALIZE, FORMULA_VIEW, FORMULA_TYPE_COUNT };

struct column {
    uint64_t id;
    uint64_t partner; /* the id of the column with the metric's other side, or NO_NUMBER */
    uint64_t order;   /* the n by which a formula's #n refers to the column, or NO_NUMBER */
    uint64_t show;    /* when hpcviewer shows it; see enum show in columns.c */
    name_id name, description, formulas[FORMULA_TYPE_COUNT];
    enum column_kind kind;
    enum side side; /* INCLUSIVE, EXCLUSIVE or BOTH_SIDES */
    bool shows_percent;
    bool counts_events; /* its values are events, not samples to be multiplied by `period` */
    double period;

    /* Set by columns_finish. */
    uint32_t metric; /* the profile's metric that it fills */
    double factor;   /* multiplies its values; 0 if they are not used */
};

struct columns {
    ARRAY(struct column) list;
    struct id_table by_id, by_order; /* from a column's `id` or `order` to its index in `list` */
    struct map metric_by_name;       /* the last metric with each name */
};

/* These handle a <Metric> element, and the <MetricFormula> and <NV> elements inside it. */
bool columns_add(struct columns *columns, struct profile *profile, struct xml *xml,
                 const struct xml_element *element);
void columns_add_formula(struct columns *columns, struct profile *profile,
                         const struct xml_element *element);
bool columns_add_setting(struct columns *columns, struct xml *xml,
                         const struct xml_element *element);

/* Gives the profile its metrics. In a flat profile, COLUMN_RAW is treated as COLUMN_FINAL. */
void columns_finish(struct columns *columns, struct profile *profile, bool is_flat);
void columns_free(struct columns *columns);

/* Returns the side that a trailing " (I)" or " (E)" stands for, or BOTH_SIDES if there is none. */
enum side column_name_side(const char *name);
/* Returns the length of the name without that suffix. */
size_t column_name_stem_length(const char *name);
/* Returns the side that the element's attribute "t" names, or BOTH_SIDES. */
enum side column_type_side(const struct xml_element *element);

static inline bool column_has_side(const struct column *column, enum side side)
{
    return column->side == side || column->side == BOTH_SIDES;
}
