#include "load/events/event_threads.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/events/event_tracks.h"
#include "load/rank_files.h"
#include "load/slices/missing_ranks.h"
#include "model/profile.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Returns UNKNOWN_NUMBER if the pid or tid is not a number. */
static int64_t parse_id(const char *id)
{
    bool is_negative = scan_literal(&id, "-");
    uint64_t number;
    if (!scan_decimal(&id, &number) || *id || number > INT64_MAX)
        return UNKNOWN_NUMBER;
    return is_negative ? -(int64_t)number : (int64_t)number;
}

/* "pool-12" contains the id 12, but not 1 or 2. */
static bool contains_id(const char *name, const char *id)
{
    for (const char *at = name; *at && (at = strstr(at, id)); at++)
        if ((at == name || !isdigit((unsigned char)at[-1])) &&
            !isdigit((unsigned char)at[strlen(id)]))
            return true;
    return false;
}

/* Returns the thread's part of a label. Threads often share a name, so the id is appended unless
 * the name contains it. Without a name, a numeric id becomes "thread N" or "stream N". */
static char *describe_thread(const char *name, const char *id, bool is_gpu)
{
    int size = (int)trimmed_size(name, strlen(name));
    if (size)
        return contains_id(name, id) ? format_text("%.*s", size, name)
                                     : format_text("%.*s %s", size, name, id);
    return format_text("%s%s",
                       parse_id(id) == UNKNOWN_NUMBER ? ""
                       : is_gpu                       ? "stream "
                                                      : "thread ",
                       id);
}

/* Returns the process's part of a label: its name, or else its id. PyTorch gives a GPU the
 * program's name, so a GPU's name becomes "GPU N", unless it is one of rocprof's: "GPU0" or "COPY".
 */
static char *describe_process(const char *name, const char *id, bool is_gpu)
{
    bool is_numbered = parse_id(id) != UNKNOWN_NUMBER;
    if (is_gpu && is_numbered && !strstr(name, "GPU") && strcmp(name, "COPY") != 0)
        return format_text("GPU %s", id);
    return *name ? format_text("%s", name) : format_text("%s%s", is_numbered ? "process " : "", id);
}

static const char *make_label(const struct profile *profile, const struct event_thread *thread,
                              const char *process_name, const char *thread_name)
{
    const struct thread *identity = &thread->identity;
    bool is_gpu = identity->kind == THREAD_GPU_STREAM;
    char *file_or_rank = identity->file ? format_text("%s ", identity->file)
                         : identity->rank != UNKNOWN_NUMBER
                             ? format_text("rank %" PRId64 " ", identity->rank)
                             : format_text("%s", "");
    char *process = describe_process(process_name, thread->process, is_gpu);
    char *thread_text = describe_thread(thread_name, thread->thread, is_gpu);
    bool omits_process = !*process || strstr(thread_text, process);
    const char *label =
        profile_sprintf(profile, "%s%s%s%s", file_or_rank, omits_process ? "" : process,
                        omits_process ? "" : " ", *thread_text ? thread_text : "unknown thread");
    free(file_or_rank);
    free(process);
    free(thread_text);
    return label;
}

/* Returns the pid of the file's first CPU track for PyTorch and VizTracer. Other producers may use
 * `pid` for anything, so the result is UNKNOWN_NUMBER for them. */
static int64_t find_process_id(const struct event_file *file, const struct profile *profile)
{
    if (file->producer != PRODUCER_PYTORCH && file->producer != PRODUCER_VIZTRACER)
        return UNKNOWN_NUMBER;
    array_each (track, &file->tracks)
        if (track->slices.count &&
            !profile->procedures.items[track->slices.items->procedure].is_gpu_operation)
            return parse_id(event_file_text(file, track->process));
    return UNKNOWN_NUMBER;
}

static struct event_process *find_or_add_process(struct event_threads *threads, int64_t file_rank)
{
    struct event_process process = {file_rank, .end = NO_TIME};
    uint32_t at = index_intern(&threads->process_index, &threads->processes, &process, end);
    return &threads->processes.items[at];
}

static void note_gap(struct event_process *process, struct time_range time)
{
    if (process->end != NO_TIME && process->end < time.from)
        array_push(&process->gaps, (struct schedule_record){{process->end, time.from},
                                                            .kind = SCHEDULE_NOT_RECORDED});
    process->end = time.to;
}

void event_threads_start_file(struct event_threads *threads, const struct load *load, size_t input,
                              const struct event_file *file, struct time_range time)
{
    struct profile *profile = load->profile;
    const char *host = event_file_text(file, file->host);
    /* Ranks in containers may share both a host's name and a process id. Putting the rank into the
     * host's name keeps their files from being joined. */
    if (file->rank != UNKNOWN_NUMBER)
        host = profile_sprintf(profile, "rank %" PRId64 " %s", file->rank, host);
    threads->world_size =
        file->world_size > threads->world_size ? file->world_size : threads->world_size;
    rank_file_set_host(load, input, host);
    bool has_slices = time.from <= time.to;
    if (!has_slices)
        return;
    rank_file_add_time_range(load, input, time.from, time.to);
    rank_file_add_process(load, input, find_process_id(file, profile));
    note_gap(find_or_add_process(threads, rank_file_identity(load, input).rank), time);
    /* Each of clang's files is a separate compiler run, even if they ran at the same time. */
    profile->has_separate_runs |= file->producer == PRODUCER_CLANG && load->input_count > 1;
}

uint32_t event_threads_add(struct event_threads *threads, const struct load *load, size_t input,
                           struct event_file *file, const struct event_track *track, bool is_gpu)
{
    const struct profile *profile = load->profile;
    struct thread file_identity = rank_file_identity(load, input);
    struct event_thread thread = {
        file_identity.rank, profile_sprintf(profile, "%s", event_file_text(file, track->process)),
        profile_sprintf(profile, "%s", event_file_text(file, track->thread)),
        file->rank == UNKNOWN_NUMBER ? file_identity : thread_unknown(),
        (uint32_t)threads->all.count};
    struct thread *identity = &thread.identity;
    identity->node =
        file->host ? profile_sprintf(profile, "%s", event_file_text(file, file->host)) : NULL;
    identity->rank = file->rank == UNKNOWN_NUMBER ? identity->rank : file->rank;
    identity->kind = is_gpu ? THREAD_GPU_STREAM : THREAD_CPU;
    identity->is_duplicate = event_track_repeats_another(file, track, profile);
    identity->process = parse_id(thread.process);
    identity->number = parse_id(thread.thread);
    identity->label = make_label(profile, &thread, event_file_process_name(file, track),
                                 event_file_text(file, track->thread_name));
    return index_intern(&threads->index, &threads->all, &thread, identity);
}

/* Numeric ids come before the others. */
static int compare_ids(const char *a, const char *b)
{
    return parse_id(a) != UNKNOWN_NUMBER && parse_id(b) != UNKNOWN_NUMBER
               ? COMPARE(parse_id(a), parse_id(b))
           : parse_id(a) != parse_id(b) ? COMPARE(parse_id(b), parse_id(a))
                                        : strverscmp(a, b);
}

static int compare_threads(const void *left, const void *right)
{
    const struct event_thread *a = left;
    const struct event_thread *b = right;
    int order = COMPARE(a->identity.rank, b->identity.rank);
    order = order ? order : COMPARE(a->file_rank, b->file_rank);
    order = order ? order : COMPARE(a->identity.kind, b->identity.kind);
    order = order ? order : compare_ids(a->process, b->process);
    order = order ? order : compare_ids(a->thread, b->thread);
    return order ? order : COMPARE(a->number, b->number);
}

uint32_t *event_threads_commit(struct event_threads *threads, struct profile *profile,
                               struct time_store *times)
{
    uint32_t *positions = allocate(threads->all.count, sizeof *positions);
    array_sort(&threads->all, compare_threads);
    array_each (thread, &threads->all) {
        positions[thread->number] = profile_add_thread(profile, thread->identity);
        const struct event_process *process = find_or_add_process(threads, thread->file_rank);
        array_each (gap, &process->gaps)
            time_store_add_schedule(times, thread->number, *gap);
    }
    warn_of_missing_ranks(profile, threads->world_size);
    return positions;
}

void event_threads_free(struct event_threads *threads)
{
    array_each (process, &threads->processes)
        array_free(&process->gaps);
    array_free(&threads->processes);
    index_free(&threads->process_index);
    array_free(&threads->all);
    index_free(&threads->index);
}
