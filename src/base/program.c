#include "base/program.h"

#include "base/scan.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* The program's messages must be in English, and it must not contact a debuginfod server. */
static text_list make_environment(void)
{
    text_list variables = {0};
    for (char **each = environ; *each; each++)
        if (!starts_with(*each, "LC_ALL=") && !starts_with(*each, "DEBUGINFOD_URLS="))
            array_push(&variables, *each);
    array_push(&variables, "LC_ALL=C");
    array_push(&variables, NULL);
    return variables;
}

/* Returns an errno. */
static int start(const char *const *arguments, int into, pid_t *child)
{
    text_list variables = make_environment();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, into, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, into, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int problem = posix_spawnp(child, *arguments, &actions, NULL, (char *const *)arguments,
                               (char *const *)variables.items);
    posix_spawn_file_actions_destroy(&actions);
    array_free(&variables);
    return problem;
}

static bool read_to_end(int from, program_output *text, struct progress_meter *meter)
{
    enum { BLOCK = 1 << 16, POLL_MILLISECONDS = 50 };
    while (meter_report(meter)) {
        if (poll(&(struct pollfd){from, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        array_reserve(text, text->count + BLOCK);
        ssize_t size = read(from, text->items + text->count, BLOCK);
        if (size <= 0)
            return true;
        text->count += (size_t)size;
    }
    return false;
}

struct program_end program_run(const char *const *arguments, program_output *text,
                               struct progress_meter *meter)
{
    struct program_end end = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (struct program_end){.start_errno = errno};
    pid_t child;
    end.start_errno = start(arguments, ends[1], &child);
    close(ends[1]);
    bool was_stopped = !end.start_errno && !read_to_end(*ends, text, meter);
    close(*ends);
    if (was_stopped)
        kill(child, SIGKILL);
    while (!end.start_errno && waitpid(child, &end.status, 0) < 0 && errno == EINTR)
        continue;
    return end;
}
