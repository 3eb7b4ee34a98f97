#include "ui/replacement.h"

#include "base/memory.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns the permissions of the existing file, or else those that a new file gets. */
static mode_t permissions_for(const char *path)
{
    struct stat existing;
    if (stat(path, &existing) == 0)
        return existing.st_mode & ACCESSPERMS;
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

bool replacement_start(struct replacement *file, const char *path)
{
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return false;
    /* If the path is a symbolic link, keep the link and replace its target. */
    char *target = realpath(path, NULL);
    *file = (struct replacement){.path = target ? target : format_text("%s", path)};
    char *directory = path_directory(file->path);
    file->temporary_path = path_join(directory, ".proftree-XXXXXX");
    free(directory);
    int descriptor = mkostemp(file->temporary_path, O_CLOEXEC);
    if (descriptor < 0) {
        free(file->path);
        free(file->temporary_path);
        return false;
    }
    fchmod(descriptor, permissions_for(file->path));
    file->out = fdopen(descriptor, "w");
    if (!file->out)
        out_of_memory();
    /* A write beyond `ulimit -f` should return an error, and not kill the program. */
    file->old_sigxfsz_handler = signal(SIGXFSZ, SIG_IGN);
    return true;
}

bool replacement_finish(struct replacement *file, bool is_complete)
{
    is_complete = is_complete && !ferror(file->out);
    is_complete &= fclose(file->out) == 0;
    is_complete = is_complete && rename(file->temporary_path, file->path) == 0;
    int saved_errno = errno;
    if (!is_complete)
        remove(file->temporary_path);
    signal(SIGXFSZ, file->old_sigxfsz_handler);
    free(file->path);
    free(file->temporary_path);
    errno = saved_errno;
    return is_complete;
}
