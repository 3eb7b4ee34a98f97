#include "load/recording/recording.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "base/text.h"
#include "load/file_queue.h"
#include "load/recording/job.h"
#include "load/recording/log_reader.h"
#include "load/text.h"
#include "model/profile.h"
#include "model/time/times.h"
#include "model/values.h"
#include "record/log_format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A flaw is worth a remark only above these fractions of the samples and of the CPU time. */
static const double notable_sample_fraction = 0.02;
static const double notable_time_fraction = 0.1;

/* An empty log has no magic number, so it is recognised by its name. */
static bool probe(const struct head *head)
{
    return bytes_start_with(head->bytes, LOG_MAGIC) ||
           (!head->bytes.size && ends_with(head->path, LOG_SUFFIX));
}

static double fraction(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static void warn_of_bad_stacks(const struct job *job)
{
    struct profile *profile = job->profile;
    const uint64_t *totals = job->totals;
    double cut = fraction(totals[TOTAL_TRUNCATED_STACKS], totals[TOTAL_STACKS]);
    double guessed = fraction(totals[TOTAL_GUESSED_STACKS], totals[TOTAL_STACKS]);
    /* A few stacks are cut as any program starts and ends, so 3 for each thread are allowed. */
    if (cut > notable_sample_fraction &&
        totals[TOTAL_TRUNCATED_STACKS] > 3 * (uint64_t)profile->threads.count)
        profile_warn(profile,
                     "%.0f%% of the stacks lack their outer callers, since they lead through code "
                     "without unwinding tables, or through frames too large to copy",
                     100 * cut);
    if (guessed > notable_sample_fraction)
        profile_add_caveat(
            profile,
            "%.0f%% of the stacks lead through very large frames or arrays of variable "
            "length, so their outer callers may be wrong",
            100 * guessed);
    if (fraction(totals[TOTAL_FORBIDDEN_STACKS], totals[TOTAL_STACKS]) > notable_sample_fraction)
        profile_warn(profile,
                     "sleeping threads have no stacks, since kernel.yama.ptrace_scope or the "
                     "program itself forbids reading its memory; running threads have theirs, and "
                     "with ptrace_scope 1, --run records both");
    profile->lost_fraction =
        fraction(totals[TOTAL_LOST_SAMPLES], totals[TOTAL_LOST_SAMPLES] + totals[TOTAL_SAMPLES]);
    if (profile->lost_fraction > notable_sample_fraction)
        profile_warn(profile, "%.0f%% of the samples were lost, and count as <not sampled>; try %s",
                     100 * profile->lost_fraction, profile->remedies.lost_samples);
}

static void warn_of_distorted_costs(const struct job *job)
{
    const double switch_seconds = 2e-6; /* the cost that sampling adds to each context switch */
    const double notable_seconds = 0.1;
    struct profile *profile = job->profile;
    double cpu_time = job->seconds[CPU_TIME];
    double slowdown = (double)job->totals[TOTAL_SWITCHES] * switch_seconds;
    if (slowdown > notable_seconds && slowdown > notable_time_fraction * cpu_time)
        profile_warn(profile,
                     "the threads made %" PRIu64 " context switches, so recording may have added "
                     "%.1f s to their system time",
                     job->totals[TOTAL_SWITCHES], slowdown);
    double between_bursts =
        (double)job->totals[TOTAL_TIME_BETWEEN_BURSTS] * LOG_TIME_UNIT / NANOSECONDS_PER_SECOND;
    if (between_bursts > notable_time_fraction * cpu_time)
        profile_add_caveat(profile, "threads that make over 20,000 context switches a second were "
                                    "sampled less often, so as not to slow them down");
    if (job->unseen_cpu_time > notable_seconds &&
        job->unseen_cpu_time > notable_time_fraction * cpu_time)
        profile_warn(
            profile,
            "%.1f s of CPU time are left out, since they were used by threads or processes "
            "that ended before they were seen; try %s",
            job->unseen_cpu_time, profile->remedies.more_samples);
}

static void check_ranks(const struct job *job)
{
    struct profile *profile = job->profile;
    struct map ranks = {0};
    bool has_srun = false;
    for (uint32_t at = 0; at < profile->threads.count; at++) {
        struct thread thread = profile_thread(profile, at);
        if (thread.rank != UNKNOWN_NUMBER)
            map_put(&ranks, (uint64_t)thread.rank, 0);
        has_srun |= texts_equal(thread.command, "srun");
    }
    if (has_srun && !ranks.pairs.count)
        profile_warn_incomplete(profile,
                                "the ranks are not recorded, since those that srun starts are not "
                                "its children; run: srun proftree --run PROGRAM");
    else if (ranks.pairs.count < job->rank_count)
        profile_warn_incomplete(profile,
                                "only %zu of the job's %" PRIu64 " ranks are here; to record all "
                                "nodes, put proftree --run after the launcher, in a folder that "
                                "they share",
                                ranks.pairs.count, job->rank_count);
    map_free(&ranks);
    profile->has_separate_runs = job->other_jobs > 0;
}

static bool is_in_python(const struct job *job, uint32_t site)
{
    name_id path = job->modules.items[job->sites.items[site].module].path;
    const char *name = path_basename(profile_text(job->profile, path));
    return starts_with(name, "python") || starts_with(name, "libpython");
}

/* Many programs link Python and hardly use it, so the caveat is added only if Python is on the
 * stacks of a notable fraction of the CPU time. */
static void note_python_frames(const struct job *job)
{
    const struct merger *paths = &job->samples.paths;
    bool *has_python = allocate(paths->nodes.count, sizeof *has_python);
    for (uint32_t path = 1; path < paths->nodes.count; path++) {
        const struct scope *node = &paths->nodes.items[path];
        has_python[path] =
            node->parent && (has_python[node->parent] || is_in_python(job, node->procedure));
    }
    double seconds = 0;
    array_each (entry, &paths->exclusive_costs.entries)
        if (has_python[entry->slot] && column_metric(entry->column) == CPU_TIME)
            seconds += entry->value;
    free(has_python);
    if (seconds <= notable_time_fraction * job->seconds[CPU_TIME])
        return;
    job->profile->summary_caveat = "Python's frames are those of the interpreter, not the script's "
                                   "functions; py-spy record --format raw shows those.";
    profile_add_caveat(job->profile, "%s", job->profile->summary_caveat);
}

/* Returns the command that used the most CPU time, which is seldom a launcher or a wrapper. */
static const char *find_title(const struct job *job)
{
    const struct merger *paths = &job->samples.paths;
    uint32_t *roots = allocate(paths->nodes.count, sizeof *roots);
    double *costs = allocate(paths->nodes.count, sizeof *costs);
    for (uint32_t path = 1; path < paths->nodes.count; path++)
        roots[path] =
            paths->nodes.items[path].parent ? roots[paths->nodes.items[path].parent] : path;
    uint32_t best = roots[paths->exclusive_costs.entries.items->slot];
    array_each (entry, &paths->exclusive_costs.entries) {
        uint32_t root = roots[entry->slot];
        costs[root] += column_metric(entry->column) == CPU_TIME ? entry->value : 0;
        best = costs[root] > costs[best] ? root : best;
    }
    free(roots);
    free(costs);
    return profile_text(job->profile, paths->nodes.items[best].procedure);
}

static void add_facts_and_warnings(const struct job *job)
{
    struct profile *profile = job->profile;
    const uint64_t *totals = job->totals;
    profile->title = find_title(job);
    for (size_t metric = WALL_TIME; metric <= CPU_TIME; metric++)
        if (job->periods[metric] > 0)
            profile->metrics.items[metric].period = job->seconds[metric] / job->periods[metric];
    profile->resources = (struct resources){
        true,
        (double)totals[TOTAL_PEAK_MEMORY],
        (double)totals[TOTAL_BYTES_READ],
        (double)totals[TOTAL_BYTES_WRITTEN],
        (double)totals[TOTAL_THROTTLED_TIME] * LOG_TIME_UNIT / NANOSECONDS_PER_SECOND,
        job->recorder_load,
        profile->resources.binding_option,
    };
    profile->may_grow = job->unended_logs > 0;
    profile->is_unfinished = profile->may_grow || totals[TOTAL_UNFINISHED];
    if (profile->may_grow)
        profile_add_caveat(profile,
                           "the recording has no end: the job is still running, or was killed");
    profile_add_fact(profile, "recording", "samples", "%" PRIu64, totals[TOTAL_SAMPLES]);
    profile_add_fact(profile, "recording", "peak memory of a process", "%" PRIu64 " bytes",
                     totals[TOTAL_PEAK_MEMORY]);
    profile_add_fact(profile, "recording", "read", "%" PRIu64 " bytes", totals[TOTAL_BYTES_READ]);
    profile_add_fact(profile, "recording", "written", "%" PRIu64 " bytes",
                     totals[TOTAL_BYTES_WRITTEN]);
    if (profile->resources.throttled_seconds > 0)
        profile_add_fact(profile, "recording", "throttled by its cgroup", "%.3f s",
                         profile->resources.throttled_seconds);
    check_ranks(job);
    warn_of_bad_stacks(job);
    warn_of_distorted_costs(job);
    note_python_frames(job);
}

static void prepare_profile(struct profile *profile)
{
    profile_add_metric(profile, (struct metric){"wall time", "seconds",
                                                "running, asleep or waiting for a core",
                                                .is_sampled = true});
    profile_add_metric(profile, (struct metric){"cpu time", "seconds",
                                                "running, in the program or in the kernel",
                                                .is_sampled = true});
    profile->remedies = (struct remedies){
        .more_samples = "proftree --rate=1000 --run",
        .whole_stacks = "compile with -fasynchronous-unwind-tables",
        .symbols = "compile with -g and do not strip",
        .lost_samples = "a lower --rate, or a higher ulimit -l",
    };
}

static bool load_logs(struct load *load)
{
    struct profile *profile = load->profile;
    struct job job = {
        load, profile,
        .samples = {load, profile, .paths = {profile, .times.first_metric_is_sum = true}},
        .binaries.load = load};
    prepare_profile(profile);
    /* Keep the earlier profile's names and procedure numbers, by which the browser finds its open
     * rows again. */
    if (load->options->previous_load)
        array_each (procedure, &load->options->previous_load->procedures)
            profile_intern_procedure(profile, (struct procedure){procedure->name, procedure->module,
                                                                 .variant = procedure->variant});
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; (input = file_queue_next(queue));)
        log_read(&job, input);
    if (file_queue_close(queue) && profile_is_ok(profile)) {
        if (job.samples.paths.exclusive_costs.entries.count) {
            add_facts_and_warnings(&job);
            job_make_tree(&job);
        } else {
            fail(load->error, "%s: nothing has been recorded%s", load->inputs->name,
                 job.unended_logs ? " yet" : ": the program ended at once");
        }
    }
    job_free(&job);
    return !failed(load->error);
}

static void find(const struct directory *directory, path_list *files)
{
    list_files_matching(files, directory, "*" LOG_SUFFIX);
}

const struct loader recording_loader = {"recording", probe, load_logs, .find = find};
