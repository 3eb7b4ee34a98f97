#include "tests/support/ask.h"

#include "base/scan.h"
#include "ui/cli/output.h"
#include "ui/cli/session.h"

#include <unistd.h>

static const char *working_folder = FIXTURES;

static const struct progress *load_progress;

void set_load_progress(const struct progress *progress)
{
    load_progress = progress;
}

void set_working_folder(const char *folder)
{
    working_folder = folder;
}

static char *next_word(const char **line)
{
    const char *at = skip_blanks(*line);
    if (!*at)
        return NULL;
    char *word = keep(allocate(strlen(at) + 1, 1));
    bool quoted = false;
    for (char *out = word; *at && (quoted || *at != ' '); at++) {
        quoted ^= *at == '\'';
        if (*at != '\'')
            *out++ = *at;
    }
    *line = at;
    return word;
}

int open_command_line(const char *line, struct options *options, struct session *session,
                      struct error *error)
{
    cr_assert_eq(chdir(working_folder), 0, "run `make fixtures` first");
    ARRAY(char *) words = {0};
    uint64_t piece_bytes = 0;
    array_push(&words, keep(format_text("proftree")));
    for (char *word; (word = next_word(&line));) {
        const char *at = word;
        if (!scan_literal(&at, "--piece-bytes=") || !scan_decimal(&at, &piece_bytes))
            array_push(&words, word);
    }
    *session = (struct session){0};
    if (!options_parse(options, (int)words.count, keep(words.items), error))
        return EXIT_USAGE;
    options->load.piece_bytes = piece_bytes;
    options->load.progress = load_progress;
    return (int)session_open(session, options, error);
}

static const char *copy(const char *text)
{
    return text && *text ? keep(format_text("%s", text)) : NULL;
}

struct collector {
    struct answer *answer;
    struct view *view;
    ARRAY(const char *) paths;
};

/* A path is cut at the front when it grows long, or a deep chain would take gigabytes. */
static const char *path_below(const char *above, const char *name)
{
    enum { LONGEST = 2000 };
    return keep(strlen(above) < LONGEST ? format_text("%s > %s", above, name)
                                        : format_text("... > %s", name));
}

static bool collect_row(void *state, struct row *row)
{
    struct collector *collector = state;
    const struct view *view = collector->view;
    struct row_facts facts = row_facts(view, row);
    const char *name = keep(format_text("%s", facts.name));
    unsigned depth = row_depth(view, row);
    const char *path = depth ? path_below(collector->paths.items[depth - 1], name) : name;
    collector->paths.count = depth;
    array_push(&collector->paths, path);

    const id_list *listed = &view->study->listed;
    double *values = keep(allocate(column_count(listed->count), sizeof *values));
    values[CALLS_COLUMN] = row->values[CALLS_COLUMN];
    for (size_t i = 0; i < listed->count; i++)
        for (enum side side = 0; side < SIDE_COUNT; side++)
            values[column_index(i, side)] = row->values[column_index(listed->items[i], side)];
    struct answer_row added = {path,
                               report_kind_name(facts.kind),
                               name,
                               copy(facts.module),
                               copy(facts.file),
                               depth,
                               facts.line,
                               report_row_is_estimated(view, row),
                               values};
    array_push(&collector->answer->rows, added);
    return true;
}

static const char *joined(const char *const *lines, size_t count, const char *last)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s\n", lines[i]);
    if (last)
        fprintf(out, "%s\n", last);
    fclose(out);
    return keep(text);
}

static void collect_remarks(struct answer *answer, const struct profile *profile)
{
    text_list facts = {0};
    array_each (fact, &profile->facts)
        array_push(&facts, keep(format_text("%s: %s: %s", fact->section, fact->name, fact->value)));
    answer->facts = joined(facts.items, facts.count, NULL);
    array_free(&facts);

    answer->caveats = joined(profile->caveats.items, profile->caveats.count, profile->why_no_calls);
}

const struct answer *ask(const char *format, ...)
{
    const char *line = keep(format_text("--report=json %s", FORMATTED(format)));
    struct options options;
    struct session session;
    struct error error = {0};
    cr_assert_eq(open_command_line(line, &options, &session, &error), 0, "%s: %s", line,
                 error.text);

    const struct study *study = session.study;
    struct answer *answer = keep(allocate(1, sizeof *answer));
    answer->format = session.profile->format;
    answer->threads = session.profile->threads.count;
    array_each (at, &study->listed) {
        const struct metric *metric = &study->metrics.items[*at];
        array_push(&answer->metrics,
                   (struct answer_metric){copy(metric->name), copy(metric->unit),
                                          study->totals[column_index(*at, INCLUSIVE)]});
    }
    struct collector collector = {answer, .view = session.view};
    struct row_choice choice = row_choice_for(session.view, &options.report);
    row_choice_walk(&choice, collect_row, &collector);
    cr_assert(!failed(&study->error), "%s: %s", line, study->error.text);
    collect_remarks(answer, session.profile);
    answer->warnings = joined(study->warnings.items, study->warnings.count, NULL);
    array_free(&collector.paths);
    session_close(&session);
    options_free(&options);
    return answer;
}

static const char *run_report(const char *line, struct error *error)
{
    struct options options;
    struct session session;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (open_command_line(line, &options, &session, error) == 0)
        output_report(&session, out, error);
    fclose(out);
    session_close(&session);
    options_free(&options);
    return keep(text);
}

const char *printed(const char *format, ...)
{
    const char *line = keep(format_text("--report %s", FORMATTED(format)));
    struct error error = {0};
    const char *text = run_report(line, &error);
    cr_assert(!failed(&error), "%s: %s", line, error.text);
    return text;
}

const char *refusal(const char *format, ...)
{
    const char *line = FORMATTED(format);
    struct error error = {0};
    run_report(line, &error);
    cr_assert(failed(&error), "%s: was not refused", line);
    return copy(error.text);
}

static size_t metric_named(const struct answer *answer, const char *name)
{
    for (size_t i = 0; i < answer->metrics.count; i++)
        if (answer->metrics.items[i].name && strcmp(answer->metrics.items[i].name, name) == 0)
            return i;
    cr_assert_fail("no metric is named %s", name);
    return 0;
}

const struct answer_row *row_at(const struct answer *answer, const char *path)
{
    array_each (row, &answer->rows)
        if (strcmp(row->path, path) == 0)
            return row;
    return NULL;
}

static double sum_at(const struct answer *answer, const char *path, uint32_t column)
{
    cr_assert_not_null(row_at(answer, path), "no row at %s", path);
    double sum = 0;
    array_each (row, &answer->rows)
        if (strcmp(row->path, path) == 0)
            sum += row->values[column];
    return sum;
}

double inclusive(const struct answer *answer, const char *path, const char *metric)
{
    return sum_at(answer, path, column_index(metric_named(answer, metric), INCLUSIVE));
}

double exclusive(const struct answer *answer, const char *path, const char *metric)
{
    return sum_at(answer, path, column_index(metric_named(answer, metric), EXCLUSIVE));
}

double calls(const struct answer *answer, const char *path)
{
    return sum_at(answer, path, CALLS_COLUMN);
}

double total(const struct answer *answer, const char *metric)
{
    return answer->metrics.items[metric_named(answer, metric)].total;
}

void check_near(double got, double wanted, const char *what, const char *file, int line)
{
    bool near = isnan(wanted) ? isnan(got) : fabs(got - wanted) <= 1e-9 * fabs(wanted) + 1e-15;
    cr_assert(near, "%s:%d: %s is %.12g, not %.12g", file, line, what, got, wanted);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    cr_assert(text && strstr(text, part), "%s:%d: \"%s\" is not in:\n%s", file, line, part, text);
}
