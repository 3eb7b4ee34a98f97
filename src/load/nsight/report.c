#include "load/nsight/report.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool nsight_is_report(struct bytes head)
{
    return bytes_start_with(head, "NVIDIA Tegra Profiler Report ");
}

char *nsight_export_path(const char *report)
{
    const char *dot = strrchr(path_basename(report), '.');
    return format_text("%.*s.sqlite", (int)(dot ? (size_t)(dot - report) : strlen(report)), report);
}

bool nsight_export_is_fresh(const char *report, const char *export)
{
    struct stat report_stat;
    struct stat export_stat;
    return stat(report, &report_stat) == 0 && stat(export, &export_stat) == 0 &&
           S_ISREG(export_stat.st_mode) && export_stat.st_mtime >= report_stat.st_mtime;
}

/* Joins the lines of nsys's error message into one. */
static const char *join_lines(program_output *text)
{
    array_each (character, text)
        if (*character == '\n' || *character == '\r' || !*character)
            *character = ' ';
    while (text->count && array_last(text) == ' ')
        text->count--;
    array_push(text, '\0');
    return text->items + strspn(text->items, " ");
}

/* The exit status must be checked: an nsys that is too old for the report fails, but leaves a valid
 * database without events. */
bool nsight_export(const struct load *load, const struct input *report, const char *export)
{
    char *path = format_text("%s%s", *report->path == '-' ? "./" : "", report->path);
    const char *arguments[] = {"nsys", "export", "-t", "sqlite", "-q", "true",
                               "-f",   "true",   "-o", export,   path, NULL};
    program_output text = {0};
    struct progress_meter meter = {load->options->progress, "running nsys export", load->error,
                                   .fraction = -1};
    /* nsys cannot read a pipe, so that gets the same advice as a missing nsys. */
    struct program_result result = {.start_errno = ENOENT};
    if (report->is_regular_file)
        result = program_run(arguments, &text, &meter);
    char *usual_export = nsight_export_path(report->path);
    if (result.start_errno == ENOENT)
        fail(load->error,
             "%s: a report of Nsight Systems, which only nsys can read%s; where it is installed, "
             "run: nsys export -t sqlite -f true %s",
             report->name, path_is_regular(usual_export) ? ", and its export is older" : "",
             report->is_regular_file ? path : "FILE");
    else if (result.start_errno)
        fail(load->error, "%s: nsys export cannot be run: %s", report->name,
             strerror(result.start_errno));
    else if (result.status)
        fail(load->error, "%s: nsys export failed: %s", report->name, join_lines(&text));
    array_free(&text);
    free(usual_export);
    free(path);
    return !failed(load->error);
}
