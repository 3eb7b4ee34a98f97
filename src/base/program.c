#include "base/program.h"

#include "base/scan.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns the environment for the program. The program's messages must be in English, and it must
 * not contact a debuginfod server. */
static text_list make_environment(void)
{
    text_list variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!starts_with(*variable, "LC_ALL=") && !starts_with(*variable, "DEBUGINFOD_URLS="))
            array_push(&variables, *variable);
    array_push(&variables, "LC_ALL=C");
    array_push(&variables, NULL);
    return variables;
}

/* Returns 0, or an errno value. */
static int spawn(const char *const *arguments, int output_fd, pid_t *child)
{
    text_list variables = make_environment();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_fd, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int error_number = posix_spawnp(child, *arguments, &actions, NULL, (char *const *)arguments,
                                    (char *const *)variables.items);
    posix_spawn_file_actions_destroy(&actions);
    array_free(&variables);
    return error_number;
}

/* Returns false if the user stops the work. */
static bool read_to_end(int fd, program_output *text, struct progress_meter *meter)
{
    enum { BLOCK_BYTES = 1 << 16, POLL_MILLISECONDS = 50 };
    while (meter_report(meter)) {
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        array_reserve(text, text->count + BLOCK_BYTES);
        ssize_t size = read(fd, text->items + text->count, BLOCK_BYTES);
        if (size <= 0)
            return true;
        text->count += (size_t)size;
    }
    return false;
}

struct program_result program_run(const char *const *arguments, program_output *text,
                                  struct progress_meter *meter)
{
    struct program_result result = {0};
    int pipe_fds[2];
    if (pipe2(pipe_fds, O_CLOEXEC) != 0)
        return (struct program_result){.start_errno = errno};
    pid_t child;
    result.start_errno = spawn(arguments, pipe_fds[1], &child);
    close(pipe_fds[1]);
    bool was_stopped = !result.start_errno && !read_to_end(*pipe_fds, text, meter);
    close(*pipe_fds);
    if (was_stopped)
        kill(child, SIGKILL);
    while (!result.start_errno && waitpid(child, &result.status, 0) < 0 && errno == EINTR)
        continue;
    return result;
}
