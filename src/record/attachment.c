#include "record/attachment.h"

#include "base/memory.h"
#include "record/folder.h"
#include "record/permission.h"
#include "record/recorder.h"

#include <errno.h>
#include <linux/memfd.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SECOND = 1000000000, TIME_BEFORE_FIRST_LOAD = SECOND / 10 * 7 };

struct attachment {
    struct recorder *recorder; /* NULL once the log has ended */
    struct recording_folder folder;
    int64_t duration; /* in nanoseconds */
    pthread_t thread;
    bool has_thread, must_stop, job_has_ended;
    int write_error; /* an errno, or 0 */
};

static void record_until(struct attachment *attachment, int64_t end)
{
    while (!__atomic_load_n(&attachment->must_stop, __ATOMIC_RELAXED)) {
        int64_t pause = recorder_step(attachment->recorder);
        int64_t left = end - recorder_elapsed(attachment->recorder);
        attachment->job_has_ended = !pause;
        if (!pause || left <= 0)
            return;
        pause = pause < left ? pause : left;
        nanosleep(&(struct timespec){pause / SECOND, pause % SECOND}, NULL);
    }
}

static void *record_to_end(void *state)
{
    struct attachment *attachment = state;
    record_until(attachment, attachment->duration);
    attachment->write_error =
        recorder_close(attachment->recorder, !attachment->job_has_ended, NULL);
    attachment->recorder = NULL;
    return NULL;
}

static bool open_in_memory(struct recording_folder *folder, struct error *error)
{
    folder->log_fd = (int)syscall(SYS_memfd_create, "recording", MFD_CLOEXEC);
    if (folder->log_fd < 0)
        return fail(error, "cannot start the recording: %s", strerror(errno));
    folder->path = format_text("/proc/self/fd/%d", folder->log_fd);
    return true;
}

/* Records the first moment, and leaves the rest to a new thread. The threads that start here block
 * all signals, because the caller's thread must handle signals to restore the terminal. */
static bool start_recording(struct attachment *attachment, const id_list *processes,
                            struct error *error)
{
    sigset_t all, old_mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old_mask);
    if (recorder_start(attachment->recorder, attachment->folder.log_fd, attachment->folder.job_name,
                       error)) {
        array_each (process, processes)
            recorder_add(attachment->recorder, (pid_t)*process, false);
        record_until(attachment, attachment->duration < TIME_BEFORE_FIRST_LOAD
                                     ? attachment->duration
                                     : TIME_BEFORE_FIRST_LOAD);
        recorder_write_now(attachment->recorder);
        int create_error = pthread_create(&attachment->thread, NULL, record_to_end, attachment);
        attachment->has_thread =
            !create_error || fail(error, "cannot start the recording: %s", strerror(create_error));
    }
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    return attachment->has_thread;
}

struct attachment *attachment_open(struct attachment_settings settings, struct error *error)
{
    array_each (process, settings.processes)
        if (!permission_check_process((pid_t)*process, error))
            return NULL;
    struct attachment *attachment = allocate(1, sizeof *attachment);
    *attachment = (struct attachment){
        recorder_open((struct recorder_settings){settings.rate, .is_shown_live = true}, error),
        .folder.log_fd = -1,
        .duration = settings.seconds > 0 ? (int64_t)(settings.seconds * SECOND) : INT64_MAX};
    if (attachment->recorder &&
        (settings.folder ? folder_open(&attachment->folder, settings.folder, "", error)
                         : open_in_memory(&attachment->folder, error)) &&
        start_recording(attachment, settings.processes, error))
        return attachment;
    attachment_free(attachment);
    return NULL;
}

const char *attachment_path(const struct attachment *attachment)
{
    return attachment->folder.path;
}

bool attachment_end(struct attachment *attachment, bool at_once, struct error *error)
{
    if (!attachment->has_thread)
        return true;
    __atomic_store_n(&attachment->must_stop, at_once, __ATOMIC_RELAXED);
    pthread_join(attachment->thread, NULL);
    attachment->has_thread = false;
    return !attachment->write_error ||
           fail(error, "%s: the recording ends early: %s", attachment->folder.path,
                strerror(attachment->write_error));
}

void attachment_free(struct attachment *attachment)
{
    if (!attachment)
        return;
    attachment_end(attachment, true, &(struct error){0});
    if (attachment->recorder)
        recorder_close(attachment->recorder, true, NULL);
    folder_close(&attachment->folder);
    free(attachment);
}
