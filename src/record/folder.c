#include "record/folder.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "record/log_format.h"
#include "record/proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A job whose number of ranks is unknown is assumed to have several. */
static bool job_has_many_ranks(const struct recording_folder *folder)
{
    return folder->placement.has_rank && folder->placement.rank_count != 1;
}

static void read_rank_and_job_name(struct recording_folder *folder)
{
    struct proc_reader reader = {0};
    const char *text = proc_read_path(&reader, "/proc/self/environ");
    struct bytes environment = {(const unsigned char *)(text ? text : ""),
                                text ? reader.text.count : 0};
    folder->placement = launcher_placement(environment);
    char date[32];
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime(&(time_t){time(NULL)}));
    folder->job_name =
        job_has_many_ranks(folder) ? launcher_job_name(environment) : format_text("%s", date);
    array_free(&reader.text);
}

static char *path_of_log(const struct recording_folder *folder, uint64_t rank)
{
    return job_has_many_ranks(folder)
               ? format_text("%s/%s-rank%" PRIu64 LOG_SUFFIX, folder->path, folder->job_name, rank)
               : format_text("%s/%s" LOG_SUFFIX, folder->path, folder->job_name);
}

/* Whether the folder holds a log of another job. Only the first log is examined, since otherwise
 * each of thousands of ranks would list thousands of files. */
static bool holds_other_job(const struct recording_folder *folder)
{
    DIR *entries = opendir(folder->path);
    const struct dirent *entry = NULL;
    while (entries && (entry = readdir(entries)) && !ends_with(entry->d_name, LOG_SUFFIX))
        continue;
    const char *name = entry ? entry->d_name : NULL;
    bool is_other_job =
        name && !(scan_literal(&name, folder->job_name) && starts_with(name, "-rank"));
    if (entries)
        closedir(entries);
    return is_other_job;
}

/* Creates the log in the folder `path`, and takes over that string. Returns 0 or an errno, which is
 * EEXIST if another recording is there. */
static int create_log(struct recording_folder *folder, char *path)
{
    free(folder->path);
    free(folder->log_path);
    folder->path = path;
    folder->log_path = path_of_log(folder, folder->placement.rank);
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return errno;
    if (holds_other_job(folder))
        return EEXIST;
    folder->log_fd = open(folder->log_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return folder->log_fd < 0 ? errno : 0;
}

bool folder_open(struct recording_folder *folder, const char *requested, const char *program,
                 struct error *error)
{
    *folder = (struct recording_folder){.log_fd = -1};
    read_rank_and_job_name(folder);
    int cause =
        create_log(folder, requested ? format_text("%s", requested)
                                     : format_text("proftree-%.100s-%s", path_basename(program),
                                                   folder->job_name));
    for (unsigned number = 2; cause == EEXIST && !requested; number++)
        cause = create_log(folder, format_text("proftree-%.100s-%s-%u", path_basename(program),
                                               folder->job_name, number));
    if (cause == EEXIST)
        return fail(error, "%s already holds a recording; remove it, or name another folder",
                    requested);
    return !cause || fail(error, "cannot write the recording to %s: %s%s", folder->path,
                          strerror(cause), requested ? "" : "; name a folder with --output=DIR");
}

void folder_close(struct recording_folder *folder)
{
    if (folder->log_fd >= 0)
        close(folder->log_fd);
    free(folder->path);
    free(folder->job_name);
    free(folder->log_path);
}

void folder_discard(const struct recording_folder *folder)
{
    if (folder->log_fd >= 0 && unlink(folder->log_path) == 0 && !job_has_many_ranks(folder))
        rmdir(folder->path);
}

bool folder_is_first_rank(const struct recording_folder *folder)
{
    return !folder->placement.rank;
}

static bool log_has_ended(const struct recording_folder *folder, uint64_t rank)
{
    char tail[sizeof LOG_ENDING - 1];
    char *path = path_of_log(folder, rank);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (file < 0)
        return false;
    bool has_ended = lseek(file, -(off_t)sizeof tail, SEEK_END) >= 0 &&
                     read(file, tail, sizeof tail) == sizeof tail &&
                     memcmp(tail, LOG_ENDING, sizeof tail) == 0;
    close(file);
    return has_ended;
}

void folder_await_ranks(const struct recording_folder *folder)
{
    enum { PAUSE_NANOSECONDS = 20000000, MAX_PAUSES = 250 };
    uint64_t rank = 1;
    for (int pauses = 0; rank < folder->placement.rank_count && pauses < MAX_PAUSES;) {
        if (log_has_ended(folder, rank)) {
            rank++;
        } else {
            nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
            pauses++;
        }
    }
}
