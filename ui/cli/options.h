/* The command line. */
#pragma once

#include "load/load.h"
#include "report/report.h"
#include "view/request.h"

struct options {
    enum { RUN, SHOW_HELP, SHOW_VERSION } task;
    text_list paths, baseline_paths, source_maps;
    struct load_options load;
    struct request request;
    bool wants_report;
    struct report_options report;
    bool no_mouse;
};

struct option_help {
    const char *name;
    const char *value; /* its placeholder, in brackets if it may be left out, or NULL */
    const char *text;
};

/* The options keep pointers into the arguments. Free them even after a failure. */
bool options_parse(struct options *options, int count, char **arguments, struct error *error);
void options_free(struct options *options);

/* NULL past the last. */
const struct option_help *option_help(size_t position);
void options_print_help(FILE *out);
