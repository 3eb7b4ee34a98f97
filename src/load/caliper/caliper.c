#include "load/caliper/caliper.h"

#include "base/array.h"
#include "base/error.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/caliper/nodes.h"
#include "load/caliper/paths.h"
#include "load/caliper/record.h"
#include "load/caliper/sums.h"
#include "load/file_queue.h"
#include "load/text.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool probe(const struct head *head)
{
    for (const char *line = head->text; line; line = head_next_line(line))
        if (starts_with(line, RECORD_START))
            return true;
    return false;
}

/* What the globals and the records of one file say about the number of ranks. 0 is unknown. */
struct run_size {
    double world_size, job_size;
    double max_statistic_ranks; /* the most ranks that any statistic covers */
    bool has_ranks;             /* some record names its own rank */
};

struct caliper {
    struct profile *profile;
    struct cali_sums sums;
    struct paths paths;
    struct record record;
    struct context context;
    double sample_period; /* in seconds */
    bool is_sampled;

    /* These describe the file that is being read. */
    size_t file; /* its index among the inputs */
    struct cali_nodes nodes;
    struct run_size size;
    bool has_cost, has_globals;
    bool is_before_2_4;     /* a Caliper older than 2.4 wrote the file */
    bool times_are_seconds; /* some time has a unit or a fraction */
};

static bool read_number(struct caliper *caliper, const struct attribute *attribute,
                        const char *text, double *value)
{
    const double max_magnitude = 1e100; /* keeps every sum finite */
    const char *at = text;
    return (scan_real(&at, value) && !*skip_blanks(at) && fabs(*value) < max_magnitude) ||
           input_fail(caliper->nodes.input, "'%.40s' is not a valid value for %.80s", text,
                      attribute->name);
}

static bool check_value_count(struct caliper *caliper)
{
    const text_list *values = caliper->record.values;
    return values[KEY_ATTRIBUTES].count == values[KEY_DATA].count ||
           input_fail(caliper->nodes.input, "%zu attributes, but %zu values",
                      values[KEY_ATTRIBUTES].count, values[KEY_DATA].count);
}

/* Fills the context from the current record, and sets `has_cost` if the record has a cost. */
static bool read_context(struct caliper *caliper, bool *has_cost)
{
    const text_list *values = caliper->record.values;
    context_clear(&caliper->context);
    array_each (id, &values[KEY_REFS]) {
        const struct cali_node *node = cali_find_node(&caliper->nodes, *id);
        if (!node)
            return false;
        context_add_node(&caliper->context, &caliper->nodes, node);
    }
    for (size_t at = 0; at < values[KEY_DATA].count; at++) {
        const struct attribute *attribute =
            cali_find_attribute(&caliper->nodes, values[KEY_ATTRIBUTES].items[at]);
        if (!attribute)
            return false;
        if (attribute->role != PLACE_NONE)
            caliper->context.values[attribute->role] = values[KEY_DATA].items[at];
        *has_cost |= attribute->cost != NO_COST;
    }
    return true;
}

static int64_t read_rank(struct caliper *caliper)
{
    const char *text = caliper->context.values[PLACE_RANK];
    const char *at = text;
    uint64_t rank;
    if (!text)
        return UNKNOWN_NUMBER;
    caliper->size.has_ranks = true;
    if (scan_decimal(&at, &rank) && !*skip_blanks(at) && rank <= INT32_MAX)
        return (int64_t)rank;
    input_fail(caliper->nodes.input, "'%.40s' is not a rank", text);
    return UNKNOWN_NUMBER;
}

static void add_measurement(struct caliper *caliper)
{
    bool has_cost = false;
    if (!check_value_count(caliper) || !read_context(caliper, &has_cost) || !has_cost)
        return;
    /* The "spot" configuration writes several channels that all measure the same time, so only one
     * of them is read. */
    const char *channel = caliper->context.values[PLACE_CHANNEL];
    if (channel && strcmp(channel, "regionprofile") != 0)
        return;

    uint32_t source = cali_sums_start_record(&caliper->sums, caliper->file, read_rank(caliper));
    uint32_t frame = paths_enter(&caliper->paths, &caliper->nodes, &caliper->context);
    uint32_t line = paths_enter_line(&caliper->paths, frame, &caliper->context);
    const text_list *values = caliper->record.values;
    for (size_t at = 0; at < values[KEY_DATA].count; at++) {
        struct attribute *attribute =
            cali_find_attribute(&caliper->nodes, values[KEY_ATTRIBUTES].items[at]);
        double value;
        if ((attribute->cost == NO_COST && !attribute->counts_ranks) ||
            !read_number(caliper, attribute, values[KEY_DATA].items[at], &value))
            continue;
        if (attribute->counts_ranks)
            caliper->size.max_statistic_ranks = fmax(caliper->size.max_statistic_ranks, value);
        else
            cali_sums_add(&caliper->sums, source, frame, line, attribute, value);
        caliper->is_sampled |= attribute->is_sampled;
        if (attribute->cost == COST_TIME)
            caliper->times_are_seconds |= !attribute->lacks_unit || value != floor(value);
    }
    caliper->has_cost = true;
}

/* A global is a value that describes the whole run. Only those of the first file become facts. */
static void add_global(struct caliper *caliper, const struct attribute *attribute, const char *text)
{
    const char *at = text;
    double number = 0;
    scan_real(&at, &number);
    if (strcmp(attribute->name, "mpi.world.size") == 0)
        caliper->size.world_size = number;
    else if (strcmp(attribute->name, "jobsize") == 0)
        caliper->size.job_size = number;
    else if (strcmp(attribute->name, "sample.frequency") == 0 && number >= 1)
        caliper->sample_period = 1 / number;
    else if (strcmp(attribute->name, "cali.caliper.version") == 0)
        caliper->is_before_2_4 = is_digit(*text) && strverscmp(text, "2.4") < 0;
    if (caliper->file || !*attribute->name)
        return;
    profile_add_fact(caliper->profile, "Caliper", attribute->name, "%s", text);
    if (strcmp(attribute->name, "executablepath") == 0 && *path_basename(text))
        caliper->profile->title = profile_sprintf(caliper->profile, "%s", path_basename(text));
}

static void add_globals(struct caliper *caliper)
{
    struct cali_nodes *nodes = &caliper->nodes;
    const text_list *values = caliper->record.values;
    caliper->has_globals = true;
    array_each (id, &values[KEY_REFS])
        for (struct cali_node *node = cali_find_node(nodes, *id);
             node && !node->is_reported && node->attribute != NO_ID;
             node = node->parent == NO_ID ? NULL : &nodes->all.items[node->parent]) {
            node->is_reported = true;
            add_global(caliper, &nodes->attributes.items[node->attribute],
                       profile_text(caliper->profile, node->value));
        }
    for (size_t at = 0; check_value_count(caliper) && at < values[KEY_DATA].count; at++) {
        const struct attribute *attribute =
            cali_find_attribute(nodes, values[KEY_ATTRIBUTES].items[at]);
        if (attribute)
            add_global(caliper, attribute, values[KEY_DATA].items[at]);
    }
}

static void add_record(struct caliper *caliper, struct text *text, char *line)
{
    record_split(&caliper->record, line);
    const char *kind = record_first(&caliper->record, KEY_KIND);
    /* The globals end a file, so they alone may lack a newline without the file being truncated. */
    if (strcmp(kind, "globals") == 0)
        add_globals(caliper);
    else if (text->input->line_lacks_newline)
        text->is_truncated = true;
    else if (strcmp(kind, "node") == 0)
        cali_nodes_add(&caliper->nodes, &caliper->record);
    else if (strcmp(kind, "ctx") == 0)
        add_measurement(caliper);
    else
        text_skip(text, text->input->line);
}

/* Returns the number of ranks that the file sums over, or 0 if it lists single ranks or does not
 * say. */
static uint32_t count_summed_ranks(struct run_size size)
{
    double count = size.world_size >= 1 ? size.world_size
                   : size.job_size >= 1 ? size.job_size
                                        : size.max_statistic_ranks;
    return size.has_ranks || count < 1 || count > INT32_MAX ? 0 : (uint32_t)count;
}

static void read_file(struct caliper *caliper, struct text text)
{
    struct profile *profile = caliper->profile;
    caliper->nodes = cali_nodes_new(profile, text.input);
    caliper->size = (struct run_size){0};
    caliper->has_cost = caliper->has_globals = false;
    caliper->is_before_2_4 = caliper->times_are_seconds = false;
    size_t first_entry = caliper->sums.stored.entries.count;
    bool has_records = false;
    for (char *line; (line = text_line(&text, NULL));) {
        if (starts_with(line, RECORD_START)) {
            add_record(caliper, &text, line);
            has_records = true;
        } else if (has_records && *skip_blanks(line)) {
            text_skip(&text, text.input->line);
        }
    }
    if (!caliper->has_cost)
        input_fail(text.input, "no record has a time, a count or another cost that adds up");
    if (!caliper->has_globals && !text.is_truncated && !text.input->is_truncated)
        profile_warn_incomplete(profile, "%s: no globals record ends the file; it may be truncated",
                                text.input->name);
    /* Old versions wrote whole microseconds, unless they were told to write seconds. */
    if (caliper->is_before_2_4 && !caliper->times_are_seconds)
        cali_sums_from_microseconds(&caliper->sums, first_entry);
    text_close(&text, "a record");
    cali_nodes_free(&caliper->nodes);

    uint32_t ranks = count_summed_ranks(caliper->size);
    if (text.load->input_count == 1)
        profile->summed_workers = ranks;
    else if (ranks > 1)
        profile->has_separate_runs = true;
}

/* Sets the cost of one sample: the sampling period for "time", 1 for "count", and otherwise 0. */
static void set_periods(struct caliper *caliper)
{
    array_each (metric, &caliper->profile->metrics) {
        metric->period = strcmp(metric->name, "time") == 0 ? caliper->sample_period
                                                           : strcmp(metric->name, "count") == 0;
        metric->is_sampled = true;
    }
    caliper->profile->remedies.more_samples = "sample-profile(sample.frequency=1000)";
}

/* Adds a caveat to the summary if one run has several ranks, but no MPI call was recorded. */
static void note_unrecorded_mpi(struct profile *profile)
{
    if (profile->summed_workers < 2 && (profile->threads.count < 2 || profile->has_separate_runs))
        return;
    array_each (procedure, &profile->procedures) {
        const char *name = profile_text(profile, procedure->name);
        bool is_mpi = starts_with(name, "MPI_") && strcasecmp(name, "MPI_Wtime") != 0;
        if (is_mpi || procedure->activity_hint == ACTIVITY_COMMUNICATION)
            return;
    }
    profile->lacks_communication = true;
    profile->summary_caveat =
        "No MPI call was recorded, so waiting for other ranks counts as compute, "
        "and hides uneven work. To fix that: add profile.mpi to CALI_CONFIG.";
}

static bool load_caliper(struct load *load)
{
    struct caliper caliper = {load->profile, .sums = {load, .merger.profile = load->profile}};
    caliper.paths.merger = &caliper.sums.merger;
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; (input = file_queue_next(queue)); caliper.file++)
        read_file(&caliper, text_open(load, input));
    if (file_queue_close(queue) && profile_is_ok(load->profile))
        cali_sums_commit(&caliper.sums);
    if (caliper.is_sampled)
        set_periods(&caliper);
    else
        note_unrecorded_mpi(load->profile);
    cali_sums_free(&caliper.sums);
    array_free(&caliper.paths.pending);
    record_free(&caliper.record);
    context_free(&caliper.context);
    return !failed(load->error);
}

static void find(const struct directory *directory, path_list *files)
{
    list_files_matching(files, directory, "*.cali");
}

const struct loader caliper_loader = {"caliper", probe, load_caliper, .find = find};
