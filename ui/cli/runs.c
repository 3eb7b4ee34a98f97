#include "ui/cli/runs.h"

#include "base/array.h"
#include "base/error.h"
#include "load/load.h"
#include "load/separate_runs.h"
#include "model/profile.h"
#include "study/compare/repeats.h"
#include "symbols/symbol_cache.h"

/* Loads the paths as one profile, and appends it. Its `path` reads "A", "A B" or "A ... Z". */
static bool load_run(profile_list *profiles, const text_list *paths,
                     const struct load_options *load, struct error *error)
{
    struct profile *profile = load_profile(paths->items, paths->count, load, error);
    if (!profile)
        return false;
    profile->path =
        profile_sprintf(profile, "%s%s%s%s", paths->items[0], paths->count > 1 ? " " : "",
                        paths->count > 2 ? "... " : "", paths->count > 1 ? array_last(paths) : "");
    array_push(profiles, profile);
    return true;
}

/* Adds all paths up into one run. */
static bool load_sum(profile_list *profiles, const text_list *paths,
                     const struct load_options *load, struct error *error)
{
    if (!load_run(profiles, paths, load, error))
        return false;
    if (paths_look_like_runs(paths, array_last(profiles)))
        profile_warn(array_last(profiles),
                     "%s look like separate runs, but are added up; --series compares them",
                     array_last(profiles)->path);
    return true;
}

/* Loads each path as a run of its own. An executable among the paths is not a run, and is loaded
 * with every run to supply its symbols. */
static bool load_each(profile_list *profiles, const text_list *paths,
                      const struct load_options *load, struct error *error)
{
    text_list runs = {0};
    text_list files = {0};
    array_each (path, paths) {
        text_list *list = path_is_elf_file(*path) ? &files : &runs;
        array_push(list, *path);
    }
    /* This last entry is replaced by each run's path in turn. */
    array_push(&files, NULL);
    for (size_t at = 0; at < runs.count && !failed(error); at++) {
        array_last(&files) = runs.items[at];
        if (load_run(profiles, &files, load, error))
            array_last(profiles)->path = runs.items[at];
    }
    array_free(&runs);
    array_free(&files);
    return !failed(error);
}

/* Loads each path as a repetition, and appends one run that is their mean. */
static bool load_mean(profile_list *profiles, const text_list *paths,
                      const struct load_options *load, struct error *error)
{
    profile_list repeats = {0};
    /* If the paths name only an executable and no run, load_run is called to produce the usual
     * error message. */
    if (load_each(&repeats, paths, load, error) &&
        (repeats.count || load_run(&repeats, paths, load, error))) {
        struct profile *mean = repeats_combine(&repeats, load->progress, error);
        if (mean)
            array_push(profiles, mean);
    }
    array_each (repeat, &repeats)
        profile_free(*repeat);
    array_free(&repeats);
    return !failed(error);
}

bool runs_load(profile_list *profiles, const struct options *options,
               const struct load_options *load_settings, struct error *error)
{
    /* --fail-above, --series and a pprof report need the elapsed time, so times must be loaded. */
    struct load_options load = *load_settings;
    load.skips_times &=
        !options->fail_above && !options->series && options->report.format != REPORT_PPROF;
    load.cache = symbol_cache_new();
    __typeof__(load_sum) *load_paths = options->series    ? load_each
                                       : options->repeats ? load_mean
                                                          : load_sum;
    bool loaded = load_paths(profiles, &options->paths, &load, error) &&
                  (options->series || !options->baseline_paths.count ||
                   load_paths(profiles, &options->baseline_paths, &load, error));
    symbol_cache_free(load.cache);
    return loaded;
}
