#include "ui/cli/option_table.h"

#include "base/memory.h"
#include "record/recorder.h"
#include "report/report.h"
#include "study/compare/series.h"
#include "study/interval.h"
#include "study/threads/lanes.h"
#include "study/threads/selection.h"
#include "ui/cli/attach.h"
#include "ui/cli/options.h"
#include "view/gate.h"
#include "view/request.h"

#include <math.h>
#include <string.h>

enum { MAX_JOBS = 256 };

static const char *const view_names[VIEW_AND_PAGE_COUNT] = {"tree", "callers", "callees",
                                                            "flat", "summary", "timeline"};

static bool is_assignment(const char *text)
{
    return strchr(text, '=') && text[0] != '=';
}

static bool is_size_list(const char *text)
{
    return series_count_sizes(text) > 0;
}

static bool is_percent(const char *text)
{
    return !isnan(gate_parse_percent(text));
}

/* clang-format off */
#define FIELD(option_kind, name) .kind = (option_kind), .offset = offsetof(struct options, name)
#define FLAG(name) FIELD(OPTION_FLAG, name)
#define TEXT(name) FIELD(OPTION_TEXT, name)
#define TEXTS(name) FIELD(OPTION_TEXTS, name)
#define NUMBER(name, from, to) FIELD(OPTION_NUMBER, name), .min = (from), .max = (to)
#define CHOICE(name, list, first) \
    FIELD(OPTION_CHOICE, name), .choices = (list), \
    .min = (first), .max = (first) + COUNT_OF(list) - 1

static const struct option_spec table[] = {
    {"run", NULL, "record the command that follows, and print its summary", FLAG(wants_run),
     .written = WRITTEN_NEVER, .heading = "Recording"},
    {"attach", "[PIDS]", "watch your running job, or these processes: 12,34",
     TEXT(attach), .is_valid = attach_is_pid_list},
    {"duration", "SECONDS", "with --attach: stop after that long; 5 for a report",
     TEXT(duration), .is_valid = attach_is_duration, .written = WRITTEN_NEVER},
    {"output", "DIR", "where the recording goes", TEXT(output), .written = WRITTEN_NEVER},
    {"rate", "HZ", "samples for each second and thread at the start (100)",
     NUMBER(rate, 1, MAX_SAMPLE_RATE), .written = WRITTEN_NEVER},

    {"report", "[FORMAT]", "text, csv, json, folded, pprof, markdown, svg or html",
     CHOICE(report.format, report_format_names, REPORT_TEXT), .written = WRITTEN_ALWAYS,
     .heading = "What to show"},
    {"view", "VIEW", "summary, tree, callers, callees, flat or timeline",
     CHOICE(view, view_names, VIEW_TREE), .written = WRITTEN_ALWAYS},
    {"group-by", "UNIT", "procedure, line, file, module, activity, and so on",
     CHOICE(request.layout.grouping, grouping_names, BY_PROCEDURE)},
    {"metric", "NAME", "the metric to sort by", TEXT(request.metric)},
    {"sort", "KEY", "inclusive, exclusive, calls or name",
     CHOICE(request.sort, sort_key_names, SORT_INCLUSIVE)},
    {"reverse", NULL, "turn the order round", FLAG(request.reverse)},

    {"focus", "REGEX", "keep the top rows of flat, callers or callees that match",
     TEXT(request.focus), .heading = "Which rows"},
    {"filter", "REGEX", "keep the rows that match and the paths to them", TEXT(request.filter)},
    {"zoom", "REGEX", "start from the costliest row that matches; may repeat", TEXTS(request.zoom)},
    {"depth", "N", "the deepest row to print, roots being 0", NUMBER(report.depth, 0, INT32_MAX)},
    {"limit", "N", "the most rows to print under one parent", NUMBER(report.limit, 0, INT32_MAX)},
    {"hot-path", NULL, "print only the chain of costliest calls", FLAG(report.hot_path)},
    {"width", "N", "print text for people: N columns wide, readable names",
     NUMBER(report.width, MIN_REPORT_WIDTH, INT16_MAX)},

    {"hide", "REGEX", "fold matching frames into their callers; may repeat",
     TEXTS(request.study.reduction.hide), .heading = "What counts where"},
    {"collapse", "REGEX", "count callees' costs in matching frames; may repeat",
     TEXTS(request.study.reduction.collapse)},
    {"own-code", "[REGEX]", "show your code, and its library calls as single rows",
     TEXT(request.study.reduction.own_code)},
    {"activity", "NAME=REGEX", "count what matches as that activity; may repeat",
     TEXTS(request.study.activities), .is_valid = is_assignment},
    {"derive", "NAME=EXPR", "add a metric, such as 'ipc=$2/$1'; may repeat",
     TEXTS(request.study.derive), .is_valid = is_assignment},

    {"thread", "LIST", "show threads, counted from 0: 5, 0-3,8 or workers",
     TEXT(request.study.selection.threads), .is_valid = selection_is_thread_argument,
     .heading = "Ranks, threads and time"},
    {"rank", "LIST", "show some ranks, by their own numbers",
     TEXT(request.study.selection.ranks), .is_valid = selection_is_list},
    {"time", "FROM:TO", "show a range, in seconds from the start: 2.5:4 or 10:",
     TEXT(request.study.time.range), .is_valid = interval_is_range},
    {"per", "UNIT", "spread over each worker, rank, node or thread",
     CHOICE(request.study.per, per_names, PER_WORKER)},
    {"imbalance", "[NAME]", "add min, mean, max and imbalance over the workers",
     TEXT(request.study.imbalance)},

    {"symbols", "FILE", "name addresses from kallsyms, System.map or nm output", TEXT(load.symbols),
     .heading = "Finding and reading files"},
    {"root", "DIR", "look there for the binaries that a profile names", TEXT(load.root)},
    {"source-map", "OLD=NEW", "where the source files are now; may repeat",
     TEXTS(sources.maps), .is_valid = is_assignment, .written = WRITTEN_NEVER},
    {"source-dir", "DIR", "also look for source files there; may repeat",
     TEXTS(sources.folders), .written = WRITTEN_NEVER},
    {"jobs", "N", "the most threads to read with",
     NUMBER(load.jobs, 1, MAX_JOBS), .written = WRITTEN_NEVER},

    {"baseline", "PATH", "compare with another run; repeat for more files", TEXTS(baseline_paths),
     .heading = "Several runs"},
    {"repeats", NULL, "each PATH, and each baseline, is a repetition of one run", FLAG(repeats)},
    {"series", "[KIND]", "each PATH is a run: strong, weak or history", TEXT(series)},
    {"sizes", "N,N,...", "the runs' numbers of workers, if the files lack them",
     TEXT(sizes), .is_valid = is_size_list},
    {"fail-above", "PERCENT", "exit with 3 if the cost grew by more, beyond its noise",
     TEXT(fail_above), .is_valid = is_percent, .written = WRITTEN_NEVER},

    {"no-mouse", NULL, "leave the mouse to the terminal", FLAG(no_mouse), .written = WRITTEN_NEVER,
     .heading = "Other"},
    {"help", NULL, "print this and exit", FLAG(wants_help)},
    {"version", NULL, "print the version and exit", FLAG(wants_version)},
};
/* clang-format on */

const struct option_spec *option_spec(size_t position)
{
    return position < COUNT_OF(table) ? &table[position] : NULL;
}
