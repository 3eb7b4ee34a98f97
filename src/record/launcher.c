#include "record/launcher.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "record/proc.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first launcher that matches is used. Slurm comes last, because ranks that mpirun starts
 * inside a Slurm job inherit Slurm's variables. */
static const struct launcher {
    const char *marker;                  /* a variable that this launcher always sets */
    const char *rank, *rank_count, *job; /* the names of the variables that hold these */
    const char *binding_option;
} launchers[] = {
    {"LOCAL_RANK", "RANK", "WORLD_SIZE", "TORCHELASTIC_RUN_ID", NULL},
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE",
     "mpirun --bind-to none"},
    {"MPI_LOCALRANKID", "PMI_RANK", "PMI_SIZE", "PMI_KVSNAME", "mpiexec -bind-to none"},
    {"PALS_RANKID", "PALS_RANKID", "PMI_SIZE", "PALS_APID", "mpiexec --cpu-bind depth --depth N"},
    {"FLUX_TASK_RANK", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_JOB_ID",
     "flux run --cores-per-task=N"},
    {"PMIX_RANK", "PMIX_RANK", "SLURM_STEP_NUM_TASKS", "PMIX_NAMESPACE", NULL},
    {"PMI_RANK", "PMI_RANK", "PMI_SIZE", "PMI_JOBID", NULL},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_JOB_ID",
     "srun --cpus-per-task=N"},
};

static const struct launcher *const slurm = &launchers[COUNT_OF(launchers) - 1];

/* Returns an environment variable's value, or NULL if it is not set. */
static const char *get_variable(struct bytes environment, const char *name)
{
    const char *end = (const char *)environment.at + environment.size;
    for (const char *at = (const char *)environment.at; at < end; at += strlen(at) + 1) {
        const char *value = at;
        if (scan_literal(&value, name) && scan_literal(&value, "="))
            return value;
    }
    return NULL;
}

static bool get_number_variable(struct bytes environment, const char *name, uint64_t *number)
{
    const char *value = get_variable(environment, name);
    return value && scan_decimal(&value, number) && !*value && *number <= INT32_MAX;
}

static const struct launcher *find_launcher(struct bytes environment, struct placement *placement)
{
    for (const struct launcher *each = launchers; each <= slurm; each++) {
        struct placement found = {true, .binding_option = each->binding_option};
        if (!get_variable(environment, each->marker) ||
            !get_number_variable(environment, each->rank, &found.rank))
            continue;
        if (!get_number_variable(environment, each->rank_count, &found.rank_count))
            found.rank_count = 0;
        /* A Slurm job step with one task is often a shell in which another launcher then runs, so
         * its task does not count as a rank. */
        if (each == slurm && found.rank_count < 2)
            break;
        /* PMI, PMIx and torchrun have no binding option of their own. Inside a Slurm job step,
         * srun is assumed to have placed the process. */
        if (!found.binding_option && get_variable(environment, slurm->marker))
            found.binding_option = slurm->binding_option;
        *placement = found;
        return each;
    }
    *placement = (struct placement){0};
    return NULL;
}

struct placement launcher_placement(struct bytes environment)
{
    struct placement placement;
    find_launcher(environment, &placement);
    return placement;
}

/* MPICH's launcher, Hydra, sets no job id. All ranks of one job have a proxy with the same
 * --control-port among their ancestors, so this writes that port to `out` instead. */
static void put_control_port(FILE *out)
{
    struct proc_reader reader = {0};
    struct task_status status = {.parent = getppid()};
    for (bool keep_looking = true; keep_looking;) {
        const char *cmdline = proc_read_once(&reader, status.parent, 0, "cmdline");
        const char *port =
            cmdline ? memmem(cmdline, reader.text.count, "--control-port", sizeof "--control-port")
                    : NULL;
        if (port)
            fputs(port + sizeof "--control-port", out);
        keep_looking =
            !port && proc_parse_status(proc_read_once(&reader, status.parent, 0, "stat"), &status);
    }
    array_free(&reader.text);
}

char *launcher_job_name(struct bytes environment)
{
    struct placement placement;
    const struct launcher *launcher = find_launcher(environment, &placement);
    uint64_t job, step;
    bool was_started_by_srun = placement.binding_option == slurm->binding_option;
    if (was_started_by_srun && get_number_variable(environment, slurm->job, &job) &&
        get_number_variable(environment, "SLURM_STEP_ID", &step))
        return format_text("%" PRIu64 ".%" PRIu64, job, step);

    struct text_stream identity;
    FILE *out = text_stream_open(&identity);
    const char *name = launcher ? get_variable(environment, launcher->job) : NULL;
    fprintf(out, "%s %" PRIu64, name ? name : "", placement.rank_count);
    put_control_port(out);
    char *text = text_stream_close(&identity);
    char *hash = format_text("%08" PRIx32, hash_bytes(text, strlen(text)));
    free(text);
    return hash;
}
