#include "load/hpcdb/db_costs.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "load/hpcdb/db_file.h"
#include "load/id_table.h"
#include "model/code.h"
#include "model/tally.h"
#include "model/tree.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

struct row_builder {
    struct database *db;
    struct error *error;
    struct values by_context;
    struct cell_sums row; /* the cells of the current row */
    /* The sums of the row's terms. The inclusive column holds the added terms, and the exclusive
     * column the subtracted ones. add_term touches both, so each metric has a pair of cells. */
    struct cell_sums term_sums;
};

static void free_builder(struct row_builder *builder)
{
    values_free(&builder->by_context);
    cell_sums_free(&builder->row);
    cell_sums_free(&builder->term_sums);
}

/* Returns NO_ID for an id that is not in meta.db. Such ids are single instructions, whose cost
 * their parents already include. */
static uint32_t context_with_id(const struct database *db, uint32_t id)
{
    return map_get(&db->context_by_id, id);
}

/* Reads the values of one profile in profile.db into `sums`, or into builder->by_context if `sums`
 * is NULL. */
static void read_profile_values(struct row_builder *builder, uint64_t position,
                                const struct db_keys *keys, struct tally *sums)
{
    struct db_block block = db_profile(builder->db, position, builder->error);
    for (uint64_t entry = 0; entry < block.index.count && !failed(builder->error); entry++) {
        struct db_array range = db_range_at(&block, entry, builder->error);
        uint32_t context = context_with_id(builder->db, db_key(block.index, entry));
        if (context == NO_ID)
            continue;
        for (uint64_t at = 0; at < range.count; at++) {
            uint32_t key = db_key(range, at);
            uint32_t column =
                key < keys->column_by_key.count ? keys->column_by_key.items[key] : CALLS_COLUMN;
            double value = db_value_at(&block, range, at, builder->error);
            if (column != CALLS_COLUMN && sums)
                tally_add(sums, 0, context, column, value);
            else if (column != CALLS_COLUMN)
                cell_sums_add(&builder->row, column, value);
        }
        if (!sums)
            cell_sums_put(&builder->row, &builder->by_context, context);
    }
}

/* Adds up the threads' values of the metrics whose sums hpcprof was told not to write. */
static void sum_thread_values(struct row_builder *builder)
{
    struct database *db = builder->db;
    const struct db_file *file = &db->files[DB_PROFILE];
    struct tally sums = {0};
    uint64_t bytes_read = 0;
    tally_add_values(&sums, 0, &builder->by_context);
    for (uint64_t position = 0; position < db->profiles.count; position++) {
        struct db_block block = db_profile(db, position, builder->error);
        bytes_read +=
            block.index.count * block.index.stride + block.values.count * block.values.stride;
        /* If profiles could share their values, a small file could take forever to add up. */
        if (bytes_read > file->bytes.size)
            db_fail(file, db_element(db->profiles, position), builder->error,
                    "damaged: profiles overlap");
        if (db_is_thread(db, position))
            read_profile_values(builder, position, &db->unsummed_keys, &sums);
    }
    for (uint32_t context = 0; context < db->contexts.count; context++) {
        for (uint32_t next = tally_last_plus_one(&sums, context); next;) {
            const struct tally_entry *entry = &sums.entries.items[next - 1];
            cell_sums_add(&builder->row, entry->column, entry->value);
            next = entry->previous_plus_one;
        }
        cell_sums_put(&builder->row, &builder->by_context, context);
    }
    tally_free(&sums);
}

static void add_inclusive(struct row_builder *builder, uint32_t context)
{
    values_each (cell, &builder->by_context, context)
        if (column_side(cell.column) == INCLUSIVE && cell.value != 0)
            cell_sums_add(&builder->row, cell.column, cell.value);
}

static void add_term(struct row_builder *builder, const struct db_term *term)
{
    values_each (cell, &builder->by_context, term->context) {
        if (column_side(cell.column) != EXCLUSIVE)
            continue;
        uint32_t metric = column_metric(cell.column);
        double value = cell.value;
        cell_sums_add(&builder->term_sums, column_index(metric, INCLUSIVE),
                      term->subtracted ? 0 : value);
        cell_sums_add(&builder->term_sums, column_index(metric, EXCLUSIVE),
                      term->subtracted ? value : 0);
    }
}

/* Computes a row's cells into builder->row. Returns whether the row has an exclusive cost in any
 * metric that is summed. */
static bool compute_row(struct row_builder *builder, struct db_row row)
{
    const struct database *db = builder->db;
    struct ids terms = buckets_get(&db->terms_by_draft, row.draft);
    for (uint32_t i = 0; i < terms.count; i++)
        add_term(builder, &db->terms.items[terms.at[i]]);

    bool has_cost = false;
    for (size_t pair = 0; pair < builder->term_sums.cells.count; pair += SIDE_COUNT) {
        const struct cell *cells = &builder->term_sums.cells.items[pair];
        uint32_t metric = column_metric(cells->column);
        double value = db_difference(cells[0].value, cells[1].value);
        if (db->profile->metrics.items[metric].merge == MERGE_SUM)
            has_cost |= value != 0;
        else if (terms.count > 1)
            value = NAN; /* a statistic such as a minimum cannot be added or subtracted */
        if (value == 0)
            continue;
        cell_sums_add(&builder->row, column_index(metric, EXCLUSIVE), value);
        if (row.context == NO_ID)
            cell_sums_add(&builder->row, column_index(metric, INCLUSIVE), value);
    }
    cell_sums_clear(&builder->term_sums);
    if (row.context != NO_ID)
        add_inclusive(builder, row.context);
    return has_cost;
}

bool db_commit_tree(struct database *db, const draft_list *drafts, struct error *error)
{
    struct row_builder builder = {.db = db, .error = error};
    read_profile_values(&builder, 0, &db->summary_keys, NULL);
    if (db->unsummed_keys.column_by_key.count)
        sum_thread_values(&builder);

    uint32_t *slots = allocate(drafts->count, sizeof *slots);
    for (uint32_t at = 0; at < drafts->count && !failed(error); at++) {
        struct scope scope = drafts->items[at].scope;
        struct db_row row = {drafts->items[at].context, at};
        bool is_empty_line = !compute_row(&builder, row) && kind_is_line(scope.kind);
        if (is_empty_line)
            cell_sums_clear(&builder.row);
        if (is_empty_line && !db->has_trace)
            continue;
        scope.parent = slots[scope.parent];
        slots[at] = at ? tree_append(db->profile, scope) : TOTAL_SLOT;
        cell_sums_put(&builder.row, &db->profile->values, slots[at]);
        array_push(&db->rows, row);
    }
    for (size_t context = 1; context < db->line_drafts.count; context++)
        id_table_put(&db->trace.slot_by_id, db->contexts.items[context],
                     slots[db->line_drafts.items[context]]);
    free(slots);
    free_builder(&builder);
    return !failed(error);
}

bool db_read_costs(struct database *db, uint64_t position, struct values *values,
                   struct error *error)
{
    struct row_builder builder = {.db = db, .error = error};
    read_profile_values(&builder, position, &db->thread_keys, NULL);
    for (uint32_t slot = 0; slot < db->rows.count && !failed(error); slot++) {
        compute_row(&builder, db->rows.items[slot]);
        cell_sums_put(&builder.row, values, slot);
    }
    free_builder(&builder);
    return !failed(error);
}
