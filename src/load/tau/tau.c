/* The profiles of TAU, and of KTAU, which writes the same text files for a kernel. */
#include "load/tau/tau.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/file_queue.h"
#include "load/tau/tau_graph.h"
#include "load/tau/tau_intake.h"
#include "load/tau/tau_plan.h"
#include "load/tau/tau_roots.h"
#include "load/tau/tau_run.h"
#include "load/tau/tau_text.h"
#include "load/tau/tau_tree.h"
#include "load/tau/tau_xml.h"
#include "model/profile.h"
#include "model/tally.h"
#include "model/threads/thread_store.h"
#include "symbols/listing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum syntax { NOT_TAU, TEXT, XML };

static enum syntax detect_syntax(const char *text)
{
    for (const char *line = text; line; line = head_next_line(line)) {
        if (tau_is_text_heading(line))
            return TEXT;
        if (starts_with(skip_blanks(line), TAU_XML_START))
            return XML;
    }
    return NOT_TAU;
}

static bool probe(const struct head *head)
{
    return detect_syntax(head->text) != NOT_TAU;
}

/* Whether the path exists but is no regular file. A pipe or a device could block forever when
 * opened. A broken link does not count, so that loading it fails with its name. */
static bool is_special_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

/* Lists either the special or the ordinary files named PREFIX.NODE.CONTEXT.THREAD. A process with
 * node -1 is not a rank, so its files are listed only if there are no ranks. */
static bool list_thread_files(const struct directory *directory, const char *prefix,
                              bool wants_special, path_list *files)
{
    static const char *const suffixes[] = {".[0-9]*.*.*", ".-1.*.*"};
    size_t old_count = files->count;
    for (size_t i = 0; i < COUNT_OF(suffixes) && files->count == old_count; i++) {
        char *pattern = format_text("%s%s", prefix, suffixes[i]);
        path_list all = {0};
        directory_list_matching(&all, directory, pattern);
        array_each (path, &all)
            if (tau_scan_file_name(path_basename(*path), prefix, &(struct tau_thread){0}) &&
                is_special_file(*path) == wants_special)
                array_push(files, format_text("%s", *path));
        string_list_free(&all);
        free(pattern);
    }
    return files->count > old_count;
}

/* Lists the files profile.N.C.T in the subfolders that match, unless more than `max_folders` match.
 * For a folder without such files it lists profile.0.0.0, so that loading fails with that name. */
static bool list_in_folders(const struct directory *directory, const char *pattern,
                            size_t max_folders, path_list *files)
{
    size_t old_count = files->count;
    path_list folders = {0};
    if (directory_list_matching(&folders, directory, pattern) <= max_folders)
        array_each (folder, &folders) {
            struct directory listing = directory_read(*folder);
            if (path_is_directory(*folder) && !list_thread_files(&listing, "profile", false, files))
                array_push(files, path_join(*folder, "profile.0.0.0"));
            directory_free(&listing);
        }
    string_list_free(&folders);
    return files->count > old_count;
}

static bool add_if_exists(const struct directory *directory, const char *name, path_list *files)
{
    char *path = path_join(directory->path, name);
    bool found = path_is_regular(path);
    if (found)
        array_push(files, path);
    else
        free(path);
    return found;
}

/* Each of KTAU's directories is a separate profile, so one is taken only if it is the only one. */
static void find(const struct directory *directory, path_list *files)
{
    if (!list_thread_files(directory, "profile", false, files) &&
        !list_in_folders(directory, "MULTI__*", SIZE_MAX, files) &&
        !add_if_exists(directory, "tauprofile.xml", files) &&
        !add_if_exists(directory, "tauprofile.xml.gz", files) &&
        !list_thread_files(directory, "snapshot", false, files))
        list_in_folders(directory, "Kprofile*", 1, files);
}

/* Warns of the special files that `find` skipped. */
static void warn_of_special_files(struct load *load)
{
    char *previous = NULL;
    path_list special = {0};
    for (size_t i = 0; i < load->input_count; i++) {
        char *directory = path_directory(load->inputs[i].path);
        if (load->inputs[i].is_regular_file && (!previous || strcmp(directory, previous) != 0)) {
            struct directory listing = directory_read(directory);
            list_thread_files(&listing, "profile", true, &special);
            list_thread_files(&listing, "snapshot", true, &special);
            directory_free(&listing);
        }
        free(previous);
        previous = directory;
    }
    array_each (path, &special)
        profile_warn_incomplete(load->profile, "%s is left out: it is not a regular file", *path);
    string_list_free(&special);
    free(previous);
}

struct parsed_file {
    bool is_xml; /* an XML file is read later, since its parser adds to the run directly */
    struct tau_text text;
};

static void parse_file(void *result, struct input *input, const void *load)
{
    struct parsed_file *parsed = result;
    parsed->is_xml = detect_syntax(peek_head(load, input).text) == XML;
    if (parsed->is_xml)
        return;
    tau_text_parse(&parsed->text, input);
    input_close(input);
}

static void release_file(void *result)
{
    tau_text_free(&((struct parsed_file *)result)->text);
}

static bool read_files(struct tau_run *run)
{
    struct load *load = run->load;
    const struct load_options *options = load->options;
    if (options->symbols && !symbols_read_listing(&run->paths.symbols, options->symbols,
                                                  options->progress, load->error))
        return false;
    struct tau_intake intake = {.run = run};
    struct file_queue *queue =
        file_queue_open(load, &(struct preparation){sizeof(struct parsed_file), parse_file,
                                                    release_file, .context = load});
    for (struct input *input; (input = file_queue_next(queue));) {
        const struct parsed_file *parsed = file_queue_result(queue);
        if (parsed->is_xml)
            tau_read_xml(run, input);
        else
            tau_add_text_file(&intake, &parsed->text, input);
    }
    tau_intake_free(&intake);
    if (!file_queue_close(queue))
        return false;
    if (!run->profile->metrics.count)
        return fail(load->error, "%s: no thread has any <interval_data>", load->inputs->name);
    warn_of_special_files(load);
    return true;
}

static void add_caveats(const struct tau_run *run, enum tau_path_coverage coverage)
{
    struct profile *profile = run->profile;
    if (coverage == NO_PATHS)
        profile->why_no_calls =
            run->has_user_timers
                ? "who called whom was not recorded; run with TAU_CALLPATH=1 and a high "
                  "TAU_CALLPATH_DEPTH"
                : "KTAU does not record who called whom";
    else if (coverage == CUT_PATHS)
        profile_add_caveat(
            profile,
            "call paths were cut to %u names, so deeper rows of the tree are estimates; "
            "raise TAU_CALLPATH_DEPTH",
            run->max_path_length);
    else if (coverage == INCONSISTENT_PATHS)
        profile_add_caveat(profile,
                           "the call paths do not add up to the flat entries; both are shown "
                           "as TAU stored them");
    if (coverage == CUT_PATHS && run->samples.entries.count)
        profile_add_caveat(profile,
                           "TAU does not record on which call path a timer was sampled, so the "
                           "sampled cost of the timer's callers is a guess");
}

static void build_profile(struct tau_run *run)
{
    enum tau_path_coverage coverage = tau_find_roots(run);
    if (failed(run->load->error))
        return;
    add_caveats(run, coverage);
    struct tau_plan plan = {.run = run, .threads = tally_sort_threads(&run->samples, run->profile)};
    tau_plan_add(&plan, TAU_ROOTS, EMPTY_PATH, TOTAL_SLOT);
    if (coverage == NO_PATHS || coverage == WHOLE_PATHS)
        tau_build_tree(&plan, coverage == WHOLE_PATHS);
    else
        tau_build_graph(&plan);
    tau_plan_apply(&plan);
}

static const struct remedies remedies = {
    .more_samples = "TAU_EBS_PERIOD=1000",
    .whole_stacks = "TAU_CALLPATH=1 TAU_CALLPATH_DEPTH=100 TAU_EBS_UNWIND=1",
    .symbols = "compile with -g, and configure TAU with -bfd=download",
};

static bool load_run(struct load *load)
{
    struct profile *profile = load->profile;
    struct tau_run run = {load, profile, .paths.profile = profile, .facts.profile = profile,
                          .stores = {thread_store_new(), thread_store_new()}};
    bool was_read = read_files(&run);
    if (was_read && profile_is_ok(profile)) {
        if (load->input_count > 1)
            profile->title = run.has_user_timers ? "TAU profile" : "KTAU profile";
        if (run.has_user_timers)
            profile->remedies = remedies;
        tau_finish_run(&run);
        build_profile(&run);
    }
    tau_run_free(&run);
    return was_read;
}

static const char *const name_patterns[] = {"profile.*",  "MULTI__*",  "tauprofile.xml*",
                                            "snapshot.*", "Kprofile*", NULL};

const struct loader tau_loader = {
    "tau", probe, load_run, .find = find, .takes_symbols = true, .name_patterns = name_patterns};
