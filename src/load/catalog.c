#include "load/catalog.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "load/formats.h"
#include "load/loader.h"
#include "symbols/executable.h"

#include <stdlib.h>

/* Every entry has to be opened, so this limit bounds the time in a large or slow directory. */
enum { MAX_ENTRIES = 2000 };

/* Lists the files of the directory's profile. Returns the index of the loader that found them, or
 * loader_count if none did. */
static size_t find_files(const char *directory, path_list *files)
{
    struct directory listing = directory_read(directory);
    size_t at = 0;
    for (; at < loader_count; at++) {
        if (loaders[at]->find)
            loaders[at]->find(&listing, files);
        if (files->count)
            break;
    }
    directory_free(&listing);
    return at;
}

/* Returns the index of the loader that recognises the file, or loader_count. */
static size_t find_file_loader(const char *path, const struct load_options *options)
{
    struct error ignored = {0};
    struct input input = input_for_path(path, &ignored, NULL);
    struct head head = peek_head(&(struct load){.options = options, .error = &ignored}, &input);
    /* The gmon loader accepts an executable for its symbols, but alone that is no profile. */
    size_t loader =
        head.bytes.size && !starts_as_elf(head.bytes) ? find_loader_index(&head) : loader_count;
    input_close(&input);
    return loader;
}

static void add_entry(catalog *entries, const char *path, const struct load_options *options)
{
    path_list files = {0};
    size_t loader = loader_count;
    if (path_is_directory(path)) {
        loader = find_files(path, &files);
    } else if (path_is_regular(path)) {
        loader = find_file_loader(path, options);
        array_push(&files, format_text("%s", path));
    }
    if (loader < loader_count) {
        array_push(entries, (struct catalog_entry){format_text("%s", path),
                                                   .format = loaders[loader]->name});
        array_each (file, &files)
            path_add_to_totals(&array_last(entries).totals, *file);
    }
    string_list_free(&files);
}

catalog catalog_list(const char *directory, const struct load_options *options)
{
    catalog entries = {0};
    path_list paths = {0};
    if (path_is_directory(directory) && find_files(directory, &paths) == loader_count) {
        path_list_matching(&paths, directory, "[!.]*");
        for (size_t at = 0; at < paths.count && at < MAX_ENTRIES; at++)
            add_entry(&entries, paths.items[at], options);
    }
    string_list_free(&paths);
    return entries;
}

void catalog_free(catalog *entries)
{
    array_each (entry, entries)
        free(entry->path);
    array_free(entries);
}
