#include "load/recording/job.h"

#include "base/memory.h"
#include "base/names.h"
#include "load/perfdata/build_id.h"
#include "model/instructions.h"
#include "model/merger.h"
#include "model/profile.h"
#include "symbols/binary.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A frame that stands for a thread's state, and not for a procedure. */
struct state_frame {
    const char *name;
    enum activity hint;
    bool is_runtime; /* it belongs to no code of the user's, so it must not be a hot spot */
};

static const struct state_frame state_frames[STATE_MOVED] = {
    [STATE_READY] = {"<waiting for a core>", .hint = ACTIVITY_CORE_WAIT},
    [STATE_SYSTEM] = {"<system time>", .hint = ACTIVITY_COMPUTE},
    [STATE_SYSTEM_IO] = {"<system time in I/O>", .hint = ACTIVITY_IO},
    [STATE_SYSTEM_FAULTS] = {"<system time in page faults>", .hint = ACTIVITY_MEMORY},
    [STATE_UNSAMPLED] = {"<not sampled>", ACTIVITY_COMPUTE, .is_runtime = true},
};

uint32_t job_module(struct job *job, struct job_module module)
{
    return index_intern(&job->module_index, &job->modules, &module, code);
}

/* Returns the path of a module's binary if that is the build that was recorded, and otherwise the
 * reason why there is none. Only disassembly needs the binary, since the log has the names. */
static struct code_file find_code(struct job *job, const struct job_module *module)
{
    struct profile *profile = job->profile;
    const char *recorded = profile_text(profile, module->path);
    char *path = binaries_locate(&job->binaries, recorded);
    struct binary *binary = *recorded == '/' ? binaries_open(&job->binaries, path, NULL) : NULL;
    struct stat status;
    bool is_same =
        binary &&
        (module->build_id ? build_id_name(profile, binary_build_id(binary)) == module->build_id
                          : stat(path, &status) == 0 && (uint64_t)status.st_mtime == module->mtime);
    const char *why_not = *recorded != '/' ? "has no file to read"
                          : binary         ? CODE_WAS_REBUILT
                                           : CODE_NOT_FOUND;
    struct code_file code = {module->path, .path = profile_intern(profile, is_same ? path : ""),
                             .why_no_path = profile_intern(profile, is_same ? "" : why_not)};
    free(path);
    return code;
}

uint32_t job_site(struct job *job, uint32_t module, uint64_t address, const perf_call_list *calls)
{
    size_t old_count = job->sites.count;
    struct job_site key = {address, module, .name = calls->items->name};
    uint32_t site = index_intern(&job->site_index, &job->sites, &key, end);
    if (site < old_count)
        return site;
    struct job_module *owner = &job->modules.items[module];
    if (address && !owner->code.module && !job->load->options->skips_lines)
        owner->code = find_code(job, owner);
    array_each (each, calls) {
        struct perf_call call = *each;
        call.address = call.code_address = address;
        call.module = owner->path;
        call.code = owner->code;
        call.inlined = each != &array_last(calls);
        array_push(&job->samples.calls, call);
    }
    perf_samples_end_site(&job->samples);
    return site;
}

uint32_t job_state_path(struct job *job, uint32_t path, enum log_state state)
{
    if (!state_frames[state].name)
        return path;
    if (!job->state_sites[state]) {
        struct perf_call call = {.name = profile_intern(job->profile, state_frames[state].name)};
        job->state_sites[state] = 1 + job_site(job, job_module(job, (struct job_module){0}), 0,
                                               &(perf_call_list){&call, 1, 1});
    }
    return merger_intern_child(
        &job->samples.paths,
        (struct scope){path, KIND_CALL, .procedure = job->state_sites[state] - 1});
}

static void classify_state_frame(struct profile *profile, struct state_frame frame)
{
    name_id name = names_find(profile->names, frame.name, strlen(frame.name));
    array_each (procedure, &profile->procedures)
        if (name && procedure->name == name) {
            procedure->activity_hint = frame.hint;
            procedure->is_runtime = frame.is_runtime;
        }
}

void job_make_tree(struct job *job)
{
    struct profile *profile = job->profile;
    perf_samples_make_tree(&job->samples);
    for (size_t state = 0; state < COUNT_OF(state_frames); state++)
        if (job->state_sites[state])
            classify_state_frame(profile, state_frames[state]);
    classify_state_frame(profile, (struct state_frame){LOG_ASLEEP_FRAME, .hint = ACTIVITY_IDLE});
}

void job_free(struct job *job)
{
    perf_samples_free(&job->samples);
    binaries_close(&job->binaries);
    map_free(&job->spins.loops);
    array_free(&job->modules);
    array_free(&job->sites);
    index_free(&job->module_index);
    index_free(&job->site_index);
}
