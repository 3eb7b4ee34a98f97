#include "present/finding_words.h"

#include "model/profile.h"
#include "present/change_words.h"
#include "present/code_words.h"
#include "present/gpu_words.h"
#include "present/phrases.h"
#include "present/waiting_words.h"
#include "view/source.h"

const struct kind_words finding_kinds[FINDING_KIND_COUNT] = {
    [FINDING_IMBALANCE] = {"imbalance", "Imbalance"},
    [FINDING_SERIAL] = {"serial", "Serial"},
    [FINDING_COMMUNICATION] = {"communication", "Messages"},
    [FINDING_THREADING] = {"threading", "Threading"},
    [FINDING_GPU] = {"gpu", "GPU"},
    [FINDING_IO] = {"io", "I/O"},
    [FINDING_MEMORY] = {"memory", "Memory"},
    [FINDING_IDLE] = {"idle", "Idle"},
    [FINDING_OFF_CPU] = {"off-cpu", "Off CPU"},
    [FINDING_CORES] = {"cores", "Cores"},
    [FINDING_HANG] = {"hang", "Hang"},
    [FINDING_CALLS] = {"calls", "Calls"},
    [FINDING_HOTSPOT] = {"hotspot", "Hot spot"},
    [FINDING_REGRESSION] = {"regression", "Worse"},
    [FINDING_IMPROVEMENT] = {"improvement", "Better"},
    [FINDING_SCALING] = {"scaling", "Scaling"},
    [FINDING_RECORDING] = {"recording", "Recording"},
};

struct finding_words finding_words(const struct summary *summary, const struct finding *finding)
{
    static struct finding_words (*const forms[FORM_COUNT])(const struct summary *,
                                                           const struct finding *) = {
        [FORM_LATENESS] = describe_lateness,
        [FORM_OVERHEAD] = describe_overhead,
        [FORM_START_UP] = describe_start_up,
        [FORM_HANG] = describe_hang,
        [FORM_GPU_WORK] = describe_gpu_work,
        [FORM_GPU_KERNEL] = describe_gpu_kernel,
        [FORM_GPU_IDLE] = describe_gpu_idle,
        [FORM_GPU_COMMUNICATION] = describe_gpu_communication,
        [FORM_TINY_CALLS] = describe_tiny_calls,
        [FORM_HOT_SPOT] = describe_hot_spot,
        [FORM_SIGNED_COST] = describe_signed_cost,
        [FORM_DIFFERENCE] = describe_difference,
        [FORM_SCALING_LIMIT] = describe_scaling_limit,
        [FORM_FLAW] = describe_flaw,
    };
    const struct profile *profile = summary->profile;
    const struct procedure *procedure = &profile->procedures.items[finding->procedure];
    struct place place = finding->place.line ? finding->place : procedure->place;
    struct finding_words words = forms[finding->form](summary, finding);
    words.headline = phrase_capitalised(summary, words.headline);
    words.text = phrase_capitalised(summary, words.text);
    /* A hot spot can save at most its cost, which its text already gives. */
    if (finding->saving > 0 && finding->kind != FINDING_HOTSPOT)
        words.saving = phrase(summary, "saves up to %s", phrase_duration(summary, finding->saving));
    if (finding->procedure)
        words.name = profile_text(profile, procedure->name);
    if (source_is_file_name(profile_text(profile, place.file))) {
        words.file = profile_text(profile, place.file);
        words.line = place.line;
    }
    words.worker = finding->thread == NO_ID ? NULL : profile_thread(profile, finding->thread).label;
    return words;
}
