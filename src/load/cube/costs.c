#include "load/cube/costs.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "load/cube/archive.h"
#include "model/merger.h"
#include "model/profile.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void build_tree(struct cube *cube)
{
    struct merger merger = {.profile = cube->profile};
    array_each (node, &cube->anchor.nodes) {
        uint32_t parent = node->parent == NO_ID ? 0 : cube->scopes.items[node->parent];
        array_push(&cube->scopes,
                   merger_intern_child(&merger, (struct scope){parent, node->kind, node->procedure,
                                                               .place = node->site}));
    }
    uint32_t *renumbered = merger_commit_tree_only(&merger);
    array_each (scope, &cube->scopes)
        *scope = renumbered[*scope];
    free(renumbered);
    cube->nodes_of_scope = buckets_build(cube->scopes.items, cube->scopes.count, sizeof(uint32_t),
                                         0, cube->profile->tree.count);
}

/* An exclusive metric stores its rows in preorder. In an inclusive one, all children of a node come
 * before any of their descendants. */
static void number_inclusive_positions(struct cube *cube)
{
    const struct call_node *nodes = cube->anchor.nodes.items;
    uint32_t next = 0;
    cube->inclusive_positions = allocate(cube->anchor.nodes.count, sizeof(uint32_t));
    for (uint32_t node = 0; node < cube->anchor.nodes.count; node++) {
        if (nodes[node].parent == NO_ID)
            cube->inclusive_positions[node] = next++;
        for (uint32_t child = node + 1; child < nodes[node].end; child = nodes[child].end)
            cube->inclusive_positions[child] = next++;
    }
}

static const unsigned char *node_row(const struct cube *cube, const struct measure *measure,
                                     uint32_t node, struct error *error)
{
    return matrix_row(&measure->matrix,
                      measure->stored_side == INCLUSIVE ? cube->inclusive_positions[node] : node,
                      cube->row_buffer, error);
}

/* Combines two values. For a minimum or a maximum, 0 means that the node was never visited. */
static double fold(const struct measure *measure, double so_far, double value)
{
    enum fold how = measure->matrix.type->fold;
    if (how == FOLD_SUM || so_far == 0 || value == 0)
        return so_far + value;
    return how == FOLD_MIN ? fmin(so_far, value) : fmax(so_far, value);
}

static bool is_additive(const struct measure *measure)
{
    return measure->matrix.type->fold == FOLD_SUM;
}

/* A range of the matrix's columns, that is, of locations. */
struct columns {
    size_t first, end;
};

/* Folds each call node's stored values in `columns` into its scope's entry in `by_scope`. */
static void read_stored(const struct cube *cube, const struct measure *measure,
                        struct columns columns, double *by_scope, struct progress_meter *meter)
{
    struct error *error = meter->error;
    for (uint32_t node = 0;
         node < cube->anchor.nodes.count && meter_step(meter, columns.end - columns.first);
         node++) {
        const unsigned char *row = node_row(cube, measure, node, error);
        double value = by_scope[cube->scopes.items[node]];
        for (size_t column = columns.first; row && column < columns.end; column++)
            value = fold(measure, value, matrix_value(&measure->matrix, row, column));
        by_scope[cube->scopes.items[node]] = value;
        if (isnan(value) || fabs(value) >= 1e100)
            archive_fail(&cube->archive, measure->matrix.data->bytes.at, error,
                         "damaged: %s holds a value that is out of range",
                         measure->matrix.data->name);
    }
}

/* Subtracts the children's inclusive costs. Rounding could make the result negative, so it is
 * clamped at 0, unless `inclusive` is negative itself. */
static double exclusive_cost(double inclusive, double children)
{
    return inclusive >= 0 ? fmax(inclusive - children, 0) : inclusive - children;
}

/* Computes inclusive costs from exclusive ones, or the reverse. Both arrays in `sides` are by
 * scope. On entry, the one for `stored` has its costs and the other has zeros. */
static void compute_other_side(const scope_list *tree, enum side stored, double *sides[SIDE_COUNT])
{
    double *inclusive = sides[INCLUSIVE];
    double *exclusive = sides[EXCLUSIVE];
    for (size_t scope = tree->count; scope-- > 1;) {
        uint32_t parent = tree->items[scope].parent;
        if (stored == EXCLUSIVE)
            inclusive[scope] += exclusive[scope];
        else
            exclusive[scope] = exclusive_cost(inclusive[scope], exclusive[scope]);
        /* If exclusive costs are being computed, a parent's entry first collects the inclusive
         * costs of its children. The total (scope 0) has no stored cost, so it gets their sum. */
        (stored == EXCLUSIVE || !parent ? inclusive : exclusive)[parent] += inclusive[scope];
    }
}

struct scope_cell {
    uint32_t scope, column;
    double value;
};

typedef ARRAY(struct scope_cell) scope_cell_list;

/* Appends the measure's cells for all scopes to `found`, combined over `columns`. A minimum or a
 * maximum has only an inclusive side, and is unknown for the total. */
static void read_measure(const struct cube *cube, const struct measure *measure,
                         struct columns columns, scope_cell_list *found,
                         struct progress_meter *meter)
{
    const scope_list *tree = &cube->profile->tree;
    double *both = allocate(SIDE_COUNT * tree->count, sizeof *both);
    double *sides[SIDE_COUNT] = {both, both + tree->count};
    read_stored(cube, measure, columns,
                sides[is_additive(measure) ? measure->stored_side : INCLUSIVE], meter);
    if (is_additive(measure))
        compute_other_side(tree, measure->stored_side, sides);
    else
        sides[INCLUSIVE][TOTAL_SLOT] = NAN;
    for (uint32_t scope = 0; scope < tree->count; scope++) {
        if (measure->metric == NO_ID && scope)
            array_push(found, (struct scope_cell){scope, CALLS_COLUMN, sides[EXCLUSIVE][scope]});
        for (enum side side = 0; measure->metric != NO_ID && side < SIDE_COUNT; side++)
            if (sides[side][scope] != 0)
                array_push(found, (struct scope_cell){scope, column_index(measure->metric, side),
                                                      sides[side][scope]});
    }
    free(both);
}

/* Stores the cells in `values`, and frees `found`. */
static void put_cells(const struct cube *cube, scope_cell_list found, struct values *values)
{
    struct buckets by_scope = buckets_by(&found, scope, cube->profile->tree.count);
    struct cell_sums sums = {0};
    for (uint32_t scope = 0; found.count && scope < cube->profile->tree.count; scope++) {
        struct ids cells = buckets_get(&by_scope, scope);
        for (uint32_t i = 0; i < cells.count; i++)
            cell_sums_add(&sums, found.items[cells.at[i]].column, found.items[cells.at[i]].value);
        cell_sums_put(&sums, values, scope);
    }
    cell_sums_free(&sums);
    buckets_free(&by_scope);
    array_free(&found);
}

bool cube_read_sums(struct cube *cube, const struct progress *progress, struct error *error)
{
    size_t nodes = cube->anchor.nodes.count;
    size_t stored_rows = nodes;
    array_each (measure, &cube->measures)
        stored_rows += measure->matrix.rows;
    build_tree(cube);
    if (!profile_check_expansion(cube->profile, nodes * cube->measures.count, stored_rows))
        return fail(error, "%s: %s", cube->archive.path, cube->profile->error.text);
    number_inclusive_positions(cube);
    cube->row_buffer = allocate(cube->anchor.locations.count, sizeof(double));
    scope_cell_list found = {0};
    for (size_t at = 0; at < cube->measures.count; at++) {
        struct progress_meter meter = {progress, "reading", error,
                                       .fraction = (double)at / (double)cube->measures.count};
        if (meter_report(&meter))
            read_measure(cube, &cube->measures.items[at],
                         (struct columns){0, cube->anchor.locations.count}, &found, &meter);
    }
    put_cells(cube, found, &cube->profile->values);
    return !failed(error);
}

static void drop_unpacked(struct cube *cube)
{
    for (size_t at = 0; at < cube->unpacked.count; at++)
        if (cube->measures.items[at].matrix.row_table)
            free((void *)cube->unpacked.items[at].matrix.payload.at);
    array_free(&cube->unpacked);
    cube->first_unpacked = cube->end_unpacked = 0;
}

/* A compressed row holds all locations, so decompressing it for each location would take quadratic
 * time. Locations are read in at most MAX_BATCHES batches instead, which is linear and needs only
 * a fraction of the memory. A batch is made larger if it then still fits into BATCH_BYTES. */
static uint32_t threads_per_batch(const struct cube *cube)
{
    enum { MAX_BATCHES = 8, BATCH_BYTES = 16 << 20 };
    size_t bytes_per_thread = 1;
    array_each (measure, &cube->measures)
        if (measure->matrix.row_table)
            bytes_per_thread += measure->matrix.rows * measure->matrix.type->size;
    size_t min_batch_size = cube->anchor.locations.count / MAX_BATCHES + 1;
    return (uint32_t)(BATCH_BYTES / bytes_per_thread > min_batch_size
                          ? BATCH_BYTES / bytes_per_thread
                          : min_batch_size);
}

/* Decompresses the batch that contains the thread, unless that is the current batch. */
static bool prepare_thread(void *state, uint32_t thread, const struct progress *progress,
                           struct error *error)
{
    struct cube *cube = state;
    if (thread >= cube->first_unpacked && thread < cube->end_unpacked)
        return true;
    drop_unpacked(cube);
    uint32_t batch_size = threads_per_batch(cube);
    uint32_t first = thread - thread % batch_size;
    id_list columns = {0};
    for (size_t at = first; at < cube->anchor.locations.count && columns.count < batch_size; at++)
        array_push(&columns, (uint32_t)cube->anchor.locations.items[at].column);
    struct progress_meter meter = {progress, "unpacking", error, .fraction = -1};
    for (size_t at = 0;
         at < cube->measures.count && watch_check(&cube->watch, error) && !failed(error); at++) {
        struct measure measure = cube->measures.items[at];
        if (measure.matrix.row_table)
            measure.matrix =
                matrix_unpack_columns(&measure.matrix, &columns, cube->row_buffer, &meter);
        array_push(&cube->unpacked, measure);
    }
    cube->first_unpacked = first;
    cube->end_unpacked = failed(error) ? first : first + (uint32_t)columns.count;
    array_free(&columns);
    return !failed(error);
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    struct cube *cube = state;
    if (!prepare_thread(cube, thread, NULL, error) || !watch_check(&cube->watch, error))
        return false;
    scope_cell_list found = {0};
    for (size_t at = 0; at < cube->measures.count; at++) {
        size_t column = cube->measures.items[at].matrix.row_table
                            ? thread - cube->first_unpacked
                            : cube->anchor.locations.items[thread].column;
        read_measure(cube, &cube->unpacked.items[at], (struct columns){column, column + 1}, &found,
                     &(struct progress_meter){.error = error});
    }
    put_cells(cube, found, values);
    return !failed(error) && watch_check(&cube->watch, error);
}

/* Combines a scope's stored value in each thread with that thread's entry in `by_thread`. */
static void fold_scope(const struct cube *cube, const struct measure *measure, uint32_t scope,
                       double *by_thread, struct error *error)
{
    const struct location *locations = cube->anchor.locations.items;
    struct ids nodes = buckets_get(&cube->nodes_of_scope, scope);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const unsigned char *row = node_row(cube, measure, nodes.at[i], error);
        for (size_t thread = 0; row && thread < cube->anchor.locations.count; thread++)
            by_thread[thread] = fold(measure, by_thread[thread],
                                     matrix_value(&measure->matrix, row, locations[thread].column));
    }
}

/* Folds the values below a scope: those of its children if they are inclusive, and otherwise those
 * of all descendants. */
static void fold_below(const struct cube *cube, const struct measure *measure, uint32_t scope,
                       double *by_thread, struct error *error)
{
    const struct scope *scopes = cube->profile->tree.items;
    for (uint32_t at = scope + 1; at < scopes[scope].end;
         at = measure->stored_side == INCLUSIVE ? scopes[at].end : at + 1)
        fold_scope(cube, measure, at, by_thread, error);
}

static const struct measure *measure_for_column(const struct cube *cube, uint32_t column)
{
    array_each (measure, &cube->measures)
        if (measure->metric == (column == CALLS_COLUMN ? NO_ID : column_metric(column)))
            return measure;
    return NULL;
}

static bool add_cell_by_thread(void *state, uint32_t slot, uint32_t column, double *sums,
                               struct error *error)
{
    struct cube *cube = state;
    const struct measure *measure = measure_for_column(cube, column);
    enum side side = column == CALLS_COLUMN ? EXCLUSIVE : column_side(column);
    /* The total, a minimum and a maximum have no exclusive side. */
    if (!measure || (side == EXCLUSIVE && (slot == TOTAL_SLOT || !is_additive(measure))) ||
        !watch_check_throttled(&cube->watch, error))
        return !failed(error);

    size_t count = cube->anchor.locations.count;
    double *own = allocate(2 * count, sizeof *own);
    double *below = own + count;
    fold_scope(cube, measure, slot, own, error);
    /* The file stores only one side, and nothing for the total. The rest needs the scopes below. */
    if (is_additive(measure) && (side != measure->stored_side || slot == TOTAL_SLOT))
        fold_below(cube, measure, slot, below, error);
    for (size_t thread = 0; thread < count; thread++)
        sums[thread] += !is_additive(measure) && slot == TOTAL_SLOT ? NAN
                        : side == EXCLUSIVE && measure->stored_side == INCLUSIVE
                            ? exclusive_cost(own[thread], below[thread])
                            : own[thread] + below[thread];
    free(own);
    return !failed(error);
}

void cube_free(struct cube *cube)
{
    drop_unpacked(cube);
    if (cube->is_mapped)
        bytes_unmap(&cube->archive.bytes);
    else
        free((void *)cube->archive.bytes.at);
    array_free(&cube->archive.members);
    watch_free(&cube->watch);
    anchor_free(&cube->anchor);
    array_free(&cube->measures);
    array_free(&cube->scopes);
    buckets_free(&cube->nodes_of_scope);
    free(cube->inclusive_positions);
    free(cube->row_buffer);
    free(cube);
}

static void close_cube(void *state)
{
    cube_free(state);
}

void cube_attach_threads(struct cube *cube)
{
    static const struct thread_reader reader = {read_thread, add_cell_by_thread, NULL, close_cube};
    struct threads *threads = &cube->profile->threads;
    *threads = (struct threads){threads->count, &reader, cube, .prepare_thread = prepare_thread};
}
