/* GPGPU-Sim's counters for each PTX line, as a tree of kernel, CUDA line and instruction. */
#include "load/gpgpu/gpgpu.h"

#include "base/array.h"
#include "base/error.h"
#include "base/input.h"
#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/gpgpu/candidates.h"
#include "load/gpgpu/ptx.h"
#include "load/gpgpu/statistics.h"
#include "load/rank_files.h"
#include "load/text.h"
#include "model/merger.h"
#include "model/profile.h"
#include "symbols/demangle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool has_line_starting(const struct head *head, const char *start)
{
    for (const char *line = head->text; line; line = head_next_line(line))
        if (starts_with(skip_blanks(line), start))
            return true;
    return false;
}

static bool probe(const struct head *head)
{
    return has_line_starting(head, STATISTICS_HEADER);
}

static bool is_ptx(const struct head *head)
{
    return ends_with(head->path, ".ptx") || has_line_starting(head, ".version");
}

struct builder {
    struct profile *profile;
    struct merger merger;
    struct candidates candidates;
    struct first_program program;
};

/* Translates a place from the PTX file's own names to the profile's. */
static struct place cuda_place(struct profile *profile, const struct ptx *ptx, struct place place)
{
    return (struct place){profile_intern(profile, names_text(&ptx->names, place.file)), place.line};
}

static uint32_t enter_root(struct builder *builder, struct procedure procedure)
{
    uint32_t id = profile_intern_procedure(builder->profile, procedure);
    return merger_intern_child(&builder->merger,
                               (struct scope){0, KIND_PROCEDURE, .procedure = id});
}

static uint32_t enter_function(struct builder *builder, const struct ptx *ptx,
                               const struct ptx_function *function, name_id ptx_name)
{
    char *name = demangle(names_text(&ptx->names, function->name));
    struct procedure procedure = {profile_intern(builder->profile, name), ptx_name,
                                  .place = {ptx_name, (uint32_t)function->line}};
    free(name);
    if (function->place.line)
        procedure.place = cuda_place(builder->profile, ptx, function->place);
    return enter_root(builder, procedure);
}

static void add_row(struct builder *builder, const struct statistics *statistics,
                    const struct statistics_row *row, uint32_t parent, const char *text)
{
    struct profile *profile = builder->profile;
    name_id name = profile_intern_printf(profile, "%s:%" PRIu32 "%s%s",
                                         path_basename(profile_text(profile, row->ptx_name)),
                                         row->line, *text ? " " : "", text);
    uint32_t scope =
        merger_intern_child(&builder->merger, (struct scope){parent, KIND_LINE, .name = name,
                                                             .place = {row->ptx_name, row->line}});
    for (size_t at = row->first_counter; at < row->end_counter; at++) {
        struct counter counter = statistics->counters.items[at];
        merger_add_cost(&builder->merger, 0, scope, counter.metric, counter.value);
    }
}

static void add_rows_with_ptx(struct builder *builder, const struct statistics *statistics,
                              const struct statistics_row *rows, size_t count,
                              const struct ptx *ptx)
{
    uint32_t function = NO_ID;
    uint32_t root = 0;
    for (const struct statistics_row *row = rows; row < rows + count; row++) {
        const struct ptx_instruction *instruction = ptx_instruction_at(ptx, row->line);
        if (instruction->function != function) {
            function = instruction->function;
            root = enter_function(builder, ptx, &ptx->functions.items[function], row->ptx_name);
        }
        uint32_t parent = root;
        if (instruction->place.line) {
            struct place place = cuda_place(builder->profile, ptx, instruction->place);
            parent = merger_intern_child(&builder->merger,
                                         (struct scope){root, KIND_LINE, .place = place});
        }
        add_row(builder, statistics, row, parent, names_text(&ptx->names, instruction->text));
    }
}

/* All rows must have the same PTX name. */
static void add_rows(struct builder *builder, const struct statistics *statistics,
                     const struct statistics_row *rows, size_t count)
{
    struct profile *profile = builder->profile;
    name_id name = rows->ptx_name;
    const struct candidate *match = candidates_find(&builder->candidates, rows, count);
    if (match) {
        profile_add_fact(profile, "PTX files", profile_text(profile, name), "%s", match->path);
        add_rows_with_ptx(builder, statistics, rows, count, &match->ptx);
        return;
    }
    profile_warn(profile,
                 "no PTX file fits the rows of %s, so their kernels and CUDA lines are unknown; "
                 "name this run's PTX file on the command line",
                 profile_text(profile, name));
    uint32_t root = enter_root(builder, (struct procedure){name, name, .place = {.file = name}});
    for (size_t i = 0; i < count; i++)
        add_row(builder, statistics, &rows[i], root, "");
}

/* Warns if the statistics are from another program than the earlier ones. The PTX name tells,
 * because since version 4 the simulator names its PTX files PROGRAM.N.sm_NN.ptx. */
static void check_program(struct builder *builder, const struct input *input, const char *ptx_name)
{
    const char *architecture = strstr(ptx_name, ".sm_");
    const char *number =
        architecture ? memrchr(ptx_name, '.', (size_t)(architecture - ptx_name)) : NULL;
    if (number)
        warn_if_other_program(
            &builder->program, builder->profile, input->name,
            profile_sprintf(builder->profile, "%.*s", (int)(number - ptx_name), ptx_name));
}

static void add_statistics(struct builder *builder, struct load *load, struct input *input)
{
    struct profile *profile = builder->profile;
    char *directory = path_directory(input->path);
    profile->directory = profile_sprintf(profile, "%s", directory);
    profile->title = profile_sprintf(profile, "%s", path_basename(input->name));
    free(directory);
    candidates_set_directory(&builder->candidates, profile->directory);

    struct statistics statistics = {0};
    size_t count = statistics_read(&statistics, load, input) ? statistics.rows.count : 0;
    const struct statistics_row *rows = statistics.rows.items;
    if (count)
        check_program(builder, input, profile_text(profile, rows->ptx_name));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].ptx_name == rows[first].ptx_name)
            end++;
        add_rows(builder, &statistics, rows + first, end - first);
    }
    statistics_free(&statistics);
}

static bool load_gpgpu(struct load *load)
{
    struct profile *profile = load->profile;
    struct builder builder = {profile, {.profile = profile}, .candidates.load = load};
    ARRAY(struct input *) statistics_files = {0};
    for (size_t i = 0; i < load->input_count && !failed(load->error); i++) {
        struct input *input = &load->inputs[i];
        struct head head = peek_head(load, input);
        if (probe(&head))
            array_push(&statistics_files, input);
        else
            candidates_add_given(&builder.candidates, input);
        if (input->is_regular_file)
            input_close(input);
    }
    for (size_t i = 0; i < statistics_files.count && !failed(load->error); i++)
        add_statistics(&builder, load, statistics_files.items[i]);

    if (!failed(load->error)) {
        candidates_warn_of_unused(&builder.candidates);
        merger_commit(&builder.merger);
        statistics_finish_metrics(profile);
        profile->files_follow_lines = true;
        profile->remedies.symbols = "nvcc -lineinfo";
        profile->why_no_calls = "GPGPU-Sim counts by instruction, and records no calls";
        if (statistics_files.count > 1)
            profile_add_caveat(profile, "the statistics of %zu runs are added up",
                               statistics_files.count);
    }
    array_free(&statistics_files);
    merger_free(&builder.merger);
    candidates_free(&builder.candidates);
    return !failed(load->error);
}

static void find(const struct directory *directory, path_list *files)
{
    list_files_matching(files, directory, "gpgpu_inst_stats.txt");
}

const struct loader gpgpu_loader = {"gpgpu-sim", probe, load_gpgpu, .find = find,
                                    .is_companion = is_ptx};
