/* Callgrind and Cachegrind output: a call graph with measured arcs, and costs by source line. */
#include "load/callgrind/callgrind.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/callgrind/body.h"
#include "load/callgrind/callees.h"
#include "load/callgrind/events.h"
#include "load/callgrind/header.h"
#include "load/callgrind/lines.h"
#include "load/callgrind/reader.h"
#include "load/file_queue.h"
#include "load/rank_files.h"
#include "load/text.h"
#include "model/cost_writer.h"
#include "model/graph/solve.h"
#include "model/profile.h"
#include "model/threads/thread_store.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>

static const char signature[] = "# callgrind format";

static bool is_comment(const char *line)
{
    /* Valgrind's own messages, and Xdebug's separator between two runs, begin with "==". */
    return !*line || *line == '#' || starts_with(line, "==");
}

static bool is_function_or_file_line(const char *line)
{
    return starts_with(line, "fn=") || starts_with(line, "fl=");
}

/* Returns the line number at which the header begins, or 0 if there is no header. Other text, such
 * as a batch job's banner, may come before it. */
static uint64_t find_header(const struct head *head)
{
    uint64_t first_line = 1;
    bool found = false;
    bool has_events = false;
    struct head_lines lines = head_lines_open(head);
    const char *line;
    for (uint64_t number = 1; !found && (line = head_lines_next(&lines, NULL)); number++) {
        line = skip_blanks(line);
        if (starts_with(line, signature)) {
            first_line = has_events ? first_line : number;
            found = true;
        } else if (has_events) {
            found = is_function_or_file_line(line);
        } else if (starts_with(line, "events:")) {
            has_events = true;
            found = first_line == 1; /* after other text, an fn= or fl= line must follow too */
        } else if (is_function_or_file_line(line)) {
            break;
        } else if (!is_comment(line) && !callgrind_find_key_colon(line)) {
            first_line = number + 1;
        }
    }
    head_lines_close(&lines);
    return found ? first_line : 0;
}

static bool probe(const struct head *head)
{
    return find_header(head) > 0;
}

static bool is_empty(const struct head *head)
{
    return !head->bytes.size;
}

static void skip_line(struct reader *reader)
{
    const struct input *input = reader->text.input;
    if (reader->part.has_body && !reader->part.stray_line)
        reader->part.stray_line = input->line;
    if (input->line_lacks_newline && !reader->part.closed)
        reader->text.is_truncated = true;
    else
        text_skip(&reader->text, input->line);
}

static bool read_line(struct reader *reader, const char *line)
{
    /* The text after Valgrind's closing totals may be the rest of a job's log. */
    bool is_past_end =
        is_written_by_valgrind(reader) && reader->part.has_body && reader->part.closed;
    if (callgrind_is_cost_line(line) && !is_past_end)
        return callgrind_enter_body(reader) && callgrind_read_costs(reader, line);
    if (is_comment(line))
        return true;
    if (reader->call_pending)
        return input_fail(reader->text.input, "the cost line of the call above is missing");
    if (callgrind_is_setting(line))
        return callgrind_enter_body(reader) && callgrind_read_setting(reader, line);
    const char *colon = callgrind_find_key_colon(line);
    if (colon)
        return callgrind_read_key(reader, line, colon);
    skip_line(reader);
    return true;
}

/* Whether the line is incomplete. If a totals: or summary: line is still expected, that holds for
 * any other last line without a newline. */
static bool is_cut_line(const struct reader *reader, const char *line)
{
    return reader->text.input->line_lacks_newline && callgrind_expects_totals(reader) &&
           !starts_with(line, "totals:") && !starts_with(line, "summary:");
}

static void read_lines(struct reader *reader)
{
    struct input *input = reader->text.input;
    struct head head = peek_head(reader->text.load, input);
    uint64_t first_line = find_header(&head);
    size_t size;
    for (char *line; (line = text_line(&reader->text, &size)) && !is_cut_line(reader, line);) {
        line[trimmed_size(line, size)] = '\0';
        if (input->line >= first_line && !read_line(reader, skip_blanks(line)))
            return;
    }
    if (!reader->columns.count)
        input_fail(input, "truncated: the file ends before its events: line");
    reader->text.is_truncated |= reader->call_pending || input->is_truncated;
    callgrind_end_part(reader);
}

static bool read_file(struct callgrind *callgrind, struct text text)
{
    struct reader reader = {callgrind,           callgrind->profile,        text,
                            .position_count = 1, .has_line_position = true, .node = NO_ID};
    read_lines(&reader);
    array_free(&reader.columns);
    for (size_t table = 0; table < NAME_TABLE_COUNT; table++) {
        array_free(&reader.names[table].low_plus_one);
        map_free(&reader.names[table].high);
    }
    cell_sums_free(&reader.own_costs);
    array_free(&reader.cells);
    return text_close(&reader.text, "in Callgrind's format");
}

/* Beside out.PID-01 and out.PID-02, Valgrind leaves an empty out.PID. Any other empty file is a
 * lost rank. */
static void skip_empty_file(struct callgrind *callgrind, struct load *load, size_t at)
{
    struct input *input = &load->inputs[at];
    const char *next = at + 1 < load->input_count ? input[1].path : "";
    if (!scan_literal(&next, input->path) || (*next != '-' && *next != '.')) {
        callgrind->empty_file_count++;
        profile_warn_incomplete(load->profile, "%s: the file is empty, and is left out",
                                input->name);
    }
    input_close(input);
}

static void note_calls_above_total(struct profile *profile)
{
    array_each (node, &profile->graph.nodes) {
        values_each (cell, &profile->values, node->slot) {
            if (cell.column == CALLS_COLUMN || column_side(cell.column) != INCLUSIVE ||
                cell.value <= fabs(values_get(&profile->values, TOTAL_SLOT, cell.column)))
                continue;
            profile_add_caveat(
                profile,
                "some calls cost more %s than the total, which is the sum of the own "
                "costs that the file lists",
                profile->metrics.items[column_metric(cell.column)].name);
            return;
        }
    }
}

static void finish(struct callgrind *callgrind, const struct load *load)
{
    struct profile *profile = callgrind->profile;
    index_free(&callgrind->call_index);
    callgrind_resolve_calls(callgrind);
    /* The functions' line numbers are set last, so that they do not affect which function a call
     * resolves to. */
    for (size_t node = 0; node < callgrind->first_lines.count; node++)
        profile->procedures.items[profile->graph.nodes.items[node].procedure].place.line =
            callgrind->first_lines.items[node];
    if (!profile->graph.nodes.count)
        profile_add_caveat(profile, "this dump holds no costs");
    else if (!callgrind->calls.count)
        profile->why_no_calls = "this file holds no calls; valgrind --tool=callgrind records them";

    array_free(&callgrind->calls);
    array_free(&callgrind->latest_nodes);
    cost_writer_close(&callgrind->costs);
    uint32_t *threads = profile_sort_threads(profile);
    if (threads && callgrind->costs.store)
        thread_store_reorder_threads(callgrind->costs.store, threads);
    free(threads);
    profile_check_sparsity(profile);
    array_each (metric, &profile->metrics)
        metric->may_exceed_total = callgrind->may_lack_costs;
    graph_solve(load->profile, ARCS_ARE_MEASURED);
    if (callgrind->may_lack_costs)
        note_calls_above_total(profile);
    callgrind_finish_events(callgrind);
}

static void callgrind_free(struct callgrind *callgrind)
{
    cost_writer_close(&callgrind->costs);
    callgrind_lines_free(&callgrind->lines);
    map_free(&callgrind->metrics);
    array_free(&callgrind->notes);
    array_free(&callgrind->first_lines);
    array_free(&callgrind->latest_nodes);
    array_free(&callgrind->calls);
    index_free(&callgrind->call_index);
    array_free(&callgrind->ranks);
    map_free(&callgrind->rank_by_process);
    map_free(&callgrind->threads);
    map_free(&callgrind->dumps);
    map_free(&callgrind->code_files);
}

static bool load_callgrind(struct load *load)
{
    struct callgrind callgrind = {load->profile, .costs = cost_writer_for(load->profile)};
    callgrind.directory_size =
        shared_directory_length(load->profile->files.items, load->input_count);
    load->profile->remedies.symbols = "compile with -g, and do not strip";
    load->profile->remedies.instructions = "valgrind --tool=callgrind --dump-instr=yes";
    size_t empty_count = 0;
    load->profile->shape = SHAPE_GRAPH;
    load->profile->graph.counts_self_calls = true;
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; (input = file_queue_next(queue));) {
        struct text text = text_open(load, input);
        if (input_peek(text.input).size) {
            read_file(&callgrind, text);
        } else {
            skip_empty_file(&callgrind, load, file_queue_position(queue));
            empty_count++;
        }
    }
    file_queue_close(queue);
    if (load->input_count > callgrind.profile->threads.count + empty_count)
        profile_add_caveat(load->profile, "the costs of %zu files are added up",
                           load->input_count - empty_count);
    if (!failed(load->error))
        finish(&callgrind, load);
    callgrind_free(&callgrind);
    return !failed(load->error);
}

static const char *const patterns[] = {"callgrind.out*", "cachegrind.out*", "*.callgrind", NULL};

static void find(const struct directory *directory, path_list *files)
{
    for (size_t i = 0; patterns[i]; i++)
        if (list_files_matching(files, directory, patterns[i]))
            return;
}

const struct loader callgrind_loader = {"callgrind",
                                        probe,
                                        load_callgrind,
                                        .find = find,
                                        .is_companion = is_empty,
                                        .name_patterns = patterns};
