#include "load/load.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/scan.h"
#include "load/catalog.h"
#include "load/file_queue.h"
#include "load/foreign.h"
#include "load/formats.h"
#include "load/loader.h"
#include "load/lost_ranks.h"
#include "load/others.h"
#include "load/rank_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Frees the file descriptor until the file is needed. A pipe must stay open, because it cannot be
 * read twice. */
static void close_until_needed(struct input *input)
{
    if (input->is_regular_file)
        input_close(input);
}

/* Drops x.gz where x exists too, as after gzip -k. Reading both would double every cost. */
static void drop_gzipped_copies(struct profile *profile, path_list *files, size_t first)
{
    size_t kept = first;
    for (size_t at = first; at < files->count; at++) {
        char *path = files->items[at];
        char *plain = format_text("%.*s", (int)(strlen(path) - strlen(".gz")), path);
        if (ends_with(path, ".gz") && path_is_regular(plain)) {
            profile_warn(profile, "%s: left out, since %s is there too", path,
                         path_basename(plain));
            free(path);
        } else {
            files->items[kept++] = path;
        }
        free(plain);
    }
    files->count = kept;
}

/* An error keeps its first text, so the second message appears only if the catalog is empty. */
static bool fail_on_directory(const struct load *load, const char *directory)
{
    catalog entries = catalog_list(directory, load->options);
    if (entries.count)
        fail(load->error,
             "%s: this directory is not a profile, but holds %zu profiles; name one, such as %s",
             directory, entries.count, entries.items->path);
    catalog_free(&entries);
    return fail(load->error,
                "%s: no profile in this directory; name its file, or see proftree --help",
                directory);
}

static bool find_in_directory(struct load *load, const char *directory, path_list *files)
{
    struct error *error = load->error;
    if (access(directory, R_OK | X_OK) != 0)
        return fail(error, "%s: %s", directory, strerror(errno));
    size_t old_count = files->count;
    struct directory listing = directory_read(directory);
    for (size_t i = 0; i < loader_count && files->count == old_count; i++)
        if (loaders[i]->find)
            loaders[i]->find(&listing, files);
    if (files->count > old_count)
        lost_ranks_add_siblings(load, &listing, files, old_count);
    directory_free(&listing);
    drop_gzipped_copies(load->profile, files, old_count);
    return files->count > old_count || fail_on_directory(load, directory);
}

static bool is_directory_argument(const char *path)
{
    return strcmp(path, "-") != 0 && path_is_directory(path);
}

/* Warns if a file is given twice, as in `proftree run run/rank0.perf`. Most formats then add its
 * costs twice, as gprof does. */
static void warn_of_duplicates(struct profile *profile, const path_list *files)
{
    struct file_id {
        uint64_t device, inode;
        const char *path;
    };
    ARRAY(struct file_id) seen = {0};
    struct index index = {0};
    array_each (path, files) {
        struct stat status;
        if (stat(*path, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        struct file_id id = {status.st_dev, status.st_ino, *path};
        size_t old_count = seen.count;
        uint32_t first = index_intern(&index, &seen, &id, path);
        if (first < old_count) {
            profile_warn(profile, "one file is given twice: %s and %s", seen.items[first].path,
                         *path);
            break;
        }
    }
    index_free(&index);
    array_free(&seen);
}

static bool list_files(struct load *load, const char *const *paths, size_t count, path_list *files)
{
    for (size_t i = 0; i < count; i++) {
        if (!is_directory_argument(paths[i]))
            array_push(files, format_text("%s", paths[i]));
        else if (!find_in_directory(load, paths[i], files))
            return false;
    }
    path_list_sort(files);
    warn_of_duplicates(load->profile, files);
    return true;
}

static void probe_file(void *result, struct input *input, const void *load)
{
    struct head head = peek_head(load, input);
    *(size_t *)result = find_loader_index(&head);
    /* Only the first file is compared with the foreign formats, since doing so for thousands of
     * ranks would be slow. */
    const char *foreign =
        input == ((const struct load *)load)->inputs ? explain_foreign_profile(&head) : NULL;
    if (foreign)
        fail(input->error, "%s: %s", input->name, foreign);
    close_until_needed(input);
}

/* Returns the first loader in the table that recognises any input, or NULL on failure. For each
 * input, `loader_indexes` gets the index of the first loader that recognises it, or
 * loader_count. */
static const struct loader *choose_loader(struct load *load, size_t *loader_indexes)
{
    size_t chosen = loader_count;
    struct file_queue *queue =
        file_queue_open(load, &(struct preparation){sizeof *loader_indexes, probe_file,
                                                    .context = load, .phase = "opening"});
    for (; file_queue_next(queue); loader_indexes++) {
        *loader_indexes = *(const size_t *)file_queue_result(queue);
        chosen = *loader_indexes < chosen ? *loader_indexes : chosen;
    }
    if (!file_queue_close(queue))
        return NULL;
    if (chosen < loader_count)
        return loaders[chosen];
    struct head head = peek_head(load, load->inputs);
    fail(load->error, "%s: %s", load->inputs->name, explain_unknown_format(&head));
    return NULL;
}

/* Checks that each input has the loader's format, or is a companion of it. A file of no known
 * format is left out as a lost rank if it came from the run's directory or is named like the
 * others. Any other mismatch is an error. */
static bool check_inputs(struct load *load, const struct loader *loader,
                         const size_t *loader_indexes, bool is_whole_directory)
{
    size_t good_input = 0;
    while (loader_indexes[good_input] == loader_count ||
           loaders[loader_indexes[good_input]] != loader)
        good_input++;
    bool *is_lost = allocate(load->input_count, sizeof *is_lost);
    for (size_t i = 0; i < load->input_count && !failed(load->error); i++) {
        if (loader_indexes[i] < loader_count && loaders[loader_indexes[i]] == loader)
            continue;
        struct input *input = &load->inputs[i];
        struct head head = peek_head(load, input);
        if (!loader->probe(&head) && !(loader->is_companion && loader->is_companion(&head))) {
            is_lost[i] = loader_indexes[i] == loader_count &&
                         (is_whole_directory ||
                          paths_match_except_numbers(load->inputs[good_input].path, input->path));
            if (!is_lost[i])
                fail(load->error, "%s: %s, unlike the other files of this %s profile", input->name,
                     head.bytes.size ? "another format" : "empty", loader->name);
        }
        close_until_needed(input);
    }
    if (!failed(load->error))
        lost_ranks_leave_out(load, is_lost, is_whole_directory);
    free(is_lost);
    return !failed(load->error);
}

/* Suggests other tools for recording instructions and timestamps, where the loader named none. */
static void suggest_other_tools(struct remedies *remedies)
{
    if (!remedies->instructions)
        remedies->instructions = "perf record";
    if (!remedies->times)
        remedies->times = "perf record, hpcrun -t, or a tool that writes trace events";
}

static bool load_inputs(struct load *load, bool is_whole_directory)
{
    size_t *loader_indexes = allocate(load->input_count, sizeof *loader_indexes);
    const struct loader *loader = choose_loader(load, loader_indexes);
    bool are_valid = loader && check_inputs(load, loader, loader_indexes, is_whole_directory);
    free(loader_indexes);
    if (!are_valid)
        return false;

    struct profile *profile = load->profile;
    char *directory = path_directory(load->inputs->path);
    profile->format = loader->name;
    profile->title = profile_sprintf(profile, "%s", path_basename(load->inputs->name));
    profile->directory = profile_sprintf(profile, "%s", directory);
    free(directory);
    for (size_t i = 0; i < load->input_count; i++)
        array_push(&profile->files, profile_sprintf(profile, "%s", load->inputs[i].path));
    if (load->options->symbols && !loader->takes_symbols)
        profile_warn(profile, "--symbols is not used for %s profiles", loader->name);

    if (!loader->load(load) || failed(load->error))
        return fail(load->error, "%s: cannot be read", load->inputs->name);
    suggest_other_tools(&profile->remedies);
    rank_files_warn_of_runs(load);
    if (is_whole_directory && load->input_count > 1)
        lost_ranks_warn_of_gaps(profile);
    profile_check_sparsity(profile);
    if (!profile_is_ok(profile))
        return fail(load->error, "%s: %s", load->inputs->name, profile->error.text);
    profile_finish(profile);
    return true;
}

struct profile *load_profile(const char *const *paths, size_t count,
                             const struct load_options *options, struct error *error)
{
    path_list files = {0};
    struct load load = {.profile = profile_new(), .options = options, .error = error};
    if (options->previous_load)
        profile_borrow_names(load.profile, options->previous_load);
    load.cache = options->cache ? options->cache : symbol_cache_new();
    profile_set_progress(load.profile, options->progress, "building");
    bool loaded = meter_report(&load.profile->meter) && list_files(&load, paths, count, &files);
    if (loaded) {
        load.inputs = allocate(files.count, sizeof *load.inputs);
        array_each (file, &files)
            load.inputs[load.input_count++] = input_for_path(*file, error, options->progress);
        loaded = load_inputs(&load, count == 1 && is_directory_argument(paths[0]));
    }
    for (size_t i = 0; i < load.input_count; i++)
        input_close(&load.inputs[i]);
    for (size_t i = 0; loaded && i < count; i++)
        if (is_directory_argument(paths[i]))
            loaded = warn_of_other_profiles(&load, paths[i], &files);
    free(load.inputs);
    rank_files_free(load.ranks);
    if (options->cache)
        symbol_cache_trim(load.cache);
    else
        symbol_cache_free(load.cache);
    string_list_free(&files);
    if (loaded)
        return load.profile;
    /* If the user stopped the load, report that and not an error that the half-built profile
     * caused. */
    if (load.profile->error.stopped_by_user)
        *error = load.profile->error;
    profile_free(load.profile);
    return NULL;
}
