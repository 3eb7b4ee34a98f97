/* A cProfile file is a call graph with measured times, stored as one Python dictionary:
 *
 *   {(file, line, name): (outermost calls, calls, own, cumulative,
 *                         {caller: (calls, outermost calls, own, cumulative)})}
 *
 * The stored times count recursion once, so the graph needs no solving, and recursive functions are
 * not grouped into cycles. */
#include "load/pstats/pstats.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "load/file_queue.h"
#include "load/pstats/marshal.h"
#include "load/python_package.h"
#include "load/rank_files.h"
#include "load/text.h"
#include "model/graph/graph.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/threads/thread.h"
#include "model/values.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Indices into the tuples above. The number of calls comes first for an arc, but second for a
 * function. */
enum { KEY_FILE, KEY_LINE, KEY_NAME };
enum { CALLS_OF_ARC, CALLS_OF_FUNCTION, OWN_TIME, CUMULATIVE_TIME, CALLERS };

struct reader {
    struct profile *profile;
    struct tally tally;
    bool has_called_root; /* some root is also called by another function */

    /* The state of the current file. */
    struct input *input;
    struct marshal marshal;
    uint32_t thread;
    double total; /* in seconds */
};

/* The format has no magic number, but starts with a dictionary whose first key is a 3-tuple. */
static bool probe(const struct head *head)
{
    enum { TYPE_BITS = 0x7f };
    const unsigned char *at = head->bytes.at;
    return head->bytes.size > 3 && (at[0] & TYPE_BITS) == '{' && at[2] == 3 &&
           ((at[1] & TYPE_BITS) == ')' || (at[1] & TYPE_BITS) == '(');
}

static struct marshal_value *member(const struct reader *reader,
                                    const struct marshal_value *container, uint32_t at)
{
    return marshal_member(&reader->marshal, container, at);
}

/* Fails and returns false unless the value is a tuple of this shape. The shape has a letter for
 * each member: s for a string, n for a number, d for a dictionary. */
static bool check_shape(const struct reader *reader, const struct marshal_value *value,
                        const char *shape)
{
    bool fits = value->kind == MARSHAL_TUPLE && value->count == strlen(shape);
    for (uint32_t at = 0; fits && shape[at]; at++) {
        const struct marshal_value *item = member(reader, value, at);
        fits = shape[at] == 's'   ? item->kind == MARSHAL_STRING
               : shape[at] == 'n' ? item->kind == MARSHAL_NUMBER && fabs(item->number) < 1e100
                                  : item->kind == MARSHAL_DICTIONARY && item->count % 2 == 0;
    }
    return fits || fail_at_byte(reader->input->error, reader->input->name, value->offset, "%s",
                                value->kind == MARSHAL_NUMBER
                                    ? MARSHAL_USE_CPROFILE
                                    : "damaged: this is neither a function's name nor its costs");
}

static name_id intern_string(struct reader *reader, struct marshal_value *string)
{
    if (string->cached_id == NO_ID)
        string->cached_id =
            profile_intern_bytes(reader->profile, (const char *)string->text.at, string->text.size);
    return string->cached_id;
}

/* cProfile names a function that is written in C as "<built-in method time.sleep>" or
 * "<method 'read' of '_io.FileIO' objects>". No frame below it shows what it waits for, so its
 * activity is chosen by its name. */
static enum activity builtin_activity(const char *name)
{
    static const struct {
        const char *pattern;
        enum activity activity;
    } builtins[] = {
        {"*[ .]sleep>", ACTIVITY_IDLE},
        {"* select.select>", ACTIVITY_IDLE},
        {"* of 'select.*", ACTIVITY_IDLE},
        {"* posix.wait*", ACTIVITY_IDLE},
        {"*'acquire' of '_thread.*", ACTIVITY_THREADING},
        {"*'join' of '_thread.*", ACTIVITY_THREADING},
        {"*'acquire' of '_multiprocessing.*", ACTIVITY_THREADING},
        {"*'get' of '_queue.*", ACTIVITY_THREADING},
        {"* of '_io.Buffered*", ACTIVITY_IO},
        {"* of '_io.FileIO'*", ACTIVITY_IO},
        {"* of '_io.TextIOWrapper'*", ACTIVITY_IO},
        {"* of '_socket.socket'*", ACTIVITY_IO},
        {"*[ _]io.open*", ACTIVITY_IO},
        {"* posix.*read>", ACTIVITY_IO},
        {"* posix.*write>", ACTIVITY_IO},
        {"* posix.*stat>", ACTIVITY_IO},
        {"* posix.fsync>", ACTIVITY_IO},
        {"* of 'mpi4py.MPI.File'*", ACTIVITY_IO},
        {"*mpi4py.MPI.*", ACTIVITY_COMMUNICATION},
        {"* torch._C._cuda_synchronize>", ACTIVITY_GPU},
    };
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (fnmatch(builtins[i].pattern, name, 0) == 0)
            return builtins[i].activity;
    return ACTIVITY_COMPUTE;
}

static uint32_t find_or_add_node(struct reader *reader, struct marshal_value *key)
{
    struct profile *profile = reader->profile;
    if (key->cached_id != NO_ID)
        return key->cached_id;
    struct procedure procedure = {.name = intern_string(reader, member(reader, key, KEY_NAME))};
    name_id file = intern_string(reader, member(reader, key, KEY_FILE));
    const char *path = profile_text(profile, file);
    double line = member(reader, key, KEY_LINE)->number;
    if (strcmp(path, "~") == 0 || strcmp(path, "<built-in>") == 0) {
        procedure.module = profile_intern(profile, "builtins");
        procedure.activity_hint = builtin_activity(profile_text(profile, procedure.name));
    } else {
        procedure.module = python_package_name(profile, path);
        procedure.place = (struct place){file, line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0};
    }
    return key->cached_id =
               graph_intern_node(profile, profile_intern_procedure(profile, procedure), 0);
}

/* pyinstrument writes -1 for every count, so a negative count is left out. That tool also adds up
 * the cumulative times of recursive calls, so a cumulative time is capped at the total. */
static void add_costs(struct reader *reader, uint32_t slot, const struct marshal_value *costs,
                      double calls)
{
    double own = fmax(0, member(reader, costs, OWN_TIME)->number);
    double cumulative = fmin(member(reader, costs, CUMULATIVE_TIME)->number, reader->total);
    if (calls >= 0)
        tally_add(&reader->tally, reader->thread, slot, CALLS_COLUMN, calls);
    tally_add(&reader->tally, reader->thread, slot, column_index(0, INCLUSIVE),
              fmax(0, cumulative));
    tally_add(&reader->tally, reader->thread, slot, column_index(0, EXCLUSIVE), own);
}

/* Returns the arc's number of calls, or 0 if that is unknown. A function's arc to itself gets only
 * its calls, and no time. */
static double add_arc(struct reader *reader, uint32_t caller, uint32_t callee,
                      const struct marshal_value *costs)
{
    uint32_t at = graph_intern_arc(reader->profile, caller, callee, (struct place){0});
    struct arc *arc = &reader->profile->graph.arcs.items[at];
    double calls = member(reader, costs, CALLS_OF_ARC)->number;
    if (caller != callee)
        add_costs(reader, arc->slot, costs, calls);
    else if (calls >= 0)
        tally_add(&reader->tally, reader->thread, arc->slot, CALLS_COLUMN, calls);
    arc->cost = caller == callee ? ARC_UNKNOWN : ARC_MEASURED;
    return fmax(0, calls);
}

static void add_function(struct reader *reader, struct marshal_value *key,
                         const struct marshal_value *costs)
{
    uint32_t node = find_or_add_node(reader, key);
    const struct marshal_value *callers = member(reader, costs, CALLERS);
    double calls = member(reader, costs, CALLS_OF_FUNCTION)->number;
    double calls_by_arcs = 0;
    bool has_other_caller = false;
    for (uint32_t at = 0; at < callers->count; at += 2) {
        if (!check_shape(reader, member(reader, callers, at), "sns") ||
            !check_shape(reader, member(reader, callers, at + 1), "nnnn"))
            return;
        uint32_t caller = find_or_add_node(reader, member(reader, callers, at));
        calls_by_arcs += add_arc(reader, caller, node, member(reader, callers, at + 1));
        has_other_caller |= caller != node;
    }
    const struct node *callee = &reader->profile->graph.nodes.items[node];
    add_costs(reader, callee->slot, costs, calls);
    /* A function is a root if nothing else calls it, or if its arcs do not explain all calls. */
    if (!has_other_caller || calls > calls_by_arcs) {
        add_costs(reader, node_root_slot(callee), costs,
                  calls < 0 ? calls : fmax(0, calls - calls_by_arcs));
        reader->has_called_root |= has_other_caller;
    }
}

/* In a truncated file, cumulative times still include the callees that were lost, so the total is
 * raised to the largest of them. */
static void adjust_truncated_total(struct reader *reader)
{
    const struct marshal_value *functions = reader->marshal.values.items;
    for (uint32_t at = 1; at < functions->count; at += 2)
        reader->total = fmax(
            reader->total, member(reader, member(reader, functions, at), CUMULATIVE_TIME)->number);
    profile_warn_incomplete(reader->profile,
                            "%s: the file is truncated; only its first %u functions are shown",
                            reader->input->name, functions->count / 2);
}

static void read_functions(struct reader *reader)
{
    const struct marshal_value *functions = reader->marshal.values.items;
    reader->total = 0;
    for (uint32_t at = 0; at < functions->count; at += 2) {
        /* If the last key lacks its value, the dictionary stands in for it and fails the check. */
        const struct marshal_value *costs =
            at + 1 < functions->count ? member(reader, functions, at + 1) : functions;
        if (!check_shape(reader, member(reader, functions, at), "sns") ||
            !check_shape(reader, costs, "nnnnd"))
            return;
        reader->total += fmax(0, member(reader, costs, OWN_TIME)->number);
    }
    if (reader->marshal.is_truncated)
        adjust_truncated_total(reader);
    tally_add(&reader->tally, reader->thread, TOTAL_SLOT, column_index(0, INCLUSIVE),
              reader->total);
    for (uint32_t at = 0; at < functions->count && !failed(reader->input->error) &&
                          meter_step(&reader->profile->meter, 1);
         at += 2)
        add_function(reader, member(reader, functions, at), member(reader, functions, at + 1));
}

static bool load_pstats(struct load *load)
{
    struct profile *profile = load->profile;
    struct reader reader = {.profile = profile};
    profile->shape = SHAPE_GRAPH;
    profile->graph.arcs_have_exclusive = true;
    profile_add_metric(profile,
                       (struct metric){"time", "seconds", .description = "on the wall clock"});
    struct file_queue *queue = file_queue_open(load, NULL);
    while ((reader.input = file_queue_next(queue))) {
        struct thread rank = rank_file_identity(load, file_queue_position(queue));
        reader.thread = rank.file ? profile_add_thread(profile, rank) : 0;
        if (marshal_read(&reader.marshal, reader.input))
            read_functions(&reader);
        marshal_free(&reader.marshal);
    }
    if (file_queue_close(queue) && profile_is_ok(profile))
        tally_commit(&reader.tally, profile, NULL);
    tally_free(&reader.tally);
    rank_files_add_caveat(load, "times");
    if (reader.has_called_root)
        profile_add_caveat(profile,
                           "a root that others call too, as each import calls exec, shows all its "
                           "cost, so the rows below it can add up to more than that");
    return !failed(load->error);
}

/* Other tools use these file names too, so each file's content is checked. */
static void find(const struct directory *directory, path_list *files)
{
    static const char *const patterns[] = {"*.prof", "*.pstats", "*.pstat", "*.cprof"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        list_files_starting_as(files, directory, patterns[i], probe);
}

const struct loader pstats_loader = {"pstats", probe, load_pstats, .find = find};
