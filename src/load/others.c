#include "load/others.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/scan.h"
#include "load/formats.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

/* x.gz counts as opened if x is. */
static bool is_opened(const char *path, const path_list *opened)
{
    size_t size = strlen(path) - (ends_with(path, ".gz") ? strlen(".gz") : 0);
    char *plain = format_text("%.*s", (int)size, path);
    bool found = path_list_has(opened, path) || path_list_has(opened, plain);
    free(plain);
    return found;
}

static bool is_profile(const struct load *load, const struct loader *loader, const char *path)
{
    if (!path_is_regular(path))
        return false;
    struct error ignored = {0};
    struct input input = input_for_path(path, &ignored, NULL);
    struct head head = peek_head(load, &input);
    bool is_recognised = head.bytes.size && loader->probe(&head);
    input_close(&input);
    return is_recognised;
}

static void list_pattern_matches(const struct loader *loader, const struct directory *directory,
                                 path_list *paths)
{
    for (const char *const *pattern = loader->name_patterns; pattern && *pattern; pattern++)
        directory_list_matching(paths, directory, *pattern);
}

static path_list list_candidates(const struct loader *loader, const struct directory *directory)
{
    path_list paths = {0};
    list_pattern_matches(loader, directory, &paths);
    for (size_t at = 0, count = paths.count; at < count; at++)
        if (path_is_directory(paths.items[at])) {
            struct directory inner = directory_read(paths.items[at]);
            list_pattern_matches(loader, &inner, &paths);
            directory_free(&inner);
        }
    if (loader->find)
        loader->find(directory, &paths);
    return paths;
}

bool warn_of_other_profiles(const struct load *load, const char *directory, const path_list *opened)
{
    struct directory listing = directory_read(directory);
    for (size_t i = 0;
         i < loader_count && progress_report(load->options->progress, "looking for profiles",
                                             (double)i / (double)loader_count, load->error);
         i++) {
        path_list candidates = list_candidates(loaders[i], &listing);
        array_each (path, &candidates) {
            if (is_opened(*path, opened) || !is_profile(load, loaders[i], *path))
                continue;
            profile_warn(load->profile,
                         "the folder holds another profile, which is left out: %s (%s); name its "
                         "files to open it",
                         *path, loaders[i]->name);
            break;
        }
        string_list_free(&candidates);
    }
    directory_free(&listing);
    return !failed(load->error);
}
