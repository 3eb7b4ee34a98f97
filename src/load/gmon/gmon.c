/* Reads gmon.out, which programs built with -pg write, and pairs it with its program. */
#include "load/gmon/gmon.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "load/file_queue.h"
#include "load/gmon/bins.h"
#include "load/gmon/build.h"
#include "load/gmon/describe.h"
#include "load/gmon/intake.h"
#include "load/gmon/places.h"
#include "load/gmon/program.h"
#include "load/gmon/records.h"
#include "load/gmon/run.h"
#include "load/gmon/search.h"
#include "load/rank_files.h"
#include "model/cost_writer.h"
#include "model/graph/solve.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "symbols/elf_symbols.h"
#include "symbols/executable.h"
#include "symbols/listing.h"

#include <stdlib.h>
#include <string.h>

static bool is_executable(const struct head *head)
{
    return starts_as_elf(head->bytes);
}

/* Whether the file is not text: it has a NUL among its first bytes. */
static bool is_binary(const struct head *head)
{
    enum { HEADER_BYTES = 32 };
    size_t text_bytes = strlen((const char *)head->bytes.at);
    return text_bytes < HEADER_BYTES && text_bytes < head->bytes.size;
}

static bool probe_tagged(const struct head *head)
{
    return records_are_tagged(head->bytes);
}

/* A 4.4BSD file is known by its version number. An old BSD file has no signature, so it is accepted
 * only with another hint: an executable among the inputs, the option --symbols, or a file name like
 * gmon.out. */
static bool probe_bsd(const struct head *head)
{
    return is_executable(head) || records_are_bsd44(head->bytes) ||
           (is_binary(head) && (head->options->symbols || is_named_like_gmon(head->path)));
}

/* Any other input may be an old BSD file, which has no signature. If it is not, the loader explains
 * what is wrong. */
static bool accept_any_file(const struct head *head)
{
    (void)head;
    return true;
}

static void close_run(struct gmon_run *run)
{
    program_close(&run->program);
    run_free_files(run);
    cost_writer_close(&run->costs);
    array_free(&run->nodes);
    array_free(&run->sites);
}

static void detect_elf(void *is_elf, struct input *input, const void *context)
{
    (void)context;
    *(bool *)is_elf = starts_as_elf(input_peek(input));
    if (input->is_regular_file)
        input_close(input);
}

/* Returns the executable among the inputs, or NULL. The other inputs are listed in `names`. */
static struct input *classify_inputs(struct load *load, path_list *names)
{
    struct input *executable = NULL;
    struct file_queue *queue =
        file_queue_open(load, &(struct preparation){sizeof(bool), detect_elf, .phase = "opening"});
    for (struct input *input; (input = file_queue_next(queue));) {
        if (!*(const bool *)file_queue_result(queue))
            array_push(names, format_text("%s", input->name));
        else if (executable)
            fail(load->error, "%s and %s: two executables; name only the one that was profiled",
                 executable->name, input->name);
        else
            executable = input;
    }
    file_queue_close(queue);
    return executable;
}

static bool open_program(struct program *program, struct load *load, struct input *executable)
{
    const struct load_options *options = load->options;
    if (executable && why_no_elf_support && options->symbols)
        profile_warn(load->profile, "%s is not used: %s", executable->name, why_no_elf_support);
    else if (executable && !executable_open(&program->executable, executable))
        return false;
    if (!options->symbols)
        return !executable || executable_read_symbols(&program->executable, &program->symbols,
                                                      options->progress, load->error);
    program->listing = profile_sprintf(load->profile, "%s", options->symbols);
    program->symbols.has_thumb_bit = program->executable.is_arm32;
    return symbols_read_listing(&program->symbols, options->symbols, options->progress,
                                load->error);
}

/* Reads the gmon files in a directory, and lists them in `names`. If there are none, or one cannot
 * be read, it returns false and keeps no file, so that another directory can be tried. */
static bool read_directory(struct gmon_run *run, struct load *load, const char *directory,
                           path_list *names, struct error *error)
{
    struct directory listing = directory_read(directory);
    search_gmon_files(&listing, names);
    directory_free(&listing);
    struct load found = {load->profile, load->options, error,
                         allocate(names->count, sizeof *found.inputs), .input_count = 0};
    array_each (name, names)
        found.inputs[found.input_count++] = input_for_path(*name, error, load->options->progress);
    if (!run_read_files(run, &found, NULL)) {
        run_free_files(run);
        string_list_free(names);
    }
    free(found.inputs);
    return names->count > 0;
}

/* A program writes gmon.out into its working directory. Try the current one, and then the
 * executable's. */
static bool find_and_read_files(struct gmon_run *run, struct load *load,
                                const struct input *executable, path_list *names)
{
    struct error cwd_error = {0};
    if (read_directory(run, load, ".", names, &cwd_error))
        return true;
    struct error exe_dir_error = {0};
    char *exe_dir = path_directory(executable->path);
    bool was_read = read_directory(run, load, exe_dir, names, &exe_dir_error);
    free(exe_dir);
    if (was_read && failed(&cwd_error))
        profile_warn(load->profile, "%s is read, since %s", names->items[0], cwd_error.text);
    if (!was_read && (failed(&cwd_error) || failed(&exe_dir_error)))
        fail(load->error, "%s", failed(&exe_dir_error) ? exe_dir_error.text : cwd_error.text);
    return was_read ||
           fail(load->error,
                "%s: an executable, with no gmon.out beside it or in this directory; build "
                "it with -pg and run it, or name its gmon file too",
                executable->name);
}

static bool read_run(struct gmon_run *run, struct load *load, path_list *names)
{
    struct input *executable = classify_inputs(load, names);
    if (failed(load->error) || !open_program(&run->program, load, executable))
        return false;
    if (executable)
        input_close(executable);
    if (executable && !names->count)
        return find_and_read_files(run, load, executable, names);
    return run_read_files(run, load, executable);
}

/* Adds a thread for each gmon file in `names`. Those are the inputs other than the executable or,
 * if only the executable was given, the files that were found for it. */
static void add_threads(const struct load *load, const path_list *names)
{
    struct profile *profile = load->profile;
    size_t input = 0;
    const char *first = names->items[0];
    size_t prefix_size = shared_directory_length((const char *const *)names->items, names->count);
    array_each (name, names) {
        struct thread thread = thread_unknown();
        thread.file = *name + prefix_size;
        while (input + 1 < load->input_count && strcmp(load->inputs[input].name, *name) != 0)
            input++;
        thread.rank = name - names->items + rank_files_lost_before(load, input);
        profile_add_thread(profile, thread);
    }
    profile_add_fact(profile, "gmon", "data", "%s%s", first, names->count > 1 ? " and others" : "");
}

static void fill_profile(struct gmon_run *run, struct load *load)
{
    struct profile *profile = load->profile;
    const char *executable = run->program.executable.path;
    if (executable)
        profile->title = profile_sprintf(profile, "%s", path_basename(executable));
    run_build_graph(run, profile);
    if (!failed(load->error))
        graph_solve(profile, ARCS_SHARE_BY_CALLS);
    if (!profile_is_ok(profile) || failed(load->error))
        return;
    run_describe(run, profile);
    if (load->options->skips_lines)
        return;
    run_add_instructions(run, profile);
    if (executable)
        run_add_lines(run, profile);
}

static bool load_gmon(struct load *load)
{
    struct gmon_run run = {.load = load};
    path_list names = {0};
    bool was_read = read_run(&run, load, &names);
    if (was_read && names.count)
        add_threads(load, &names);
    string_list_free(&names);
    if (was_read && profile_is_ok(load->profile))
        fill_profile(&run, load);
    was_read = was_read && executable_is_unchanged(&run.program.executable, load->error);
    close_run(&run);
    return was_read;
}

const struct loader gmon_loader = {
    .name = "gmon",
    .probe = probe_tagged,
    .load = load_gmon,
    .find = search_gmon_files,
    .name_patterns = gmon_usual_names,
    .is_companion = is_binary,
    .takes_symbols = true,
};

const struct loader gmon_bsd_loader = {
    .name = "gmon",
    .probe = probe_bsd,
    .load = load_gmon,
    .is_companion = accept_any_file,
    .takes_symbols = true,
};
