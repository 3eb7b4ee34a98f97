/* Reads DVM call traces, which have one file for each processor. Only the records from the return
 * of dvm_Init to the exit count. A trace without that return counts from its first record. */
#include "load/dvm/dvm.h"

#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/dvm/record.h"
#include "load/dvm/replay.h"
#include "load/file_queue.h"
#include "load/rank_files.h"
#include "load/text.h"
#include "model/merger.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_dvm_line(const char *line)
{
    struct dvm_record record;
    return starts_with(skip_blanks(line), "RTS VERSION = ") ||
           (dvm_parse_record(line, &record) == DVM_RECORD && record.event != DVM_POINT);
}

static bool is_from_screen(const char *line)
{
    const char *rest = dvm_after_screen_prefix(line);
    return rest && is_dvm_line(rest);
}

static bool probe(const struct head *head)
{
    struct head_lines lines = head_lines_open(head);
    const char *line;
    while ((line = head_lines_next(&lines, NULL)) && !is_dvm_line(line) && !is_from_screen(line))
        continue;
    head_lines_close(&lines);
    return line != NULL;
}

/* A file is named like "heat3_3.ptr", where the number before the "_" is the rank. An I/O server's
 * file has "&" in place of "_". Any other name gives a thread without a rank. */
static struct thread thread_from_file_name(const char *name)
{
    struct thread processor = thread_unknown();
    const char *base = path_basename(name);
    for (const char *separator = base + strlen(base); separator-- > base + 1;) {
        if ((*separator != '_' && *separator != '&') || !is_digit(separator[-1]) ||
            !is_digit(separator[1]))
            continue;
        const char *rank = separator;
        while (rank > base && is_digit(rank[-1]))
            rank--;
        processor.rank = strtoll(rank, NULL, 10);
        processor.kind = *separator == '&' ? THREAD_IO_SERVER : THREAD_CPU;
        return processor;
    }
    processor.file = base;
    return processor;
}

/* The state of reading one file. The records before ret_dvm_Init count only if that record never
 * comes. So each processor builds its own tree, which is cleared at ret_dvm_Init, and merged into
 * `all_processors` at the end. */
struct trace {
    struct text text;
    struct merger *all_processors;
    struct first_program *program; /* identified by the source file that calls dvm_Init */
    struct dvm_replay replay;
    bool has_records;
    bool started, exited; /* ret_dvm_Init, and Event_dvm_exit, have been read */
};

static void end_processor(struct trace *trace)
{
    struct profile *profile = trace->all_processors->profile;
    const struct input *input = trace->text.input;
    if (!trace->started)
        profile_warn(profile,
                     "%s: no ret_dvm_Init, so the trace was restarted or ends in start-up; "
                     "it is counted from its first record",
                     input->name);
    if (!trace->exited && !input->is_truncated)
        profile_warn_incomplete(profile,
                                "%s:%" PRIu64 ": the trace is truncated before Event_dvm_exit; "
                                "what it holds is shown",
                                input->name, input->line);

    merger_add_tree(trace->all_processors, &trace->replay.merger,
                    profile_add_thread(profile, thread_from_file_name(input->name)));
}

static void start_program(struct trace *trace, const struct dvm_record *record)
{
    struct profile *profile = trace->all_processors->profile;
    if (trace->started)
        end_processor(trace); /* several traces were joined into one stream */
    dvm_replay_free(&trace->replay);
    trace->started = true;
    trace->exited = false;
    if (!record->file_size)
        return;
    const char *source =
        profile_text(profile, profile_intern_bytes(profile, record->file, record->file_size));
    if (!profile->threads.count)
        profile->title = path_basename(source);
    warn_if_other_program(trace->program, profile, trace->text.input->name, source);
}

static void read_record(struct trace *trace, const struct dvm_record *record)
{
    bool is_exit = dvm_record_is(record, DVM_POINT, "Event_dvm_exit");
    /* A last line without a newline may be cut off, so it counts only if it is the exit. */
    if (trace->text.input->line_lacks_newline && !is_exit)
        return;
    trace->has_records = true;
    if (dvm_record_is(record, DVM_RETURN, "dvm_Init")) {
        start_program(trace, record);
    } else if (!trace->exited) {
        dvm_replay_record(&trace->replay, record);
        trace->exited = is_exit;
    }
}

static void read_other_line(struct trace *trace, const char *line)
{
    struct profile *profile = trace->all_processors->profile;
    if (trace->has_records) {
        dvm_replay_parameters(&trace->replay, line);
        return;
    }
    line = skip_blanks(line);
    if (is_from_screen(line))
        input_fail(trace->text.input,
                   "a trace sent to the screen mixes its processors; trace to files instead");
    else if (!profile->facts.count && scan_literal(&line, "RTS VERSION = "))
        profile_add_fact(profile, "run", "RTS version", "%s", line);
}

static void read_line(struct trace *trace, const char *line)
{
    struct input *input = trace->text.input;
    struct dvm_record record;
    enum dvm_line kind = dvm_parse_record(line, &record);
    if (kind == DVM_RECORD)
        read_record(trace, &record);
    else if (kind == DVM_OTHER_LINE)
        read_other_line(trace, line);
    else if (input->line_lacks_newline || trace->exited)
        return;
    else if (strstr(line, "LINE=") || strstr(line, "FILE="))
        input_fail(input, "a damaged record; expected TIME=seconds LINE=number FILE=name");
    else
        text_skip(&trace->text, input->line);
}

static bool read_file(struct merger *all_processors, struct first_program *program,
                      struct text text)
{
    struct trace trace = {text, all_processors, program,
                          .replay = {.merger.profile = all_processors->profile}};
    trace.replay.skips_times = text.load->options->skips_times;
    for (const char *line; (line = text_line(&trace.text, NULL));)
        read_line(&trace, line);
    if (trace.has_records)
        end_processor(&trace);
    else
        input_fail(text.input, "no records: the trace is truncated, or tracing was off");
    dvm_replay_free(&trace.replay);
    return text_close(&trace.text, "a whole record");
}

static bool load_dvm(struct load *load)
{
    static const struct metric metrics[] = {
        [DVM_TIME] = {"time", "seconds", .description = "user time and library time"},
        [DVM_USER_TIME] = {"user time", "seconds", .description = "in the program's own code"},
        [DVM_LIBRARY_TIME] = {"library time", "seconds", .description = "in calls of Lib-DVM"},
    };
    struct profile *profile = load->profile;
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        profile_add_metric(profile, metrics[i]);
    profile->files_follow_lines = true;

    struct merger all_processors = {.profile = profile, .times.first_metric_is_sum = true};
    struct first_program program = {0};
    bool ok = true;
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; ok && (input = file_queue_next(queue));)
        ok = read_file(&all_processors, &program, text_open(load, input));
    ok &= file_queue_close(queue);
    if (ok)
        merger_commit(&all_processors);
    merger_free(&all_processors);
    if (profile->threads.count > 1)
        profile->times.caveat = "each processor's clock leaves out its own cost of tracing, so one "
                                "range is not the same stretch of wall time on all of them";
    return ok;
}

static void find(const struct directory *directory, path_list *files)
{
    if (!list_files_matching(files, directory, "*.ptr"))
        list_files_matching(files, directory, "*.ftr");
}

static const char *const usual_names[] = {"*.ptr", "*.ftr", "*.ftr.gz", NULL};

const struct loader dvm_loader = {"dvm-trace", probe, load_dvm, .find = find,
                                  .name_patterns = usual_names};
