#include "load/otf2/region_procedures.h"

#include "base/index.h"
#include "base/memory.h"
#include "load/cube/regions.h"
#include "load/slices/gpu_operations.h"
#include "model/profile.h"

#include <string.h>

/* Both tables are indexed by OTF2's numbers, and use CUBE's names. */
static const char *const paradigms[] = {
    "unknown",   "user",     "compiler",  "openmp",    "mpi",          "cuda",   "measurement",
    "pthread",   "hmpp",     "ompss",     "hardware",  "gaspi",        "upc",    "shmem",
    "winthread", "qtthread", "acethread", "tbbthread", "openacc",      "opencl", "mtapi",
    "sampling",  "none",     "hip",       "kokkos",    "openmp target"};
static const char *const roles[] = {"unknown",
                                    "function",
                                    "wrapper",
                                    "loop",
                                    "code",
                                    "parallel",
                                    "sections",
                                    "section",
                                    "workshare",
                                    "single",
                                    "single sblock",
                                    "master",
                                    "critical",
                                    "critical sblock",
                                    "atomic",
                                    "barrier",
                                    "implicit barrier",
                                    "flush",
                                    "ordered",
                                    "ordered sblock",
                                    "task",
                                    "task create",
                                    "task wait",
                                    "one2all",
                                    "all2one",
                                    "all2all",
                                    "other collective",
                                    "file io",
                                    "point2point",
                                    "rma",
                                    "data transfer",
                                    "artificial",
                                    "thread create",
                                    "thread wait",
                                    "untied task",
                                    "allocate",
                                    "deallocate",
                                    "reallocate",
                                    "file io metadata"};

static const char *paradigm_name(const struct otf2_region *region)
{
    return paradigms[region->paradigm < COUNT_OF(paradigms) ? region->paradigm : 0];
}

static uint32_t cpu_procedure(const struct otf2_definitions *definitions,
                              const struct otf2_region *region, const char *name)
{
    struct profile *profile = definitions->profile;
    const char *file = otf2_string(definitions, region->file);
    const char *role = roles[region->role < COUNT_OF(roles) ? region->role : 0];
    struct procedure procedure = {
        profile_intern(profile, name), profile_intern(profile, paradigm_name(region)),
        .activity_hint = region_activity(name, paradigm_name(region), role)};
    /* A "file" without a dot or a slash is only a label, such as "MPI". */
    if (strpbrk(file, "./"))
        procedure.place = (struct place){profile_intern(profile, file),
                                         region->line <= INT32_MAX ? region->line : 0};
    if (region->paradigm == OTF2_PARADIGM_CUDA || region->paradigm == OTF2_PARADIGM_HIP)
        procedure.activity_hint = ACTIVITY_GPU;
    return profile_intern_procedure(profile, procedure);
}

uint32_t otf2_region_procedure(struct otf2_definitions *definitions, OTF2_RegionRef id,
                               bool is_on_gpu)
{
    struct otf2_region undefined = {OTF2_UNDEFINED_STRING, .file = OTF2_UNDEFINED_STRING};
    uint32_t position = map_get(&definitions->regions.positions, id);
    struct otf2_region *region =
        position == NO_ID ? &undefined : &definitions->regions.all.items[position];
    uint32_t *procedure = is_on_gpu ? &region->gpu_procedure : &region->cpu_procedure;
    if (*procedure)
        return *procedure;
    const char *name = otf2_string(definitions, region->name);
    name = *name ? name : "<unknown>";
    if (!is_on_gpu)
        *procedure = cpu_procedure(definitions, region, name);
    else if (strcmp(name, "COMPUTE IDLE") != 0)
        *procedure = gpu_operation_procedure(definitions->profile, gpu_operation_by_name(name),
                                             name, paradigm_name(region));
    return *procedure;
}
