#include "base/watch.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* Returns a zeroed state if the file does not exist. */
static struct file_state read_file_state(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct file_state){0};
    return (struct file_state){status.st_ino, (uint64_t)status.st_size, status.st_mtim.tv_sec,
                               status.st_mtim.tv_nsec};
}

void watch_add(struct watch *watch, const char *path, enum watch_kind kind)
{
    array_push(&watch->files,
               (struct watched_file){format_text("%s", path), kind, read_file_state(path)});
}

void watch_free(struct watch *watch)
{
    array_each (file, &watch->files)
        free(file->path);
    array_free(&watch->files);
}

bool watch_check_file(const struct watch *watch, size_t position, struct error *error)
{
    const struct watched_file *file = &watch->files.items[position];
    struct file_state now = read_file_state(file->path);
    bool was_removed_or_replaced = now.inode != file->state.inode;
    if (memcmp(&now, &file->state, sizeof now) == 0 ||
        (file->kind == WATCH_MAPPED && was_removed_or_replaced))
        return true;
    return fail(error, "%s: changed while it was open; open the profile again", file->path);
}

bool watch_check(const struct watch *watch, struct error *error)
{
    for (size_t position = 0; position < watch->files.count; position++)
        if (!watch_check_file(watch, position, error))
            return false;
    return true;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool watch_check_throttled(struct watch *watch, struct error *error)
{
    enum { INTERVAL_TO_COST_RATIO = 10 };
    double start = seconds_now();
    if (start < watch->next_check)
        return true;
    if (!watch_check(watch, error))
        return false;
    watch->next_check = start + INTERVAL_TO_COST_RATIO * (seconds_now() - start);
    return true;
}
