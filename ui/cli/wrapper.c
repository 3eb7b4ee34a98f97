#include "ui/cli/wrapper.h"

#include "base/array.h"
#include "record/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t single_signal_set(int signal)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    return set;
}

/* Closes this process's copies of the inherited descriptors, so that a reader of the program's
 * output gets EOF when the program closes it. Only standard error is kept. */
static void drop_inherited_descriptors(void)
{
    int dev_null = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(dev_null, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    close(dev_null);
    id_list descriptors = {0};
    proc_list(&descriptors, "/proc/self/fd");
    /* proftree's own descriptors have FD_CLOEXEC, so one without that flag was inherited. */
    array_each (descriptor, &descriptors)
        if (*descriptor > STDERR_FILENO && fcntl((int)*descriptor, F_GETFD) == 0)
            close((int)*descriptor);
    array_free(&descriptors);
}

/* Lets a blocked signal take its usual effect on this process. */
static void raise_unblocked(int signal)
{
    sigset_t set = single_signal_set(signal);
    raise(signal);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    sigprocmask(SIG_BLOCK, &set, NULL);
}

/* Forwards a signal to the program, unless the program has got it already. A terminal, a shell or a
 * batch system signals all of a job's processes. So if the recorder got the signal too, the program
 * is assumed to have got it, unless it has left the process group. A stop signal also stops the
 * wrapper, so that the shell sees the job stop. */
static void forward_signal(const siginfo_t *info, int socket, pid_t program)
{
    int signal = info->si_signo;
    bool was_broadcast;
    /* If the recorder does not answer, only a signal from the kernel, such as the terminal's
     * Ctrl-C, counts as broadcast. */
    if (send(socket, &signal, sizeof signal, MSG_NOSIGNAL) < 0 ||
        recv(socket, &was_broadcast, sizeof was_broadcast, 0) <= 0)
        was_broadcast = info->si_code == SI_KERNEL;
    if (!was_broadcast || getpgid(program) != getpgrp())
        kill(program, signal);
    if (signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU)
        raise_unblocked(signal);
}

/* Runs in the recorder, and tells the wrapper whether a signal has arrived here too. */
static void *answer_wrapper(void *state)
{
    /* A batch system signals the processes one at a time, so wait briefly for the signal. */
    static const struct timespec timeout = {.tv_nsec = 30000000};
    struct wrapper *wrapper = state;
    for (int signal; recv(wrapper->socket, &signal, sizeof signal, 0) > 0;) {
        sigset_t set = single_signal_set(signal);
        bool got_signal = sigtimedwait(&set, NULL, &timeout) == signal;
        if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT)
            __atomic_store_n(&wrapper->got_end_signal, true, __ATOMIC_RELAXED);
        send(wrapper->socket, &got_signal, sizeof got_signal, MSG_NOSIGNAL);
    }
    return NULL;
}

static _Noreturn void exit_like_program(int status)
{
    if (WIFSIGNALED(status)) {
        prctl(PR_SET_DUMPABLE, 0); /* a core file of this process would replace the program's */
        signal(WTERMSIG(status), SIG_DFL);
        raise_unblocked(WTERMSIG(status));
    }
    _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

/* Forwards signals until the program ends, and then exits as the program did. */
static _Noreturn void run_wrapper(int socket, pid_t recorder)
{
    pid_t program;
    if (recv(socket, &program, sizeof program, 0) <= 0) {
        waitpid(recorder, NULL, 0);
        _exit(EXIT_NOT_RECORDED);
    }
    drop_inherited_descriptors();
    sigset_t all;
    sigfillset(&all);
    for (;;) {
        siginfo_t info;
        if (sigwaitinfo(&all, &info) > 0 && info.si_signo != SIGCHLD && info.si_pid != getpid())
            forward_signal(&info, socket, program);
        int status;
        for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (child == program)
                exit_like_program(status);
            if (child == recorder && WIFSIGNALED(status) && WTERMSIG(status) != SIGINT)
                fprintf(stderr, "proftree: the recorder has died (%s); the program is unharmed\n",
                        strsignal(WTERMSIG(status)));
        }
    }
}

bool wrapper_fork(struct wrapper *wrapper, struct error *error)
{
    /* If the user has closed a standard stream, fill its descriptor with /dev/null, so that no file
     * that proftree opens gets that number. */
    int spare;
    do
        spare = open("/dev/null", O_RDWR | O_CLOEXEC);
    while (spare >= 0 && spare <= STDERR_FILENO);
    close(spare);

    *wrapper = (struct wrapper){0};
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &wrapper->original_mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &wrapper->original_sigchld);
    int sockets[2];
    pid_t recorder = -1;
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0 ||
        (recorder = fork()) < 0)
        return fail(error, "cannot start the recorder: %s", strerror(errno));
    close(sockets[recorder ? 1 : 0]);
    if (recorder)
        run_wrapper(sockets[0], recorder);
    wrapper->socket = sockets[1];
    return true;
}

static _Noreturn void exec_program(const struct wrapper *wrapper, char *const *command,
                                   int errno_pipe)
{
    pid_t self = getpid();
    send(wrapper->socket, &self, sizeof self, MSG_NOSIGNAL);
    sigaction(SIGCHLD, &wrapper->original_sigchld, NULL);
    sigprocmask(SIG_SETMASK, &wrapper->original_mask, NULL);
    execvp(*command, command);
    int exec_errno = errno;
    _exit(write(errno_pipe, &exec_errno, sizeof exec_errno) > 0 && exec_errno == ENOENT
              ? EXIT_NOT_FOUND
              : EXIT_NOT_EXECUTABLE);
}

pid_t wrapper_start_program(struct wrapper *wrapper, char *const *command, struct error *error)
{
    int errno_pipe[2]; /* carries the errno of a failed exec; a successful exec closes it */
    pid_t program = pipe2(errno_pipe, O_CLOEXEC) == 0 ? fork() : -1;
    if (program < 0)
        return fail(error, "cannot start %s: %s", *command, strerror(errno));
    if (!program)
        exec_program(wrapper, command, errno_pipe[1]);
    close(errno_pipe[1]);
    int exec_errno;
    if (read(errno_pipe[0], &exec_errno, sizeof exec_errno) == sizeof exec_errno)
        fail(error, "%s: %s", *command, strerror(exec_errno));
    close(errno_pipe[0]);
    drop_inherited_descriptors();
    wrapper->has_reply_thread =
        pthread_create(&wrapper->reply_thread, NULL, answer_wrapper, wrapper) == 0;
    if (!wrapper->has_reply_thread)
        shutdown(wrapper->socket, SHUT_RDWR);
    return failed(error) ? 0 : program;
}

void wrapper_release(struct wrapper *wrapper)
{
    shutdown(wrapper->socket, SHUT_RDWR);
    if (wrapper->has_reply_thread)
        pthread_join(wrapper->reply_thread, NULL);
    close(wrapper->socket);
    sigset_t all;
    sigfillset(&all);
    /* Discard the pending signals, which were meant for the program. */
    while (sigtimedwait(&all, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &wrapper->original_mask, NULL);
}
