#include "load/gmon/describe.h"

#include "base/array.h"
#include "base/memory.h"
#include "load/gmon/coverage.h"
#include "load/gmon/program.h"
#include "load/gmon/records.h"
#include "load/gmon/run.h"
#include "model/profile.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { FEW_SAMPLES = 100 };

static double histogram_samples(const struct histogram *histogram)
{
    double samples = 0;
    array_each (bin, &histogram->bins)
        samples += bin->samples;
    return samples;
}

static double count_samples(const struct gmon_run *run)
{
    double samples = 0;
    array_each (file, &run->files)
        array_each (histogram, &file->histograms)
            samples += histogram_samples(histogram);
    return samples;
}

/* Files may have different rates, so the period is the mean over all samples. */
static void set_periods(const struct gmon_run *run, struct profile *profile)
{
    double *samples = allocate(profile->metrics.count, sizeof *samples);
    array_each (file, &run->files) {
        array_each (histogram, &file->histograms) {
            double count = histogram_samples(histogram);
            double so_far = samples[histogram->metric] += count;
            profile->metrics.items[histogram->metric].is_sampled = true;
            double *period = &profile->metrics.items[histogram->metric].period;
            *period += (1.0 / histogram->rate - *period) * (so_far > 0 ? count / so_far : 1);
        }
    }
    free(samples);
}

static void add_facts(const struct gmon_run *run, struct profile *profile, double samples)
{
    static const char section[] = "gmon";
    const struct records *first = run->files.items;
    if (run->program.executable.path)
        profile_add_fact(profile, section, "executable", "%s", run->program.executable.path);
    if (run->program.listing)
        profile_add_fact(profile, section, "symbols", "%s", run->program.listing);
    profile_add_fact(profile, section, "layout", "%s, %s", first->dialect,
                     layout_name(first->layout));
    profile_add_fact(profile, section, "samples", "%.0f", samples);
    profile_add_fact(profile, section, "call sites", "%zu", profile->graph.arcs.count);
    if (!first->histograms.count)
        return;
    const struct histogram *histogram = first->histograms.items;
    profile_add_fact(profile, section,
                     first->histograms.count > 1 ? "first histogram" : "histogram",
                     "0x%" PRIx64 " to 0x%" PRIx64 " in %" PRIu32 " bins", histogram->low,
                     histogram->high, histogram->bin_count);
    profile_add_fact(profile, section, "one sample", "%g %s", 1.0 / histogram->rate,
                     profile->metrics.items[histogram->metric].unit);
}

static void add_sample_caveats(const struct gmon_run *run, struct profile *profile, double samples)
{
    if (samples == 0)
        profile_add_caveat(profile,
                           "No samples: the run was too short, or spent its time in shared "
                           "libraries, system calls or waiting.");
    else if (samples < FEW_SAMPLES)
        profile_add_caveat(
            profile,
            "Only %.0f sample%s: expect an error of %.0f%% in the total, and more in "
            "each row.",
            samples, samples == 1 ? "" : "s", 100 / sqrt(samples));
    if (samples > 0)
        profile_add_caveat(profile, "%s", profile->summary_caveat);
    if (run->profiler_samples > 0)
        profile_add_caveat(
            profile,
            "%.4g %s in mcount, the profiler's own code, are left out (%.1f%% of the "
            "samples).",
            run->profiler_cost, profile->metrics.items->unit,
            100 * run->profiler_samples / samples);
}

static bool has_estimates(const struct graph *graph)
{
    array_each (arc, &graph->arcs)
        if (arc->cost == ARC_ESTIMATED)
            return true;
    return false;
}

static void add_call_caveats(const struct gmon_run *run, struct profile *profile, double samples)
{
    if (!profile->graph.arcs.count) {
        profile->why_no_calls = "No calls were counted: compile with -pg, not only link with it.";
        return;
    }
    if (samples > 0 && has_estimates(&profile->graph))
        profile_add_caveat(
            profile, "A procedure's time is shared among its callers by their number of calls.");
    if (run->program.executable.starts_threads)
        profile_add_caveat(profile,
                           "The program starts threads: some calls are not counted when threads "
                           "make them at the same time.");
}

static void warn_of_stray_arcs(const struct gmon_run *run, struct profile *profile)
{
    size_t strays = 0;
    array_each (site, &run->sites)
        strays += site->callee >= run->program.symbols.code.count;
    if (strays)
        profile_warn(profile,
                     "%zu of %zu arcs lead to no procedure of %s; was it rebuilt after the run?",
                     strays, run->sites.count, program_name(&run->program));
}

void run_describe(const struct gmon_run *run, struct profile *profile)
{
    double samples = count_samples(run);
    warn_of_stray_arcs(run, profile);
    run_warn_of_unsampled_code(run, profile);
    set_periods(run, profile);
    profile->remedies = (struct remedies){
        .more_samples = "run longer, or add up several runs with GMON_OUT_PREFIX=gmon.out",
        .whole_stacks = "compile every file with -pg",
        .symbols = "compile with -g, and do not strip",
    };

    profile->omits_waiting = true;
    profile->summary_caveat = "Time in shared libraries, system calls and waiting is not sampled.";

    add_facts(run, profile, samples);
    add_sample_caveats(run, profile, samples);
    add_call_caveats(run, profile, samples);
}
