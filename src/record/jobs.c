#include "record/jobs.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "record/launcher.h"
#include "record/log_format.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct user_process {
    pid_t id;
    struct task_status status;
    bool is_us_or_ancestor;
};

struct job_search {
    struct proc_reader reader;
    ARRAY(struct user_process) processes;
    struct map by_id;
    job_list jobs;
    struct map job_by_starter, counted_ranks;
    ARRAY(uint64_t) max_cpu_ticks; /* of the busiest process, by job */
    double ticks_per_second, uptime;
};

/* Whether the command is a shell, a daemon or the like, which starts jobs but is not a job
 * itself. */
static bool is_shell_or_daemon(const char *command)
{
    static const char *const commands[] = {
        "sh",   "bash",   "dash",     "zsh",     "ksh",          "csh",          "tcsh",
        "fish", "sshd",   "screen",   "SCREEN",  "sshd-session", "tmux: server", "tmux: client",
        "tmux", "su",     "sudo",     "login",   "systemd",      "(sd-pam)",     "slurm_script",
        "srun", "salloc", "proftree", "timeout", "slurmstepd",   "slurmd",       "slurmctld",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(command, commands[i]) == 0)
            return true;
    return false;
}

/* Returns NULL unless the process belongs to this user. */
static struct user_process *find_process(const struct job_search *search, pid_t id)
{
    uint32_t at = map_get(&search->by_id, (uint64_t)id);
    return at == NO_ID ? NULL : &search->processes.items[at];
}

static void list_processes(struct job_search *search)
{
    id_list ids = {0};
    proc_list(&ids, "/proc");
    array_each (id, &ids) {
        struct user_process process = {.id = (pid_t)*id};
        char path[32];
        snprintf(path, sizeof path, "/proc/%d", process.id);
        struct stat folder;
        /* Kernel threads have no executable image, and are skipped. */
        if (stat(path, &folder) != 0 || folder.st_uid != getuid() ||
            !proc_parse_status(proc_read_once(&search->reader, process.id, 0, "stat"),
                               &process.status) ||
            !process.status.image_hash)
            continue;
        map_put(&search->by_id, *id, (uint32_t)search->processes.count);
        array_push(&search->processes, process);
    }
    array_free(&ids);
    for (struct user_process *process = find_process(search, getpid());
         process && !process->is_us_or_ancestor;
         process = find_process(search, process->status.parent))
        process->is_us_or_ancestor = true;
}

/* Returns the process's topmost ancestor (or the process itself) that is not a shell or a daemon,
 * or NULL if there is none. The search stops at another user's process, and at proftree itself or
 * one of its ancestors. */
static const struct user_process *find_job_root(const struct job_search *search,
                                                const struct user_process *process)
{
    const struct user_process *root = NULL;
    for (size_t steps = 0;
         process && !process->is_us_or_ancestor && steps < search->processes.count;
         steps++, process = find_process(search, process->status.parent))
        if (!is_shell_or_daemon(process->status.command) && process->id != 1)
            root = process;
    return root;
}

static struct placement read_placement(struct job_search *search, pid_t process)
{
    const char *text = proc_read_once(&search->reader, process, 0, "environ");
    return text ? launcher_placement(
                      (struct bytes){(const unsigned char *)text, search->reader.text.count})
                : (struct placement){0};
}

/* Returns the pid that identifies the root's job. For a rank, that is its nearest ancestor without
 * a rank, so the ranks that one daemon has started form one job, even through wrapper scripts.
 * Otherwise it is the root's own pid. */
static pid_t find_starter(struct job_search *search, const struct user_process *root)
{
    pid_t starter = root->id;
    for (const struct user_process *process = root;
         process && !process->is_us_or_ancestor && read_placement(search, process->id).has_rank;
         process = find_process(search, starter))
        starter = process->status.parent;
    return starter;
}

/* If the process is a recorder, returns its recording's folder as a new string; otherwise NULL. */
static char *folder_written_by(const struct user_process *process)
{
    if (!process || strcmp(process->status.command, "proftree") != 0)
        return NULL;
    char path[64], target[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/fd", process->id);
    id_list descriptors = {0};
    proc_list(&descriptors, path);
    char *folder = NULL;
    for (size_t at = 0; at < descriptors.count && !folder; at++) {
        snprintf(path, sizeof path, "/proc/%d/fd/%u", process->id, descriptors.items[at]);
        ssize_t size = readlink(path, target, sizeof target - 1);
        target[size > 0 ? size : 0] = '\0';
        if (ends_with(target, LOG_SUFFIX) && path_is_regular(target))
            folder = path_directory(target);
    }
    array_free(&descriptors);
    return folder;
}

static void add_to_job(struct job_search *search, const struct user_process *process)
{
    const struct user_process *root = find_job_root(search, process);
    if (!root)
        return;
    uint64_t starter = (uint64_t)find_starter(search, root);
    uint32_t number = map_get(&search->job_by_starter, starter);
    if (number == NO_ID) {
        number = (uint32_t)search->jobs.count;
        map_put(&search->job_by_starter, starter, number);
        array_push(&search->jobs, (struct running_job){0});
        array_push(&search->max_cpu_ticks, 0);
    }
    struct running_job *job = &search->jobs.items[number];
    const struct task_status *status = &process->status;
    job->process_count++;
    job->cpu_time += (double)status->cpu_ticks / search->ticks_per_second;
    if (process == root) {
        array_push(&job->roots, (uint32_t)root->id);
        job->age = search->uptime - (double)status->start_ticks / search->ticks_per_second;
    }
    if (status->cpu_ticks >= search->max_cpu_ticks.items[number]) {
        search->max_cpu_ticks.items[number] = status->cpu_ticks;
        memcpy(job->command, status->command, sizeof job->command);
    }
    struct placement placement = read_placement(search, process->id);
    uint64_t rank_key = map_key(number, (uint32_t)placement.rank);
    if (placement.has_rank && map_get(&search->counted_ranks, rank_key) == NO_ID) {
        map_put(&search->counted_ranks, rank_key, 0);
        job->rank_count++;
    }
    if (!job->folder)
        job->folder = folder_written_by(find_process(search, status->parent));
}

static bool is_busy(const struct running_job *job)
{
    const double min_cpu_seconds = 0.1, min_share_of_age = 0.02;
    return job->rank_count ||
           (job->cpu_time >= min_cpu_seconds && job->cpu_time >= min_share_of_age * job->age);
}

static int busiest_first(const void *left, const void *right)
{
    const struct running_job *a = left;
    const struct running_job *b = right;
    return is_busy(a) != is_busy(b) ? is_busy(b) - is_busy(a) : COMPARE(b->cpu_time, a->cpu_time);
}

static void job_free(struct running_job *job)
{
    array_free(&job->roots);
    free(job->folder);
}

job_list jobs_find(void)
{
    struct job_search search = {.ticks_per_second = (double)sysconf(_SC_CLK_TCK)};
    const char *uptime = proc_read_path(&search.reader, "/proc/uptime");
    if (uptime)
        scan_real(&uptime, &search.uptime);
    list_processes(&search);
    array_each (process, &search.processes)
        add_to_job(&search, process);
    job_list jobs = search.jobs;
    array_sort(&jobs, busiest_first);
    while (jobs.count && is_busy(jobs.items) && !is_busy(&array_last(&jobs)))
        job_free(&array_pop(&jobs));
    array_free(&search.reader.text);
    array_free(&search.processes);
    array_free(&search.max_cpu_ticks);
    map_free(&search.by_id);
    map_free(&search.job_by_starter);
    map_free(&search.counted_ranks);
    return jobs;
}

void jobs_free(job_list *jobs)
{
    array_each (job, jobs)
        job_free(job);
    array_free(jobs);
}
