#include "load/cube/cube.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/scan.h"
#include "base/watch.h"
#include "load/cube/anchor.h"
#include "load/cube/archive.h"
#include "load/cube/costs.h"
#include "load/cube/matrix.h"
#include "load/text.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A CUBE3 report is one XML file. It is recognised only to say how to convert it. */
static bool is_bare_xml(const struct head *head)
{
    const char *at = head->text + strspn(head->text, " \t\r\n");
    while (at && (starts_with(at, "<?") || starts_with(at, "<!")))
        at = strchr(at + 1, '<');
    return at && (starts_with(at, "<cube ") || starts_with(at, "<cube>"));
}

static bool probe(const struct head *head)
{
    return archive_is_cube(head->bytes) || is_bare_xml(head);
}

/* A plain file is mapped. A gzipped or piped file has to be copied into memory. */
static bool open_archive(struct cube *cube, struct input *input)
{
    struct archive *archive = &cube->archive;
    archive->path = profile_sprintf(cube->profile, "%s", input->name);
    if (input->is_regular_file) {
        watch_add(&cube->watch, input->path, WATCH_MAPPED);
        if (!bytes_map(&archive->bytes, input->path, input->error))
            return false;
        cube->is_mapped = archive_is_cube(archive->bytes);
    }
    if (!cube->is_mapped) {
        bytes_unmap(&archive->bytes);
        watch_free(&cube->watch);
        struct bytes all = input_read_all(input);
        archive->bytes = (struct bytes){duplicate(all.at, all.size, 1), all.size};
    }
    input_close(input);
    return !failed(input->error) && archive_read_members(archive, input->error);
}

static bool read_anchor(struct cube *cube, struct error *error)
{
    const struct archive *archive = &cube->archive;
    const struct member *member = archive_find(archive, "anchor.xml");
    if (!member)
        return fail_at_byte(error, archive->path, archive->bytes.size,
                            "truncated: the file ends without its anchor.xml");
    return anchor_read(&cube->anchor, cube->profile, member->bytes, archive->path, error);
}

static int by_rank(const void *left, const void *right)
{
    const struct location *a = left;
    const struct location *b = right;
    return a->group_rank != b->group_rank ? COMPARE(a->group_rank, b->group_rank)
           : a->group != b->group         ? COMPARE(a->group, b->group)
           : a->rank != b->rank           ? COMPARE(a->rank, b->rank)
                                          : COMPARE(a->column, b->column);
}

static void add_thread(struct cube *cube, const struct location *location)
{
    const struct location_group *group = &cube->anchor.groups.items[location->group];
    struct thread thread = thread_unknown();
    thread.node = *group->node ? group->node : NULL;
    if (strcmp(group->type, "process") == 0 && strcmp(location->type, "metric") != 0) {
        thread.rank = group->rank;
        thread.number = location->rank;
    }
    if (strcmp(location->type, "gpu") == 0 || starts_with(location->type, "accelerator"))
        thread.kind = THREAD_GPU_STREAM;
    if (*group->name && *location->name)
        thread.label = profile_sprintf(cube->profile, "%s %s", group->name, location->name);
    profile_add_thread(cube->profile, thread);
}

static bool add_threads(struct cube *cube, struct error *error)
{
    size_t count = cube->anchor.locations.count;
    bool *is_used = allocate(count, sizeof *is_used);
    array_sort(&cube->anchor.locations, by_rank);
    array_each (location, &cube->anchor.locations) {
        if (location->column >= count || is_used[location->column]) {
            fail(error, "%s: anchor.xml: a location has the Id %" PRIu64 ", which is %s",
                 cube->archive.path, location->column,
                 location->column >= count ? "out of range" : "already in use");
            break;
        }
        is_used[location->column] = true;
        add_thread(cube, location);
    }
    free(is_used);
    return count ? !failed(error)
                 : fail(error, "%s: anchor.xml lists no location", cube->archive.path);
}

static const struct member *
find_metric_member(const struct cube *cube, const struct anchor_metric *metric, const char *suffix)
{
    char *name = format_text("%" PRIu64 ".%s", metric->id, suffix);
    const struct member *member = archive_find(&cube->archive, name);
    free(name);
    return member;
}

static uint32_t add_metric(struct profile *profile, const struct anchor_metric *metric,
                           const struct value_type *type)
{
    bool is_min_or_max = type->fold != FOLD_SUM;
    return profile_add_metric(
        profile,
        (struct metric){
            *metric->name ? metric->name : profile_sprintf(profile, "metric %" PRIu64, metric->id),
            *metric->unit ? metric->unit : NULL, *metric->description ? metric->description : NULL,
            .merge = is_min_or_max ? MERGE_UNKNOWN : MERGE_SUM,
            .lacks_side[EXCLUSIVE] = is_min_or_max, .no_percent = is_min_or_max});
}

/* Opens a metric's stored values. If the metric is derived or not a plain number, its name is
 * appended to `skipped` instead. A metric without values is left out silently, and one that lacks
 * one of its two members with a warning. */
static void add_measure(struct cube *cube, const struct anchor_metric *metric, FILE *skipped,
                        struct error *error)
{
    const struct member *index = find_metric_member(cube, metric, "index");
    const struct member *data = find_metric_member(cube, metric, "data");
    const struct value_type *type = value_type_find(metric->data_type);
    bool is_inclusive = strcmp(metric->type, "INCLUSIVE") == 0;
    bool is_stored = is_inclusive || !*metric->type || strcmp(metric->type, "EXCLUSIVE") == 0;
    if (strcmp(metric->val, "VOID") == 0 || (is_stored && !index && !data))
        return;
    if (!is_stored || !type) {
        fprintf(skipped, "%s%s", ftell(skipped) ? ", " : "", metric->name);
    } else if (!index || !data) {
        profile_warn(cube->profile, "%s: %s is left out, since its %s is missing",
                     cube->archive.path, metric->name, index ? "data" : "index");
    } else {
        bool is_calls = strcmp(metric->name, "visits") == 0 && type->fold == FOLD_SUM;
        struct measure measure = {{&cube->archive, type, cube->anchor.nodes.count,
                                   .columns = cube->anchor.locations.count},
                                  is_inclusive ? INCLUSIVE : EXCLUSIVE,
                                  is_calls ? NO_ID : add_metric(cube->profile, metric, type)};
        if (matrix_open(&measure.matrix, index, data, error))
            array_push(&cube->measures, measure);
    }
}

static bool add_measures(struct cube *cube, struct error *error)
{
    struct text_stream skipped;
    text_stream_open(&skipped);
    /* Two passes make "time" the first metric. */
    for (int is_time = 1; is_time >= 0; is_time--)
        array_each (metric, &cube->anchor.metrics)
            if ((strcmp(metric->name, "time") == 0) == is_time && !failed(error))
                add_measure(cube, metric, skipped.out, error);
    if (*text_stream_close(&skipped))
        profile_add_caveat(
            cube->profile,
            "these metrics are left out, because they are derived or not plain numbers: %s",
            skipped.text);
    free(skipped.text);
    return !failed(error);
}

static void describe_profile(struct cube *cube)
{
    struct profile *profile = cube->profile;
    array_each (fact, &profile->facts)
        if (strcmp(fact->name, "CLUSTERING") == 0 && strcmp(fact->value, "ON") == 0)
            profile_add_caveat(
                profile, "Score-P merged similar iterations into clusters, so a row may stand for "
                         "several iterations");
    size_t ranks = 0;
    array_each (group, &cube->anchor.groups)
        ranks += strcmp(group->type, "process") == 0;
    profile_add_fact(profile, "CUBE", "ranks", "%zu", ranks);

    /* Report files have generic names, so the title is the root, which is often named after the
     * program. A root named PARALLEL is generic too. */
    const struct scope *root = &profile->tree.items[profile->tree.count > 1 ? 1 : 0];
    if (root->kind == KIND_ENTRY && strcmp(profile_text(profile, root->name), "PARALLEL") != 0)
        profile->title = profile_text(profile, root->name);
}

static bool load_cube(struct load *load)
{
    struct error *error = load->error;
    struct head head = peek_head(load, load->inputs);
    if (is_bare_xml(&head))
        return fail(error, "%s: a CUBE3 report; convert it with: cube3to4 FILE",
                    load->inputs->name);
    if (load->input_count > 1)
        return fail(error, "%s: a run has only one report; " COMPARE_RUNS, load->inputs[1].name);

    struct cube *cube = allocate(1, sizeof *cube);
    cube->profile = load->profile;
    if (!open_archive(cube, load->inputs) || !read_anchor(cube, error) ||
        !add_threads(cube, error) || !add_measures(cube, error) ||
        !cube_read_sums(cube, load->options->progress, error)) {
        cube_free(cube);
        return false;
    }
    describe_profile(cube);
    cube_attach_threads(cube);
    return true;
}

/* Prefers Score-P's own report, profile.cubex. Scalasca leaves summary.cubex or trace.cubex, with
 * or without that one. */
static void find(const struct directory *directory, path_list *files)
{
    static const char *const names[] = {"profile.cubex", "summary.cubex", "*.cubex"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (list_files_matching(files, directory, names[i]))
            return;
}

const struct loader cube_loader = {"cube", probe, load_cube, .find = find,
                                   .name_patterns = (const char *const[]){"*.cubex", NULL}};
