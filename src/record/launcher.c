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
    const char *sign; /* a variable that this launcher always sets */
    const char *rank, *rank_count, *job;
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
static const char *value_of(struct bytes environment, const char *name)
{
    const char *end = (const char *)environment.at + environment.size;
    for (const char *at = (const char *)environment.at; at < end; at += strlen(at) + 1) {
        const char *value = at;
        if (scan_literal(&value, name) && scan_literal(&value, "="))
            return value;
    }
    return NULL;
}

static bool number_of(struct bytes environment, const char *name, uint64_t *number)
{
    const char *value = value_of(environment, name);
    return value && scan_decimal(&value, number) && !*value && *number <= INT32_MAX;
}

static const struct launcher *find_launcher(struct bytes environment, struct placement *placement)
{
    for (const struct launcher *each = launchers; each <= slurm; each++) {
        struct placement found = {true, .binding_option = each->binding_option};
        if (!value_of(environment, each->sign) || !number_of(environment, each->rank, &found.rank))
            continue;
        if (!number_of(environment, each->rank_count, &found.rank_count))
            found.rank_count = 0;
        /* A step of one task is often a shell, in which another launcher then runs. */
        if (each == slurm && found.rank_count < 2)
            break;
        /* PMI and PMIx do not identify a launcher, since srun uses these protocols too. */
        if (!found.binding_option && value_of(environment, slurm->sign))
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
 * --control-port among their ancestors, so that serves instead. */
static void put_control_port(FILE *out)
{
    struct proc_reader reader = {0};
    struct task_status status = {.parent = getppid()};
    for (bool goes_on = true; goes_on;) {
        const char *words = proc_read_once(&reader, status.parent, 0, "cmdline");
        const char *port =
            words ? memmem(words, reader.text.count, "--control-port", sizeof "--control-port")
                  : NULL;
        if (port)
            fputs(port + sizeof "--control-port", out);
        goes_on =
            !port && proc_parse_status(proc_read_once(&reader, status.parent, 0, "stat"), &status);
    }
    array_free(&reader.text);
}

char *launcher_job_name(struct bytes environment)
{
    struct placement placement;
    const struct launcher *launcher = find_launcher(environment, &placement);
    uint64_t job, step;
    if (placement.binding_option == slurm->binding_option &&
        number_of(environment, slurm->job, &job) && number_of(environment, "SLURM_STEP_ID", &step))
        return format_text("%" PRIu64 ".%" PRIu64, job, step);

    struct text_stream traits;
    FILE *out = text_stream_open(&traits);
    const char *name = launcher ? value_of(environment, launcher->job) : NULL;
    fprintf(out, "%s %" PRIu64, name ? name : "", placement.rank_count);
    put_control_port(out);
    char *text = text_stream_close(&traits);
    char *word = format_text("%08" PRIx32, hash_bytes(text, strlen(text)));
    free(text);
    return word;
}
