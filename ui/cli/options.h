/* The command line. */
#pragma once

#include "base/array.h"
#include "load/load.h"
#include "report/report.h"
#include "ui/cli/option_table.h"
#include "view/request.h"
#include "view/source_search.h"

/* The values of --view are those of enum view_kind, followed by these two pages. */
enum { PAGE_SUMMARY = VIEW_KIND_COUNT, PAGE_TIMELINE, VIEW_AND_PAGE_COUNT };

struct options {
    bool wants_help, wants_version, repeats;
    text_list paths, baseline_paths;
    const char *series, *sizes, *fail_above; /* each option's value, or NULL if not given */
    struct source_hints sources;
    struct load_options load;
    uint32_t view; /* a view_kind or a page; `request` always describes a view of rows */
    struct request request;
    bool wants_report; /* print and do not browse; other options and a pipe may imply --report */
    struct report_options report;
    bool no_mouse;

    bool wants_run; /* --run was given */
    /* Whether the browser starts on the overview. Without --view, a report still prints the
     * tree. */
    bool opens_on_overview;
    char **command; /* for --run; it ends in NULL */
    /* Each option's value, or NULL. attach_open clears `attach` if the recording is on disk, so
     * afterwards `attach` is set only if `paths` names a temporary recording in memory. */
    const char *attach, *duration, *output;
    uint32_t rate; /* samples per second, or 0 for the default */
};

/* The options point into `arguments`. Call options_free even after a failure. */
bool options_parse(struct options *options, int count, char **arguments, struct error *error);
void options_free(struct options *options);

/* Whether the view or page can be printed in this format. If not, sets the error. */
bool options_can_print(uint32_t view, enum report_format format, struct error *error);

void options_print_help(FILE *out);

/* Returns the command-line arguments that reproduce these options, as new strings. The options that
 * are marked WRITTEN_NEVER are left out. */
string_list options_as_arguments(const struct options *options);
