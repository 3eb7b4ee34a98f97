#include "load/gmon/search.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/scan.h"
#include "load/gmon/records.h"
#include "load/loader.h"
#include "load/lost_ranks.h"
#include "symbols/elf_symbols.h"
#include "symbols/executable.h"
#include "symbols/symbols.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only the first pattern that matches is used, because gmon.sum repeats the files beside it. */
const char *const gmon_usual_names[] = {
    "gmon.out", "gmon.out.gz", "gmon.out.[0-9]*", "gmon.sum", "*.gmon", "*.gmon.gz", NULL,
};

bool is_named_like_gmon(const char *path)
{
    for (size_t i = 0; gmon_usual_names[i]; i++)
        if (fnmatch(gmon_usual_names[i], path_basename(path), 0) == 0)
            return true;
    return false;
}

/* A broken link is listed too, so that a warning can name the lost rank. */
static void add_file(path_list *files, const char *path)
{
    if (path_is_regular(path) || access(path, F_OK) != 0)
        array_push(files, format_text("%s", path));
}

/* Returns the length of "p." in "p.1234", or 0 if the name does not end in a number. */
static size_t size_before_pid(const char *path)
{
    const char *dot = strrchr(path, '.');
    const char *pid = dot ? dot + 1 : "";
    uint64_t number;
    return scan_decimal(&pid, &number) && !*pid ? (size_t)(dot + 1 - path) : 0;
}

/* With GMON_OUT_PREFIX=p, each process writes p.PID. This finds the first gmon file with such a
 * name, and lists all files that have its prefix. */
static void list_by_prefix(const struct directory *directory, path_list *files)
{
    path_list numbered = {0};
    directory_list_matching(&numbered, directory, "*.[0-9]*");
    const char *example = NULL;
    array_each (path, &numbered)
        if (!example && size_before_pid(*path) && file_starts_as(*path, records_are_tagged))
            example = *path;
    size_t size = example ? size_before_pid(example) : 0;
    array_each (path, &numbered)
        if (example && size_before_pid(*path) == size && strncmp(*path, example, size) == 0)
            add_file(files, *path);
    string_list_free(&numbered);
}

void search_gmon_files(const struct directory *directory, path_list *files)
{
    size_t old_count = files->count;
    for (size_t i = 0; gmon_usual_names[i] && files->count == old_count; i++) {
        path_list named = {0};
        directory_list_matching(&named, directory, gmon_usual_names[i]);
        array_each (path, &named)
            add_file(files, *path);
        string_list_free(&named);
    }
    if (files->count == old_count)
        list_by_prefix(directory, files);
    /* A lone gmon.out may have the files of an MPI run beside it, under another prefix. */
    if (files->count != old_count + 1 || !starts_with(path_basename(array_last(files)), "gmon.out"))
        return;
    path_list ranks = {0};
    list_by_prefix(directory, &ranks);
    prefer_rank_files(files, &ranks);
    string_list_free(&ranks);
}

struct search {
    struct bytes file;
    const struct input *input;
    struct program best;
    unsigned best_score;
    char *rival; /* another program that fits as well as the best */
    unsigned opened_count;
    struct error first_error; /* why the first executable that was opened did not fit */
};

/* Returns how well a program fits the records, or 0 if it does not. Small programs have similar
 * addresses, so an inexact fit counts only where an exact one may be impossible: on bare metal, or
 * with profiling start-up code that is not glibc's. */
static unsigned score_program(const struct program *program, const struct records *records,
                              struct fit fit)
{
    bool has_stray_arcs = program_count_stray_arcs(program, records) > 0;
    const struct executable *executable = &program->executable;
    bool is_static = !executable->is_dynamic && !executable->is_pie;
    bool has_etext = symbols_address_of(&program->symbols, "etext") != NO_ADDRESS;
    if (!fit.exact && (has_stray_arcs || !(is_static || has_etext)))
        return 0;
    bool has_code = executable->code.items->bytes != NULL;
    /* Each criterion outweighs all later ones. A separate debug file has symbols but no code. */
    return 1U + 4U * fit.exact + 2U * !has_stray_arcs + has_code;
}

/* Opens the file as `program` and returns its score. The caller closes the program in any case. */
static unsigned try_program(struct search *search, struct program *program, const char *path)
{
    struct error error = {0};
    struct input input = input_for_path(path, &error, NULL);
    struct records records = {0};
    struct fit fit = {0};
    bool is_open = executable_open(&program->executable, &input);
    const struct progress *progress = search->input->progress;
    bool has_symbols = is_open && executable_read_symbols(&program->executable, &program->symbols,
                                                          progress, &error);
    /* Report progress even after a failure, so that a stop by the user ends the whole load and not
     * only this attempt. */
    bool fits =
        progress_report(progress, "reading", -1, search->input->error) && has_symbols &&
        program_read_records(program, search->file, search->input->name, &records, &fit, &error);
    unsigned score = fits ? score_program(program, &records, fit) : 0;
    input_close(&input);
    records_free(&records);
    if (is_open && !search->opened_count++)
        search->first_error = error;
    return score;
}

static void consider_program(struct search *search, const char *path)
{
    struct program program = {0};
    unsigned score = try_program(search, &program, path);
    if (score > search->best_score) {
        program_close(&search->best);
        free(search->rival);
        search->best = program;
        search->best_score = score;
        search->rival = NULL;
        return;
    }
    if (score && score == search->best_score && !search->rival &&
        !executable_is_same_build(&program.executable, &search->best.executable))
        search->rival = format_text("%s", path);
    program_close(&program);
}

static void search_in(struct search *search, const char *directory)
{
    path_list files = {0};
    path_list_matching(&files, directory, "*");
    array_each (path, &files)
        if (file_starts_as(*path, starts_as_elf))
            consider_program(search, *path);
    string_list_free(&files);
}

static bool check_outcome(const struct search *search, const struct input *input)
{
    if (search->rival)
        return fail(input->error,
                    "%s: both %s and %s could have written it; name the one that did: proftree "
                    "EXECUTABLE %s",
                    input->name, search->best.executable.path, search->rival, input->path);
    if (search->best_score)
        return true;
    if (search->opened_count == 1 && failed(&search->first_error))
        return fail(input->error, "%s (no other executable was found: name the right one)",
                    search->first_error.text);
    if (why_no_elf_support)
        return fail(input->error, "%s: holds only addresses, and %s; add --symbols=LISTING",
                    input->name, why_no_elf_support);
    return fail(input->error,
                "%s: holds only addresses, and no executable beside it or in this directory fits; "
                "name the executable too, or add --symbols=LISTING",
                input->name);
}

bool search_program(struct program *program, struct bytes file, const struct input *input)
{
    /* Parse the file first, so that damage is reported as damage and not as a missing program. */
    struct records records;
    if (!records_parse(&records, file, input->name, (struct layout){8, ENDIAN_LITTLE}, false,
                       input->error))
        return false;
    records_free(&records);
    if (!progress_report(input->progress, "reading", -1, input->error))
        return false;

    struct search search = {.file = file, .input = input};
    char *file_dir = path_directory(input->path);
    search_in(&search, file_dir);
    if (!search.best_score && strcmp(file_dir, ".") != 0)
        search_in(&search, ".");
    *program = search.best;
    bool found = check_outcome(&search, input);
    free(search.rival);
    free(file_dir);
    return found;
}
