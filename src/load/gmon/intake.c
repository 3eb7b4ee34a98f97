#include "load/gmon/intake.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/watch.h"
#include "load/file_queue.h"
#include "load/gmon/program.h"
#include "load/gmon/records.h"
#include "load/gmon/search.h"
#include "model/profile.h"
#include "model/threads/thread_store.h"
#include "model/values.h"

#include <inttypes.h>
#include <stdlib.h>

struct intake {
    struct gmon_run *run;
    struct profile *profile;
    const struct input *executable;
    struct index call_index;
};

struct parsed_file {
    struct records records;
    struct fit fit;
    bool is_read;
};

/* Returns the file's bytes. Most of a file is empty bins, so mapping it is far cheaper than copying
 * it. A mapping is used only for GNU's format, since the others need a NUL after their bytes. The
 * caller unmaps `mapped` in either case. */
static struct bytes map_or_read(struct input *input, struct bytes *mapped, struct watch *watch)
{
    if (input_open(input) && input->is_regular_file) {
        input_close(input); /* the process may be out of file descriptors */
        watch_add(watch, input->path, WATCH_MAPPED);
        if (bytes_map(mapped, input->path, input->error) && records_are_tagged(*mapped))
            return *mapped;
    }
    return input_read_all(input);
}

/* Runs on several threads at once. It modifies the run only to find the program, and the first file
 * does that before the other threads start. */
static void parse_file(void *result, struct input *input, const void *context)
{
    const struct intake *intake = context;
    struct program *program = &intake->run->program;
    struct parsed_file *parsed = result;
    *parsed = (struct parsed_file){0};
    if (input == intake->executable)
        return;
    struct bytes mapped = {0};
    struct watch watch = {0};
    struct bytes file = map_or_read(input, &mapped, &watch);
    parsed->is_read = !failed(input->error) &&
                      (program->symbols.code.count || search_program(program, file, input)) &&
                      program_read_records(program, file, input->name, &parsed->records,
                                           &parsed->fit, input->error) &&
                      watch_check(&watch, input->error);
    watch_free(&watch);
    bytes_unmap(&mapped);
    input_close(input);
}

static void release_file(void *result)
{
    records_free(&((struct parsed_file *)result)->records);
}

/* Returns the call's position in run->calls, and adds it there if it is new. Ranks mostly list the
 * same calls in the same order, so the `likely` position is tried first. */
static uint32_t find_or_add_call(struct intake *intake, const struct call *call, size_t likely)
{
    call_list *calls = &intake->run->calls;
    if (likely < calls->count && calls->items[likely].from == call->from &&
        calls->items[likely].self == call->self)
        return (uint32_t)likely;
    struct call uncounted = {call->from, call->self, 0};
    return index_intern(&intake->call_index, calls, &uncounted, count);
}

static void add_calls(struct intake *intake, const call_list *calls)
{
    struct gmon_run *run = intake->run;
    size_t likely = 0;
    array_each (call, calls) {
        uint32_t at = find_or_add_call(intake, call, likely);
        run->calls.items[at].count += call->count;
        thread_store_add_cell(run->store, (uint32_t)run->files.count, at, CALLS_COLUMN,
                              call->count);
        likely = (size_t)at + 1;
    }
}

static void add_file(struct intake *intake, struct parsed_file *parsed, const char *name)
{
    struct gmon_run *run = intake->run;
    struct records *file = &parsed->records;
    if (!file->histograms.count && !file->calls.count && !file->blocks.count)
        profile_warn_incomplete(intake->profile,
                                "%s: no records follow the header; it may be truncated", name);
    if (parsed->fit.bias && !run->files.count)
        profile_add_fact(intake->profile, "gmon", "loaded at", "0x%" PRIx64, parsed->fit.bias);
    if (run->store) {
        add_calls(intake, &file->calls);
        array_free(&file->calls);
    } else {
        run->calls = file->calls;
        file->calls = (call_list){0};
    }
    array_push(&run->files, *file);
    *file = (struct records){0};
}

bool run_read_files(struct gmon_run *run, const struct load *load, const struct input *executable)
{
    struct intake intake = {run, load->profile, .executable = executable};
    if (load->input_count - (executable != NULL) > 1)
        run->store = thread_store_new();
    struct preparation parsing = {sizeof(struct parsed_file), parse_file, release_file, &intake,
                                  .prepares_first_alone = !run->program.symbols.code.count};
    struct file_queue *queue = file_queue_open(load, &parsing);
    for (const struct input *input; (input = file_queue_next(queue));) {
        struct parsed_file *parsed = file_queue_result(queue);
        if (parsed->is_read)
            add_file(&intake, parsed, input->name);
    }
    index_free(&intake.call_index);
    return file_queue_close(queue);
}

void run_free_files(struct gmon_run *run)
{
    array_each (file, &run->files)
        records_free(file);
    array_free(&run->files);
    array_free(&run->calls);
    thread_store_free(run->store);
    run->store = NULL;
}
