#include "ui/cli/options.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "study/compare/series.h"

#include <assert.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    OPERAND_CODE = 1,        /* getopt_long returns this for an argument that is not an option */
    FIRST_OPTION_CODE = 256, /* getopt_long returns this plus an option's index in the table */
    MAX_OPTIONS = 64,
    HELP_COLUMN = 24,
};

static bool has_optional_value(const struct option_spec *option)
{
    return option->value && *option->value == '[';
}

void options_print_help(FILE *out)
{
    fputs("Usage: proftree [OPTION...] [PATH...]\n"
          "       proftree [OPTION...] --run [--] COMMAND...\n"
          "       proftree [OPTION...] --attach[=PID,...]\n"
          "Browse a profile. A PATH is a file, a directory, or - for standard input; its\n"
          "format is recognised by content. With no PATH, the current directory is tried.\n\n"
          "  proftree --run -- mpirun -n 8 ./app      record a job, and say what limits it\n"
          "  proftree --attach                        watch your job that is running here\n"
          "  proftree PATH                            browse, starting with the findings\n"
          "  proftree --report --view=summary PATH    print that for a job's log\n"
          "  proftree --baseline=BEFORE AFTER         what changed\n"
          "  proftree --series RUN1 RUN2 RUN3         what stops scaling\n",
          out);
    const struct option_spec *option;
    for (size_t i = 0; (option = option_spec(i)); i++) {
        if (option->heading)
            fprintf(out, "\n%s:\n", option->heading);
        int used = fprintf(out, "  --%s", option->name);
        if (has_optional_value(option))
            used += fprintf(out, "[=%s", option->value + 1);
        else if (option->value)
            used += fprintf(out, "=%s", option->value);
        fprintf(out, "%*s%s\n", HELP_COLUMN - used, "", option->text);
    }
    fputs("\nPress ? in the browser for its keys. Manuals: proftree(1), proftree-formats(5),\n"
          "proftree-tutorial(7).\n",
          out);
}

/* A value that was left out means the first choice. */
static uint32_t parse_choice(const struct option_spec *option, const char *value,
                             struct error *error)
{
    uint32_t last = option->max - option->min;
    for (uint32_t i = 0; i <= last; i++)
        if (!value || strcasecmp(value, option->choices[i]) == 0)
            return option->min + i;
    struct text_stream words;
    FILE *out = text_stream_open(&words);
    for (uint32_t i = 0; i <= last; i++)
        fprintf(out, "%s%s", !i ? "" : i < last ? ", " : " or ", option->choices[i]);
    fail(error, "--%s takes %s, not '%s'", option->name, text_stream_close(&words), value);
    free(words.text);
    return option->min;
}

static uint32_t parse_number(const struct option_spec *option, const char *value,
                             struct error *error)
{
    const char *at = value;
    uint64_t number = 0;
    if (!scan_decimal(&at, &number) || *at || number < option->min || number > option->max)
        fail(error, "--%s takes a whole number from %u to %u, not '%s'", option->name, option->min,
             option->max, value);
    return (uint32_t)number;
}

static void store_option(struct options *options, const struct option_spec *option,
                         const char *value, struct error *error)
{
    void *field = (char *)options + option->offset;
    if (option->is_valid && !option->is_valid(value))
        fail(error, "--%s takes %s, not '%s'", option->name, option->value, value);
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_TEXT:
        *(const char **)field = value ? value : "";
        break;
    case OPTION_TEXTS:
        array_push((text_list *)field, value);
        break;
    case OPTION_NUMBER:
        *(uint32_t *)field = parse_number(option, value, error);
        break;
    case OPTION_CHOICE:
        *(uint32_t *)field = parse_choice(option, value, error);
        break;
    }
}

static int option_index(const char *name)
{
    int position = 0;
    while (strcmp(option_spec((size_t)position)->name, name) != 0)
        position++;
    return position;
}

/* Returns whether an option asks for a particular view of rows. `given` says, for each index in the
 * option table, whether the command line has that option. */
static bool has_row_option(const bool *given)
{
    static const char *const names[] = {"view", "group-by", "focus",     "filter", "zoom",
                                        "sort", "reverse",  "imbalance", "derive"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (given[option_index(names[i])])
            return true;
    return false;
}

bool options_can_print(uint32_t view, enum report_format format, struct error *error)
{
    if (view >= VIEW_KIND_COUNT &&
        (format == REPORT_CSV || format == REPORT_FOLDED || format == REPORT_PPROF))
        return fail(error, "the %s is printed as text, json, markdown, svg or html",
                    view == PAGE_SUMMARY ? "summary" : "timeline");
    return view != VIEW_FLAT || format != REPORT_SVG ||
           fail(error,
                "a flame graph is of the tree, callers or callees, and not of the flat view");
}

/* Chooses the view and whether to print a report. For example, --group-by implies the flat view,
 * and --depth implies a report. */
static bool choose_view(struct options *options, const bool *given, struct error *error)
{
    struct request *request = &options->request;
    const struct report_options *report = &options->report;
    if (!given[option_index("view")] && (given[option_index("group-by")] || request->focus))
        options->view = VIEW_FLAT;
    else if (!given[option_index("view")] && options->wants_run && !report->hot_path)
        options->view = PAGE_SUMMARY;
    request->layout.kind = options->view < VIEW_KIND_COUNT ? options->view : VIEW_TREE;
    if (options->view == PAGE_TIMELINE && (request->focus || request->layout.grouping))
        request->layout.kind = VIEW_FLAT;
    options->wants_report = given[option_index("report")] || report->hot_path ||
                            report->depth != NO_ID || report->limit != NO_ID || report->width ||
                            options->wants_run || options->fail_above;
    options->opens_on_overview = options->view == PAGE_SUMMARY || !has_row_option(given);
    options->report.folds_both_runs = request->metric != NULL;
    if (!options_can_print(options->view, report->format, error))
        return false;
    if (options->view == PAGE_TIMELINE && options->wants_report &&
        request->layout.grouping != BY_PROCEDURE && request->layout.grouping != BY_ACTIVITY)
        return fail(error, "the timeline is grouped by procedure or activity");
    if (report->hot_path && options->view != VIEW_TREE)
        return fail(error, "--hot-path is for the tree view only");
    if (request->focus && request->layout.kind == VIEW_TREE)
        return fail(
            error, "--focus is for flat, callers and callees; in the tree, use --zoom or --filter");
    return true;
}

static bool check_comparison(const struct options *options, struct error *error)
{
    const char *series = options->series;
    if (series && *series && series_parse_kind(series) == SERIES_UNKNOWN)
        return fail(error, "--series takes strong, weak or history, not '%s'", series);
    if (series && options->baseline_paths.count)
        return fail(error, "--series has its first run as the baseline; leave --baseline out");
    if (series && options->repeats)
        return fail(error, "each PATH is either a run of --series or one of --repeats; give one");
    if (options->sizes && !series)
        return fail(error, "--sizes is for --series");
    if (options->fail_above && !series && !options->baseline_paths.count)
        return fail(error, "--fail-above needs --baseline or --series=history");
    return true;
}

static bool check_recording(const struct options *options, struct error *error)
{
    if (options->duration && !options->attach)
        return fail(error, "--duration is for --attach");
    if (!options->wants_run && !options->attach)
        return !(options->output || options->rate) ||
               fail(error, "--output and --rate are for --run and --attach");
    if (options->wants_run && options->attach)
        return fail(error, "give either --run or --attach");
    if (options->wants_run && (!options->command || options->paths.count))
        return fail(error, "--run needs a command after it, as in: proftree --run -- ./app");
    if (options->paths.count)
        return fail(error, "--attach takes its processes after =, as in: --attach=1234");
    if (options->series || options->repeats || options->fail_above)
        return fail(error, "--series, --repeats and --fail-above are for runs that have ended");
    return true;
}

static void fill_getopt_table(struct option list[MAX_OPTIONS])
{
    const struct option_spec *option;
    for (int count = 0; (option = option_spec((size_t)count)); count++) {
        assert(count + 1 < MAX_OPTIONS);
        int value = has_optional_value(option) ? optional_argument
                    : option->value            ? required_argument
                                               : no_argument;
        list[count] = (struct option){option->name, value, NULL, FIRST_OPTION_CODE + count};
    }
}

bool options_parse(struct options *options, int count, char **arguments, struct error *error)
{
    *options = (struct options){.report = {.depth = NO_ID, .limit = NO_ID}};
    struct option list[MAX_OPTIONS] = {0};
    fill_getopt_table(list);
    bool given[MAX_OPTIONS] = {0};
    optind = 0; /* makes getopt start afresh */
    /* In "-:h", - keeps operands in their order, and : returns a missing value as ':'. */
    for (int code;
         !failed(error) && (code = getopt_long(count, arguments, "-:h", list, NULL)) != -1;) {
        int position = code == 'h' ? option_index("help") : code - FIRST_OPTION_CODE;
        if (code == OPERAND_CODE && options->wants_run) {
            optind--; /* this operand starts the command, whose options are not proftree's */
            break;
        }
        if (code == OPERAND_CODE) {
            array_push(&options->paths, optarg);
        } else if (code == ':') {
            fail(error, "%s needs a value", arguments[optind - 1]);
        } else if (position < 0 && optopt > 0 && optopt < FIRST_OPTION_CODE) {
            fail(error, "unknown option -%c", optopt);
        } else if (position < 0) {
            fail(error, optopt ? "%s takes no value" : "unknown option %s", arguments[optind - 1]);
        } else {
            given[position] = true;
            store_option(options, option_spec((size_t)position), optarg, error);
        }
    }
    if (options->wants_run && optind < count)
        options->command = arguments + optind;
    while (!failed(error) && !options->wants_run && optind < count)
        array_push(&options->paths, arguments[optind++]);
    if (!failed(error) && !options->wants_help && !options->wants_version)
        check_recording(options, error);
    if (!options->paths.count)
        array_push(&options->paths, ".");
    return !failed(error) && choose_view(options, given, error) && check_comparison(options, error);
}

void options_free(struct options *options)
{
    array_free(&options->paths);
    const struct option_spec *option;
    for (size_t i = 0; (option = option_spec(i)); i++)
        if (option->kind == OPTION_TEXTS)
            array_free((text_list *)((char *)options + option->offset));
}

static void add_text(string_list *arguments, const struct option_spec *option, const char *value)
{
    if (value)
        array_push(arguments, format_text("--%s%s%s", option->name,
                                          *value || !has_optional_value(option) ? "=" : "", value));
}

static void add_option(string_list *arguments, const struct option_spec *option, const void *field)
{
    switch (option->kind) {
    case OPTION_FLAG:
        if (*(const bool *)field)
            array_push(arguments, format_text("--%s", option->name));
        break;
    case OPTION_TEXT:
        add_text(arguments, option, *(const char *const *)field);
        break;
    case OPTION_TEXTS:
        array_each (value, (const text_list *)field)
            add_text(arguments, option, *value);
        break;
    case OPTION_NUMBER:
        if (*(const uint32_t *)field != (option->min ? 0 : NO_ID))
            array_push(arguments, format_text("--%s=%u", option->name, *(const uint32_t *)field));
        break;
    case OPTION_CHOICE:
        if (*(const uint32_t *)field || option->written == WRITTEN_ALWAYS)
            add_text(arguments, option, option->choices[*(const uint32_t *)field - option->min]);
        break;
    }
}

string_list options_as_arguments(const struct options *options)
{
    string_list arguments = {0};
    const struct option_spec *option;
    for (size_t i = 0; (option = option_spec(i)); i++)
        if (option->written != WRITTEN_NEVER)
            add_option(&arguments, option, (const char *)options + option->offset);
    /* With --attach, the path names a temporary recording, and was not given by the user. */
    if (options->attach)
        return arguments;
    array_each (path, &options->paths)
        array_push(&arguments,
                   format_text("%s%s", (*path)[0] == '-' && (*path)[1] ? "./" : "", *path));
    return arguments;
}
