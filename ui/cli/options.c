#include "ui/cli/options.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum option_id {
    OPT_REPORT,
    OPT_VIEW,
    OPT_GROUP_BY,
    OPT_METRIC,
    OPT_SORT,
    OPT_REVERSE,
    OPT_FOCUS,
    OPT_FILTER,
    OPT_ZOOM,
    OPT_DEPTH,
    OPT_LIMIT,
    OPT_HOT_PATH,
    OPT_HIDE,
    OPT_DERIVE,
    OPT_THREAD,
    OPT_IMBALANCE,
    OPT_BASELINE,
    OPT_SYMBOLS,
    OPT_SOURCE_MAP,
    OPT_JOBS,
    OPT_NO_MOUSE,
    OPT_HELP,
    OPT_VERSION,
    OPTION_COUNT,
};

static const struct option_help helps[OPTION_COUNT] = {
    [OPT_REPORT] = {"report", "[FORMAT]", "print and exit: text, csv, json or folded"},
    [OPT_VIEW] = {"view", "VIEW", "tree, callers, callees or flat"},
    [OPT_GROUP_BY] = {"group-by", "UNIT", "flat rows by procedure, line, file or module"},
    [OPT_METRIC] = {"metric", "NAME", "the metric to sort by"},
    [OPT_SORT] = {"sort", "KEY", "inclusive, exclusive, calls or name"},
    [OPT_REVERSE] = {"reverse", NULL, "turn the order round"},
    [OPT_FOCUS] = {"focus", "REGEX", "keep the top rows of flat, callers or callees that match"},
    [OPT_FILTER] = {"filter", "REGEX", "keep the rows that match and the paths to them"},
    [OPT_ZOOM] = {"zoom", "REGEX", "start from the costliest row that matches; may repeat"},
    [OPT_DEPTH] = {"depth", "N", "the deepest row to print, roots being 0"},
    [OPT_LIMIT] = {"limit", "N", "the most rows to print under one parent"},
    [OPT_HOT_PATH] = {"hot-path", NULL, "print only the chain of costliest calls"},
    [OPT_HIDE] = {"hide", "REGEX", "fold matching frames into their callers; may repeat"},
    [OPT_DERIVE] = {"derive", "NAME=EXPR", "add a metric, such as 'ipc=$2/$1'; may repeat"},
    [OPT_THREAD] = {"thread", "N", "show one rank or thread, counted from 0"},
    [OPT_IMBALANCE] = {"imbalance", NULL, "add min, mean, max and imbalance over the threads"},
    [OPT_BASELINE] = {"baseline", "PATH", "compare with another run; repeat for more files"},
    [OPT_SYMBOLS] = {"symbols", "FILE", "name addresses from kallsyms, System.map or nm output"},
    [OPT_SOURCE_MAP] = {"source-map", "OLD=NEW", "where the source files are now; may repeat"},
    [OPT_JOBS] = {"jobs", "N", "the most threads to read with"},
    [OPT_NO_MOUSE] = {"no-mouse", NULL, "leave the mouse to the terminal"},
    [OPT_HELP] = {"help", NULL, "print this and exit"},
    [OPT_VERSION] = {"version", NULL, "print the version and exit"},
};

enum { FIRST_CODE = 256, MOST_JOBS = 256 };

const struct option_help *option_help(size_t position)
{
    return position < OPTION_COUNT ? &helps[position] : NULL;
}

void options_print_help(FILE *out)
{
    fputs("Usage: proftree [OPTION...] [PATH...]\n"
          "Browse a profile. A PATH is a file, a database directory or - for standard input;\n"
          "its format is recognised by content. With no PATH, the current directory is tried.\n\n",
          out);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const char *value = helps[i].value ? helps[i].value : "";
        int used = fprintf(out, "  --%s%s%s", helps[i].name,
                           *value == '[' ? "[="
                           : *value      ? "="
                                         : "",
                           value + (*value == '['));
        fprintf(out, "%*s%s\n", 24 - used, "", helps[i].text);
    }
    fputs("\nPress ? in the browser for its keys. Manuals: proftree(1), proftree-formats(5),\n"
          "proftree-tutorial(7).\n",
          out);
}

/* One option as it was given. */
struct given {
    const char *name, *value;
    struct error *error;
};

static unsigned choice(struct given given, const char *const *words, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (strcasecmp(given.value, words[i]) == 0)
            return i;
    fail(given.error, "--%s takes %s, %s, %s or %s, not '%s'", given.name, words[0], words[1],
         words[2], words[3], given.value);
    return 0;
}

static uint32_t number(struct given given, uint32_t least, uint32_t most)
{
    const char *at = given.value;
    uint64_t value = 0;
    if (!scan_decimal(&at, &value) || *at || value < least || value > most)
        fail(given.error, "--%s takes a whole number from %u to %u, not '%s'", given.name, least,
             most, given.value);
    return (uint32_t)value;
}

static const char *assignment(struct given given, const char *form)
{
    if (!strchr(given.value, '=') || given.value[0] == '=')
        fail(given.error, "--%s takes %s, not '%s'", given.name, form, given.value);
    return given.value;
}

static void take(struct options *options, enum option_id id, struct given given)
{
    struct request *request = &options->request;
    /* clang-format off */
    switch (id) {
    case OPT_REPORT:
        options->wants_report = true;
        options->report.format = given.value ? choice(given, report_format_names, REPORT_FORMATS) : REPORT_TEXT;
        break;
    case OPT_VIEW: request->layout.kind = choice(given, view_kind_names, VIEW_KINDS); break;
    case OPT_GROUP_BY: request->layout.grouping = choice(given, grouping_names, GROUPINGS); break;
    case OPT_METRIC: request->metric = given.value; break;
    case OPT_SORT: request->sort = SORT_INCLUSIVE + choice(given, sort_names, COUNT_OF(sort_names)); break;
    case OPT_REVERSE: request->reverse = true; break;
    case OPT_FOCUS: request->focus = given.value; break;
    case OPT_FILTER: request->filter = given.value; break;
    case OPT_ZOOM: array_push(&request->zoom, given.value); break;
    case OPT_DEPTH: options->report.depth = number(given, 0, INT32_MAX); break;
    case OPT_LIMIT: options->report.limit = number(given, 0, INT32_MAX); break;
    case OPT_HOT_PATH: options->report.hot_path = true; break;
    case OPT_HIDE: array_push(&request->study.hide, given.value); break;
    case OPT_DERIVE: array_push(&request->study.derive, assignment(given, helps[id].value)); break;
    case OPT_THREAD: request->study.thread = number(given, 0, INT32_MAX); break;
    case OPT_IMBALANCE: request->imbalance = true; break;
    case OPT_BASELINE: array_push(&options->baseline_paths, given.value); break;
    case OPT_SYMBOLS: options->load.symbols = given.value; break;
    case OPT_SOURCE_MAP: array_push(&options->source_maps, assignment(given, helps[id].value)); break;
    case OPT_JOBS: options->load.jobs = number(given, 1, MOST_JOBS); break;
    case OPT_NO_MOUSE: options->no_mouse = true; break;
    case OPT_HELP: options->task = SHOW_HELP; break;
    case OPT_VERSION: options->task = SHOW_VERSION; break;
    case OPTION_COUNT: break;
    }
    /* clang-format on */
}

/* An option that belongs to one view chooses it, unless another was named; one that
 * belongs to reports asks for one. */
static bool settle_view(struct options *options, const bool *given, struct error *error)
{
    enum view_kind *kind = &options->request.layout.kind;
    if (!given[OPT_VIEW] && (given[OPT_GROUP_BY] || given[OPT_FOCUS]))
        *kind = VIEW_FLAT;
    options->wants_report |= given[OPT_HOT_PATH] || given[OPT_DEPTH] || given[OPT_LIMIT];
    if (given[OPT_HOT_PATH] && *kind != VIEW_TREE)
        return fail(error, "--hot-path is for the tree view only");
    if (given[OPT_FOCUS] && *kind == VIEW_TREE)
        return fail(
            error, "--focus is for flat, callers and callees; in the tree, use --zoom or --filter");
    return true;
}

bool options_parse(struct options *options, int count, char **arguments, struct error *error)
{
    *options =
        (struct options){.request.study.thread = NO_ID, .report = {.depth = NO_ID, .limit = NO_ID}};
    struct option table[OPTION_COUNT + 1] = {0};
    for (int i = 0; i < OPTION_COUNT; i++) {
        const char *value = helps[i].value;
        table[i] = (struct option){helps[i].name,
                                   !value          ? no_argument
                                   : *value == '[' ? optional_argument
                                                   : required_argument,
                                   NULL, FIRST_CODE + i};
    }
    bool given[OPTION_COUNT] = {0};
    optind = 0;
    for (int code;
         !failed(error) && (code = getopt_long(count, arguments, "-:h", table, NULL)) != -1;) {
        int id = code == 'h' ? OPT_HELP : code - FIRST_CODE;
        if (code == 1) {
            array_push(&options->paths, optarg);
        } else if (code == ':') {
            fail(error, "%s needs a value", arguments[optind - 1]);
        } else if (id < 0 && optopt > 0 && optopt < FIRST_CODE) {
            fail(error, "unknown option -%c", optopt);
        } else if (id < 0) {
            fail(error, optopt ? "%s takes no value" : "unknown option %s", arguments[optind - 1]);
        } else {
            given[id] = true;
            take(options, (enum option_id)id, (struct given){helps[id].name, optarg, error});
        }
    }
    while (!failed(error) && optind < count)
        array_push(&options->paths, arguments[optind++]);
    if (!options->paths.count)
        array_push(&options->paths, ".");
    return !failed(error) && settle_view(options, given, error);
}

void options_free(struct options *options)
{
    array_free(&options->paths);
    array_free(&options->baseline_paths);
    array_free(&options->source_maps);
    array_free(&options->request.zoom);
    array_free(&options->request.study.hide);
    array_free(&options->request.study.derive);
}
