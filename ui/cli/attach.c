#include "ui/cli/attach.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "base/text.h"
#include "record/jobs.h"

#include <stdio.h>
#include <stdlib.h>

static const double default_report_seconds = 5;

static bool parse_pids(const char *at, id_list *ids)
{
    do {
        uint64_t id;
        if (!scan_decimal(&at, &id) || !id || id > INT32_MAX)
            return false;
        array_push(ids, (uint32_t)id);
    } while (scan_literal(&at, ","));
    return !*at;
}

bool attach_is_pid_list(const char *text)
{
    id_list ids = {0};
    bool is_list = !text || parse_pids(text, &ids);
    array_free(&ids);
    return is_list;
}

/* Returns the seconds, or 0 if the text is not a valid duration. */
static double parse_duration(const char *at)
{
    double seconds;
    return at && scan_real(&at, &seconds) && !*at && seconds > 0 && seconds < 1e9 ? seconds : 0;
}

bool attach_is_duration(const char *text)
{
    return parse_duration(text) > 0;
}

static char *format_pids(const id_list *ids)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    array_each (id, ids)
        fprintf(out, "%s%u", id == ids->items ? "" : ",", *id);
    return text_stream_close(&text);
}

static void print_jobs(const job_list *jobs)
{
    fputs("     command          ranks  processes   CPU time        age\n", stderr);
    for (size_t at = 0; at < jobs->count; at++) {
        const struct running_job *job = &jobs->items[at];
        char *command = text_sanitize(job->command);
        char *roots = format_pids(&job->roots);
        fprintf(stderr, "%3zu  %-15s %6u %10u %8.0f s %8.0f s  --attach=%s\n", at + 1, command,
                job->rank_count, job->process_count, job->cpu_time, job->age, roots);
        free(command);
        free(roots);
    }
}

/* Returns the job that the user chooses; an empty line chooses the first. Returns NULL if there is
 * no terminal to ask on, or the answer is not a job's number. */
static const struct running_job *ask_for_job(const job_list *jobs)
{
    FILE *terminal = fopen("/dev/tty", "re");
    if (!terminal)
        return NULL;
    fputs("Which job? [1] ", stderr);
    char line[32];
    const char *at = fgets(line, sizeof line, terminal);
    fclose(terminal);
    uint64_t number = 1;
    if (!at)
        return NULL;
    at = skip_blanks(at);
    scan_decimal(&at, &number);
    return *skip_blanks(at) == '\n' && number >= 1 && number <= jobs->count
               ? &jobs->items[number - 1]
               : NULL;
}

static bool wants_own_recording(const struct options *options)
{
    return options->wants_report || options->output || options->duration || options->rate;
}

/* Finds the user's job, and points `options->attach` at its process ids. If the job is already
 * being recorded and the browser can follow that, clears `attach` and sets the path instead. */
static enum exit_status choose_job(struct attached *attached, struct options *options,
                                   struct error *error)
{
    job_list jobs = jobs_find();
    const struct running_job *job = jobs.count == 1 ? jobs.items : NULL;
    if (jobs.count > 1) {
        print_jobs(&jobs);
        job = options->wants_report ? NULL : ask_for_job(&jobs);
    }
    enum exit_status status = job ? EXIT_DONE : jobs.count ? EXIT_USAGE : EXIT_FAILED;
    if (!job) {
        fail(error, jobs.count ? "you have several jobs on this node; name one with --attach=PID"
                               : "you have no job on this node");
    } else if (job->folder && !wants_own_recording(options)) {
        options->paths.items[0] = attached->text = format_text("%s", job->folder);
        options->attach = NULL;
    } else {
        options->attach = attached->text = format_pids(&job->roots);
    }
    jobs_free(&jobs);
    return status;
}

enum exit_status attach_open(struct attached *attached, struct options *options,
                             struct error *error)
{
    enum exit_status status = *options->attach ? EXIT_DONE : choose_job(attached, options, error);
    if (status != EXIT_DONE || !options->attach)
        return status;
    id_list processes = {0};
    parse_pids(options->attach, &processes);
    double seconds = options->duration       ? parse_duration(options->duration)
                     : options->wants_report ? default_report_seconds
                                             : 0;
    attached->attachment = attachment_open(
        (struct attachment_settings){&processes, options->output, options->rate, seconds}, error);
    array_free(&processes);
    if (!attached->attachment ||
        (options->wants_report && !attachment_end(attached->attachment, false, error)))
        return EXIT_FAILED;
    options->paths.items[0] = attachment_path(attached->attachment);
    /* The recording stays on disk, so the commands that we print can name it instead. */
    if (options->output)
        options->attach = NULL;
    return EXIT_DONE;
}

bool attach_close(struct attached *attached, struct error *error)
{
    bool is_written = !attached->attachment || attachment_end(attached->attachment, true, error);
    attachment_free(attached->attachment);
    free(attached->text);
    return is_written;
}
