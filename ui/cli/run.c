#include "ui/cli/run.h"

#include "base/error.h"
#include "base/memory.h"
#include "model/time/times.h"
#include "record/folder.h"
#include "record/recorder.h"
#include "ui/cli/wrapper.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Also returns true if the program cannot be waited for. The program is left as a zombie, for the
 * wrapper to reap. The raw system call is needed, because
 * libc's waitid does not return the resource usage. */
static bool has_ended(pid_t program, siginfo_t *exit_info, struct rusage *usage)
{
    exit_info->si_pid = 0;
    return syscall(SYS_waitid, P_PID, program, exit_info, WEXITED | WNOHANG | WNOWAIT, usage) !=
               0 ||
           exit_info->si_pid;
}

/* Shells and launchers report a signal as a status above 128, and timeout(1) reports 124. */
static bool was_killed(const siginfo_t *exit_info)
{
    return exit_info->si_code != CLD_EXITED || exit_info->si_status > 128 ||
           exit_info->si_status == 124;
}

/* Records until the program ends. Returns the errno of a failed write, or 0. */
static int record_until_end(struct recorder *recorder, const struct wrapper *wrapper, pid_t program)
{
    sigset_t sigchld_set;
    sigemptyset(&sigchld_set);
    sigaddset(&sigchld_set, SIGCHLD);
    recorder_add(recorder, program, true);
    siginfo_t exit_info = {0};
    struct rusage usage = {0};
    while (!has_ended(program, &exit_info, &usage)) {
        int64_t pause_ns = recorder_step(recorder);
        /* Sleep until the next step, or for a second if no thread is left. SIGCHLD ends the sleep.
         */
        sigtimedwait(&sigchld_set, NULL,
                     &(struct timespec){pause_ns ? pause_ns / NANOSECONDS_PER_SECOND : 1,
                                        pause_ns % NANOSECONDS_PER_SECOND});
    }
    bool got_end_signal = __atomic_load_n(&wrapper->got_end_signal, __ATOMIC_RELAXED);
    return recorder_close(recorder, got_end_signal || was_killed(&exit_info), &usage);
}

/* Returns false if the program could not be started. */
static bool record(struct wrapper *wrapper, struct recording_folder *folder,
                   const struct options *options, struct error *error)
{
    struct recorder *recorder =
        recorder_open((struct recorder_settings){.rate = options->rate}, error);
    if (!recorder)
        return false;
    pid_t program = folder_open(folder, options->output, *options->command, error) &&
                            recorder_start(recorder, folder->log_fd, folder->job_name, error)
                        ? wrapper_start_program(wrapper, options->command, error)
                        : 0;
    if (!program) {
        recorder_close(recorder, false, NULL);
        folder_discard(folder);
        return false;
    }
    int write_error = record_until_end(recorder, wrapper, program);
    if (write_error)
        fail(error, "%s: the recording ends early: %s", folder->log_path, strerror(write_error));
    return true;
}

char *run_record(const struct options *options, struct error *error)
{
    struct wrapper wrapper;
    if (!wrapper_fork(&wrapper, error))
        return NULL;
    struct recording_folder folder = {.log_fd = -1};
    bool has_run = record(&wrapper, &folder, options, error);
    wrapper_release(&wrapper);
    char *path = NULL;
    if (has_run && folder_is_first_rank(&folder)) {
        folder_await_ranks(&folder);
        path = format_text("%s", folder.path);
    }
    folder_close(&folder);
    return path;
}
