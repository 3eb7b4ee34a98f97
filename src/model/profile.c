#include "model/profile.h"

#include "base/index.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "model/expr.h"
#include "model/flows.h"
#include "model/instructions.h"
#include "model/threads/thread.h"
#include "model/values.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static struct profile *empty_profile(struct names *names)
{
    struct profile *profile = allocate(1, sizeof *profile);
    profile->names = names;
    profile->range = ALL_TIME;
    profile_set_progress(profile, NULL, NULL);
    array_push(&profile->tree, (struct scope){.kind = KIND_TOTAL});
    return profile;
}

struct profile *profile_new(void)
{
    struct profile *profile = empty_profile(allocate(1, sizeof(struct names)));
    profile->place_names = allocate(KIND_COUNT, sizeof *profile->place_names);
    profile->instructions = allocate(1, sizeof(struct instructions));
    profile->format = profile->title = profile->path = "";
    profile->directory = ".";
    profile_intern_procedure(profile, (struct procedure){0});
    return profile;
}

void profile_borrow_names(struct profile *profile, const struct profile *earlier)
{
    free(profile->names);
    profile->names = earlier->names;
    profile->borrows_names = true;
}

void profile_replace(struct profile *earlier, struct profile *profile)
{
    profile->borrows_names = false;
    earlier->borrows_names = true;
    profile_free(earlier);
}

static struct profile *new_from_origin(const struct profile *origin)
{
    struct profile *profile = empty_profile(origin->names);
    profile->origin = origin;
    profile->place_names = origin->place_names;
    profile->instructions = origin->instructions;
    profile->format = origin->format;
    profile->title = origin->title;
    profile->directory = origin->directory;
    profile->default_metric = origin->default_metric;
    profile->shape = origin->shape;
    profile->threads.count = origin->threads.count;
    profile->why_no_calls = origin->why_no_calls;
    profile->incomplete_warning = origin->incomplete_warning;
    profile->files_follow_lines = origin->files_follow_lines;
    return profile;
}

struct profile *profile_new_sharing_tree(const struct profile *origin)
{
    struct profile *profile = new_from_origin(origin);
    array_free(&profile->tree);
    profile->tree = origin->tree;
    profile->procedures = origin->procedures;
    profile->borrows_tree = true;
    return profile;
}

struct profile *profile_derive(const struct profile *origin)
{
    struct profile *profile = new_from_origin(origin);
    array_each (procedure, &origin->procedures)
        array_push(&profile->procedures, *procedure);
    array_each (metric, &origin->metrics)
        array_push(&profile->metrics, *metric);
    return profile;
}

/* Sets `formula_order`. A circular formula is dropped, and its values become unknown. */
static void order_formulas(struct profile *profile)
{
    id_list circular = {0};
    metrics_order_formulas(&profile->metrics, &profile->formula_order, &circular);
    array_each (column, &circular) {
        struct metric *metric = &profile->metrics.items[column_metric(*column)];
        enum side side = column_side(*column);
        /* Warn only once if both sides are circular. */
        if (!metric->lacks_side[!side])
            profile_warn(profile,
                         "the formula of %s is circular, or reads one that is; "
                         "its values are unknown",
                         metric->name);
        expr_free(metric->formula[side]);
        metric->formula[side] = NULL;
        metric->lacks_side[side] = true;
    }
    array_free(&circular);
}

void profile_set_progress(struct profile *profile, const struct progress *progress,
                          const char *phase)
{
    profile->meter = (struct progress_meter){progress, phase, &profile->error, .fraction = -1};
}

void profile_finish(struct profile *profile)
{
    profile->meter.progress = NULL;
    if (!profile->threads.count)
        profile->threads.count = 1;
    order_formulas(profile);
    if (!profile->borrows_tree)
        tree_finish(profile);
    if (profile->shape == SHAPE_GRAPH && !profile->graph.solved)
        graph_build_adjacency(&profile->graph);
    index_free(&profile->procedure_index);
    if (profile->graph.keeps_indexes)
        return;
    index_free(&profile->graph.node_index);
    index_free(&profile->graph.arc_index);
    index_free(&profile->graph.line_index);
    index_free(&profile->graph.instruction_index);
}

void profile_close_threads(struct profile *profile)
{
    if (profile->threads.reader)
        profile->threads.reader->close(profile->threads.state);
    profile->threads = (struct threads){.count = profile->threads.count};
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;

    profile_close_threads(profile);
    if (profile->times.reader)
        profile->times.reader->close(profile->times.state);
    flows_free(profile->flows);
    if (!profile->borrows_tree) {
        array_free(&profile->procedures);
        array_free(&profile->tree);
    }
    if (!profile->origin) {
        array_each (metric, &profile->metrics) {
            expr_free(metric->formula[INCLUSIVE]);
            expr_free(metric->formula[EXCLUSIVE]);
        }
        if (!profile->borrows_names) {
            names_free(profile->names);
            free(profile->names);
        }
        for (size_t kind = 0; kind < KIND_COUNT; kind++)
            map_free(&profile->place_names[kind]);
        free(profile->place_names);
        instructions_free(profile->instructions);
    }
    array_free(&profile->files);
    array_free(&profile->metrics);
    graph_free(&profile->graph);
    values_free(&profile->values);
    array_free(&profile->thread_identities);
    array_free(&profile->repeat_seconds);
    array_free(&profile->warnings);
    array_free(&profile->caveats);
    array_free(&profile->facts);
    array_free(&profile->formula_order);
    index_free(&profile->procedure_index);

    free(profile);
}

void profile_fail_limit(struct profile *profile, const char *what, size_t limit)
{
    fail(&profile->error, "past the limit of %zu %s", limit, what);
}

bool profile_has_room(struct profile *profile, size_t count)
{
    if (count >= LIMIT_SCOPES)
        profile_fail_limit(profile, "scopes", LIMIT_SCOPES);
    return count < LIMIT_SCOPES && meter_step(&profile->meter, 1);
}

bool profile_check_expansion(struct profile *profile, size_t count, size_t input_size)
{
    size_t limit = LIMIT_COMPUTED_VALUES + LIMIT_COMPUTED_RATIO * input_size;
    if (count > limit)
        profile_fail_limit(profile, "values computed from a profile of this size", limit);
    return meter_step(&profile->meter, 1);
}

void profile_check_sparsity(struct profile *profile)
{
    size_t slots = profile->tree.count + profile->graph.slot_count;
    size_t limit = LIMIT_TABLE_CELLS + LIMIT_TABLE_RATIO * values_cell_count(&profile->values);
    if (slots * profile->metrics.count > limit)
        profile_fail_limit(profile, "scopes times metrics for a profile with so few values", limit);
}

name_id profile_intern_bytes(struct profile *profile, const char *text, size_t size)
{
    if (size > LIMIT_NAME_BYTES) {
        profile_fail_limit(profile, "bytes in a name", LIMIT_NAME_BYTES);
        size = LIMIT_NAME_BYTES;
    }
    return names_add(profile->names, text, size);
}

name_id profile_intern(struct profile *profile, const char *text)
{
    return profile_intern_bytes(profile, text, strlen(text));
}

/* The limit on a name's size is not checked here, since the arguments have passed it already. */
PRINTF_LIKE(2, 0)
static name_id intern_formatted(const struct profile *profile, const char *format,
                                va_list arguments)
{
    char *text = vformat_text(format, arguments);
    name_id name = names_add(profile->names, text, strlen(text));
    free(text);
    return name;
}

name_id profile_intern_printf(const struct profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    name_id name = intern_formatted(profile, format, arguments);
    va_end(arguments);
    return name;
}

const char *profile_sprintf(const struct profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    name_id name = intern_formatted(profile, format, arguments);
    va_end(arguments);
    return profile_text(profile, name);
}

void profile_warn(struct profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    name_id text = intern_formatted(profile, format, arguments);
    va_end(arguments);
    array_push(&profile->warnings, profile_text(profile, text));
}

void profile_warn_incomplete(struct profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    name_id text = intern_formatted(profile, format, arguments);
    va_end(arguments);
    array_push(&profile->warnings, profile_text(profile, text));
    if (!profile->incomplete_warning)
        profile->incomplete_warning = profile_text(profile, text);
}

void profile_add_caveat(struct profile *profile, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    name_id text = intern_formatted(profile, format, arguments);
    va_end(arguments);
    array_push(&profile->caveats, profile_text(profile, text));
}

void profile_add_fact(struct profile *profile, const char *section, const char *name,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    name_id value = intern_formatted(profile, format, arguments);
    va_end(arguments);
    struct fact fact = {profile_sprintf(profile, "%s", section),
                        profile_sprintf(profile, "%s", name), profile_text(profile, value)};
    array_push(&profile->facts, fact);
}

name_id profile_place_name(const struct profile *profile, enum kind kind, struct place place)
{
    uint64_t key = map_key(place.file, place.line);
    name_id name = map_get(&profile->place_names[kind], key);
    if (name != NO_ID)
        return name;
    const char *prefix = kind == KIND_LOOP     ? "loop at "
                         : kind == KIND_CALL   ? "call at "
                         : kind == KIND_REGION ? "inlined from "
                                               : "";
    const char *file =
        place.file ? path_basename(profile_text(profile, place.file)) : "<unknown file>";
    /* The file's name is clipped to NAME_MAX, because every line of that file repeats it. */
    name = place.line
               ? profile_intern_printf(profile, "%s%.*s:%u", prefix, NAME_MAX, file, place.line)
               : profile_intern_printf(profile, "%s%.*s", prefix, NAME_MAX, file);
    map_put(&profile->place_names[kind], key, name);
    return name;
}

uint32_t profile_intern_procedure(struct profile *profile, struct procedure procedure)
{
    if (!profile_has_room(profile, profile->procedures.count))
        return NO_PROCEDURE;
    return index_intern(&profile->procedure_index, &profile->procedures, &procedure, address);
}

uint32_t profile_hidden_procedure(struct profile *profile)
{
    return profile_intern_procedure(
        profile, (struct procedure){.name = profile_intern(profile, "<hidden>")});
}

uint32_t profile_add_metric(struct profile *profile, struct metric metric)
{
    if (profile->metrics.count < LIMIT_METRICS) {
        array_push(&profile->metrics, metric);
    } else {
        profile_fail_limit(profile, "metrics", LIMIT_METRICS);
        expr_free(metric.formula[INCLUSIVE]);
        expr_free(metric.formula[EXCLUSIVE]);
    }
    return (uint32_t)profile->metrics.count - 1;
}

static const char *intern_or_null(struct profile *profile, const char *text)
{
    return text ? profile_sprintf(profile, "%s", text) : NULL;
}

uint32_t profile_add_thread(struct profile *profile, struct thread thread)
{
    if (profile->threads.count >= LIMIT_THREADS) {
        profile_fail_limit(profile, "threads", LIMIT_THREADS);
        return profile->threads.count - 1;
    }
    char *new_label = thread.label ? NULL : thread_make_label(&thread);
    thread.label = intern_or_null(profile, new_label ? new_label : thread.label);
    thread.node = intern_or_null(profile, thread.node);
    thread.file = intern_or_null(profile, thread.file);
    thread.command = intern_or_null(profile, thread.command);
    free(new_label);
    array_push(&profile->thread_identities, thread);
    return profile->threads.count++;
}

void profile_rename_thread(struct profile *profile, uint32_t thread, const char *command)
{
    struct thread *identity = &profile->thread_identities.items[thread];
    if (texts_equal(identity->command, command))
        return;
    identity->command = intern_or_null(profile, command);
    char *label = thread_make_label(identity);
    identity->label = intern_or_null(profile, label);
    free(label);
}

struct thread profile_thread(const struct profile *profile, uint32_t thread)
{
    while (profile->origin)
        profile = profile->origin;
    const struct threads *threads = &profile->threads;
    if (threads->reader && threads->reader->identify)
        return threads->reader->identify(threads->state, thread);
    if (thread < profile->thread_identities.count)
        return profile->thread_identities.items[thread];
    struct thread sole_thread = thread_unknown();
    sole_thread.label = "thread 0";
    return sole_thread;
}

struct numbered_thread {
    struct thread identity;
    uint32_t thread;
};

static int by_label(const void *left, const void *right)
{
    const struct numbered_thread *a = left;
    const struct numbered_thread *b = right;
    int order = strverscmp(a->identity.label, b->identity.label);
    return order ? order : COMPARE(a->thread, b->thread);
}

uint32_t *profile_sort_threads(struct profile *profile)
{
    size_t count = profile->thread_identities.count;
    if (count < 2)
        return NULL;
    struct numbered_thread *sorted = allocate(count, sizeof *sorted);
    for (uint32_t thread = 0; thread < count; thread++)
        sorted[thread] = (struct numbered_thread){profile->thread_identities.items[thread], thread};
    qsort(sorted, count, sizeof *sorted, by_label);

    uint32_t *renumbered = allocate(count, sizeof *renumbered);
    for (uint32_t thread = 0; thread < count; thread++) {
        renumbered[sorted[thread].thread] = thread;
        profile->thread_identities.items[thread] = sorted[thread].identity;
    }
    free(sorted);
    return renumbered;
}
