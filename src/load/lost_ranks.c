#include "load/lost_ranks.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/formats.h"
#include "load/rank_files.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char digits[] = "0123456789";

bool paths_match_except_numbers(const char *a, const char *b)
{
    while (*a && (is_digit(*a) ? is_digit(*b) : *a == *b)) {
        b += is_digit(*a) ? strspn(b, digits) : 1;
        a += is_digit(*a) ? strspn(a, digits) : 1;
    }
    return (!*a || strcmp(a, ".gz") == 0) && (!*b || strcmp(b, ".gz") == 0);
}

static bool is_empty_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size;
}

static bool has_same_extension(const char *a, const char *b)
{
    const char *extension = strrchr(path_basename(a), '.');
    return extension && ends_with(b, extension);
}

static bool is_any_profile(const struct load *load, const char *path)
{
    struct error ignored = {0};
    struct input input = input_for_path(path, &ignored, NULL);
    struct head head = peek_head(load, &input);
    bool is_known = find_loader_index(&head) < loader_count;
    input_close(&input);
    return is_known;
}

void lost_ranks_add_siblings(const struct load *load, const struct directory *directory,
                             path_list *files, size_t first)
{
    path_list entries = {0};
    directory_list_matching(&entries, directory, "*");
    path_list found = {duplicate(files->items + first, files->count - first, sizeof(char *)),
                       files->count - first, 0};
    path_list_sort(&found);
    const char *example = found.items[0];
    bool has_several_files = found.count > 1;
    array_each (path, &entries) {
        if (path_list_has(&found, *path) || !path_is_regular(*path))
            continue;
        /* If the loader chose a single file, a valid sibling is another run and stays out. Ranks
         * may be named after their hosts, so an empty file with the same extension counts too. */
        if (paths_match_except_numbers(example, *path)
                ? has_several_files || !is_any_profile(load, *path)
                : has_several_files && has_same_extension(example, *path) && is_empty_file(*path))
            array_push(files, format_text("%s", *path));
    }
    array_free(&found);
    string_list_free(&entries);
}

/* Whether these ascending numbers look like the ranks 0 to N with a few missing. Evenly spaced
 * ranks, such as one on each node, were chosen on purpose. */
static bool has_missing_ranks(const id_list *numbers)
{
    if (numbers->count < 3 || numbers->items[0] || array_last(numbers) >= 2 * numbers->count)
        return false;
    bool are_evenly_spaced = true;
    for (size_t at = 1; at < numbers->count; at++) {
        if (numbers->items[at] == numbers->items[at - 1])
            return false;
        are_evenly_spaced &= numbers->items[at] - numbers->items[at - 1] == numbers->items[1];
    }
    return !are_evenly_spaced;
}

static void warn_of_gap(struct profile *profile, const id_list *numbers)
{
    uint32_t first_missing = 0;
    while (numbers->items[first_missing] == first_missing)
        first_missing++;
    size_t count = array_last(numbers) + 1 - numbers->count;
    char *others = count > 1 ? format_text(", nor for %zu more", count - 1) : NULL;
    profile_warn_incomplete(profile,
                            "the files are numbered from 0 to %" PRIu32
                            ", but there is none for rank %" PRIu32 "%s",
                            array_last(numbers), first_missing, others ? others : "");
    free(others);
}

/* Returns the numbers in the inputs' names if they have gaps, and otherwise an empty list. */
static id_list list_ranks_with_gaps(const struct load *load)
{
    text_list paths = {0};
    for (size_t at = 0; at < load->input_count; at++)
        array_push(&paths, load->inputs[at].path);
    id_list numbers = path_varying_numbers(&paths);
    array_free(&paths);
    if (!has_missing_ranks(&numbers))
        numbers.count = 0;
    return numbers;
}

/* `more` is the number of further lost files, which get no warning of their own. */
static void warn_of_lost_file(const struct load *load, struct input *input, size_t more)
{
    char *others = more ? format_text("; so are %zu more", more) : NULL;
    profile_warn_incomplete(load->profile, "%s: the file is %s, and its rank is left out%s",
                            input->name, input_peek(input).size ? "damaged" : "empty",
                            others ? others : "");
    free(others);
}

void lost_ranks_leave_out(struct load *load, const bool *is_lost, bool is_whole_directory)
{
    enum { MAX_WARNINGS = 5 };
    id_list numbers = is_whole_directory ? list_ranks_with_gaps(load) : (id_list){0};
    size_t count = load->input_count;
    size_t lost_count = 0;
    for (size_t at = 0; at < count; at++)
        lost_count += is_lost[at];
    uint32_t *lost_before = allocate(count + 1, sizeof *lost_before);
    size_t kept = 0;
    for (size_t at = 0; at < count; at++) {
        size_t lost_so_far = at - kept;
        if (!is_lost[at]) {
            lost_before[kept] = (uint32_t)((numbers.count ? numbers.items[at] : at) - kept);
            load->inputs[kept++] = load->inputs[at];
            continue;
        }
        if (lost_so_far < MAX_WARNINGS)
            warn_of_lost_file(load, &load->inputs[at],
                              lost_so_far + 1 == MAX_WARNINGS ? lost_count - MAX_WARNINGS : 0);
        input_close(&load->inputs[at]);
    }
    if (numbers.count)
        warn_of_gap(load->profile, &numbers);
    lost_before[kept] = (uint32_t)lost_count;
    load->input_count = kept;
    load->ranks = rank_files_new(lost_before, kept);
    free(lost_before);
    array_free(&numbers);
}

void lost_ranks_warn_of_gaps(struct profile *profile)
{
    id_list ranks = {0};
    array_each (thread, &profile->thread_identities)
        if (!thread->file && thread->rank >= 0 && thread->rank < UINT32_MAX)
            array_push(&ranks, (uint32_t)thread->rank);
    array_sort(&ranks, ids_ascending);
    size_t distinct = 0;
    array_each (rank, &ranks)
        if (!distinct || *rank != ranks.items[distinct - 1])
            ranks.items[distinct++] = *rank;
    ranks.count = distinct;
    if (!profile->incomplete_warning && has_missing_ranks(&ranks))
        warn_of_gap(profile, &ranks);
    array_free(&ranks);
}

static time_t modification_time(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

void prefer_rank_files(path_list *files, const path_list *others)
{
    /* Copying a folder gives all its files about the same time. */
    enum { SECONDS_TO_COPY = 2 };
    text_list ranks = {0};
    time_t newest = 0;
    for (size_t at = 0; at < others->count; at++) {
        const char *path = others->items[at];
        if (ranks.count ? paths_match_except_numbers(ranks.items[0], path)
                        : at + 1 < others->count &&
                              paths_match_except_numbers(path, others->items[at + 1])) {
            array_push(&ranks, path);
            newest = modification_time(path) > newest ? modification_time(path) : newest;
        }
    }
    if (ranks.count && modification_time(array_last(files)) <= newest + SECONDS_TO_COPY) {
        free(array_pop(files));
        array_each (path, &ranks)
            array_push(files, format_text("%s", *path));
    }
    array_free(&ranks);
}
