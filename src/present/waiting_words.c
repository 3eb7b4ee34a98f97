#include "present/waiting_words.h"

#include "analysis/thresholds.h"
#include "base/array.h"
#include "model/profile.h"
#include "present/phrases.h"
#include "present/wording.h"

#include <math.h>
#include <stdlib.h>

static const char *describe_wait(const struct summary *summary, const char *who,
                                 struct library_call wait)
{
    const char *call = phrase_call(summary, wait);
    return call ? phrase(summary, " %s in %s.", who, call) : "";
}

static const char *describe_when(const struct summary *summary, const struct lateness *lateness)
{
    if (lateness->growth > 0)
        return phrase(
            summary,
            " The work grows steadily, to %.1f times as much in its last quarter as in its first.",
            lateness->growth);
    if (lateness->when.to <= lateness->when.from)
        return "";
    int64_t step = (lateness->when.to - lateness->when.from) / 10;
    char *from = wording_of_moment(lateness->when.from, step);
    char *to = wording_of_moment(lateness->when.to, step);
    const char *text = phrase(summary, " The work runs from about %s to %s.", from, to);
    free(from);
    free(to);
    return text;
}

/* Returns "solve at heat.c:20", or for example "the GPU calls of solve". */
static const char *describe_work(const struct summary *summary, const struct finding *finding)
{
    if (!finding->procedure)
        return "the work";
    uint32_t activity = finding->lateness.activity;
    return phrase(summary, "%s%s",
                  activity == ACTIVITY_MEMORY ? "the allocation and the page faults of "
                  : activity == ACTIVITY_GPU  ? "the GPU calls of "
                                              : "",
                  phrase_procedure_at(summary, finding->procedure, finding->place));
}

static const char *describe_uneven_work(const struct summary *summary,
                                        const struct finding *finding)
{
    const struct lateness *lateness = &finding->lateness;
    const char *work = describe_work(summary, finding);
    const char *verb = lateness->activity == ACTIVITY_MEMORY || lateness->activity == ACTIVITY_GPU
                           ? "take"
                           : "takes";
    const char *max = phrase_amount(summary, lateness->max);
    const char *mean =
        phrase(summary, "%s on average%s", phrase_amount(summary, lateness->mean),
               lateness->team_size < summary->workers
                   ? phrase(summary, " over the %u threads that share it", lateness->team_size)
                   : "");
    if (lateness->has_only_statistics)
        return phrase(summary,
                      "%s%s takes %s on the slowest worker and %s. The profile has only "
                      "statistics, which do not say which worker that is.",
                      work,
                      lateness->caller ? phrase(summary, ", called from %s,",
                                                phrase_procedure(summary, lateness->caller))
                                       : "",
                      max, mean);
    if (lateness->idle_thread != NO_ID)
        return phrase(summary,
                      "%s %s up to %s on the other workers and %s, but %s has next to no work.",
                      work, verb, max, mean, phrase_thread(summary, lateness->idle_thread));
    if (lateness->is_on_main_threads)
        return phrase(summary,
                      "%s %s up to %s on the main thread of each process, and the other threads "
                      "have no part in it.",
                      work, verb, max);
    if (finding->thread == NO_ID)
        return phrase(summary,
                      "%s %s %s, but at any one time some workers have more of it than others.",
                      work, verb, mean);
    const char *worker = phrase_thread(summary, finding->thread);
    const char *text =
        isnan(lateness->mean) ? phrase(summary, "%s %s %s on %s, more than on most of the others.",
                                       work, verb, max, worker)
        : lateness->is_alone
            ? phrase(summary, "%s %s %s on %s alone.", work, verb, max, worker)
            : phrase(summary, "%s %s %s on %s and %s.", work, verb, max, worker, mean);
    return lateness->is_one_of_many
               ? phrase(summary, "%s It is the largest of several such procedures.", text)
               : text;
}

struct finding_words describe_lateness(const struct summary *summary, const struct finding *finding)
{
    const struct lateness *lateness = &finding->lateness;
    const char *worker = finding->thread == NO_ID ? NULL : phrase_thread(summary, finding->thread);
    struct finding_words words = {
        .text = phrase(summary, "%s%s%s", describe_uneven_work(summary, finding),
                       lateness->idle_thread != NO_ID
                           ? ""
                           : describe_wait(summary, "The others wait", lateness->wait),
                       describe_when(summary, lateness)),
        .advice = "Divide the work by its cost and not by its count, or schedule it dynamically."};
    if (finding->kind == FINDING_SERIAL) {
        words.headline = lateness->is_on_main_threads
                             ? "The main threads work while the others wait"
                             : phrase(summary, "%s works while the others wait", worker);
        words.advice = "Make that work parallel, or overlap it with other work.";
    } else if (lateness->idle_thread != NO_ID) {
        words.headline = phrase(summary, "%s has no work", worker);
        words.advice = "Give it a share of the work, or cut the work into more pieces.";
    } else if (lateness->is_alone && worker) {
        words.headline = phrase(summary, "%s has too much work", worker);
        words.advice = "Share that work among the workers, or give this one less of the rest.";
    } else {
        words.headline = worker ? phrase(summary, "%s has too much work", worker)
                         : lateness->has_only_statistics ? "The work is divided unevenly"
                                                         : "The workers take turns at being late";
    }
    return words;
}

const char *describe_largest_call(const struct summary *summary, const struct finding *finding)
{
    struct library_call call = finding->overhead.call;
    const char *text = phrase_call(summary, call);
    if (!text)
        return "";
    if (call.thread != finding->thread)
        return phrase(summary, " %s spends %s in %s, more than at any other place.",
                      phrase_capitalised(summary, phrase_thread(summary, call.thread)),
                      phrase_amount(summary, call.cost), text);
    /* Phrases are interned, so equal texts have equal pointers. */
    const char *amount = phrase_amount(summary, call.cost);
    return amount == phrase_amount(summary, finding->overhead.cost)
               ? phrase(summary, " All of it is in %s.", text)
               : phrase(summary, " Of that, %s is in %s.", amount, text);
}

static const char *describe_worker(const struct summary *summary, const struct finding *finding)
{
    return finding->thread != NO_ID ? phrase_thread(summary, finding->thread)
           : summary->workers > 1   ? "the average worker"
                                    : "the program";
}

static const char *describe_waiting_workers(const struct summary *summary,
                                            const struct finding *finding)
{
    if (finding->overhead.waiting < NEGLIGIBLE * summary->length ||
        finding->overhead.waiting < (1 - NEARLY_ALL) * finding->overhead.cost)
        return "";
    const char *who = finding->thread != NO_ID
                          ? "The others wait for it"
                          : "The saving includes the time for which other workers wait";
    const char *text = describe_wait(summary, who, finding->overhead.wait);
    return *text ? text : phrase(summary, " %s.", who);
}

static const char *describe_state(const struct summary *summary, const struct finding *finding,
                                  const char *state)
{
    bool are_many = finding->thread == NO_ID && summary->workers > 1;
    return phrase(summary, "%s %s for %s of the run",
                  are_many ? "the workers are"
                           : phrase(summary, "%s is", describe_worker(summary, finding)),
                  state, finding->share > MAJORITY ? "most" : "part");
}

static struct finding_words describe_off_cpu(const struct summary *summary,
                                             const struct finding *finding)
{
    const struct overhead *overhead = &finding->overhead;
    const char *who = describe_worker(summary, finding);
    const char *time = phrase_duration(summary, overhead->cost);
    const char *others = describe_waiting_workers(summary, finding);
    const char *remedy = summary->profile->remedies.off_cpu;
    if (overhead->cause == CAUSE_SLEEP)
        return (struct finding_words){
            describe_state(summary, finding, "asleep"),
            phrase(summary, "%s sleeps for %s, perhaps waiting for a file, a pipe or a lock.%s%s",
                   who, time, describe_largest_call(summary, finding), others),
            .advice = overhead->call.routine || overhead->call.caller
                          ? "Find out what that call waits for."
                          : "To see in which call it sleeps, record with proftree --run."};
    if (overhead->cause == CAUSE_KERNEL)
        return (struct finding_words){
            describe_state(summary, finding, "in the kernel"),
            phrase(summary,
                   "%s has a core but no samples for %s, which is time in the kernel that was not "
                   "sampled.%s",
                   who, time, others),
            .advice = "To see whether that is I/O or page faults, record with proftree --run."};
    return (struct finding_words){
        describe_state(summary, finding, "off the CPU, or not sampled,"),
        phrase(summary,
               "%s has no samples for %s. The file does not say why: it may be asleep, waiting "
               "for a core, or in the kernel.%s",
               who, time, others),
        .advice = phrase(summary, "To find the cause, record with proftree --run%s%s.",
                         remedy ? ", or with " : "", remedy ? remedy : "")};
}

static struct finding_words describe_lack_of_cores(const struct summary *summary,
                                                   const struct finding *finding)
{
    const char *text = phrase(summary, "%s is ready to run but has no core for %s.%s",
                              phrase_capitalised(summary, describe_worker(summary, finding)),
                              phrase_duration(summary, finding->overhead.cost),
                              describe_waiting_workers(summary, finding));
    if (finding->overhead.cause == CAUSE_QUOTA)
        return (struct finding_words){"A limit on CPU time holds the job back",
                                      phrase(summary, "%s The job's cgroup throttled it.", text),
                                      .advice =
                                          "Ask for more CPUs for the job, or start fewer workers."};
    if (finding->overhead.cause == CAUSE_LOAD)
        return (struct finding_words){
            "The job does not get its cores", text,
            .advice = "Run on cores that nothing else uses, and with no more workers than cores."};
    const id_list *cpus = &summary->crowded_cpus;
    const char *remedy = summary->profile->resources.binding_option;
    /* The launcher's option only spreads the threads of one rank, so it is no help if each rank has
     * one worker. */
    if (remedy && summary->has_worker_per_rank)
        remedy = "check the launcher's binding, taskset and the CPUs that the job was given";
    return (struct finding_words){
        phrase(summary, "%zu workers share %zu core%s", summary->crowded_threads.count, cpus->count,
               cpus->count > 1 ? "s" : ""),
        phrase(summary, "%s ran only on CPU%s %s. %s",
               phrase_threads(summary, &summary->crowded_threads), cpus->count > 1 ? "s" : "",
               phrase_numbers(summary, cpus), text),
        .advice =
            phrase(summary, "Give each worker a core of its own (%s), or start fewer workers.",
                   remedy ? remedy : "check the launcher's binding, taskset and OMP_PLACES")};
}

struct finding_words describe_overhead(const struct summary *summary, const struct finding *finding)
{
    static const struct {
        const char *headline, *subject, *advice;
    } kinds[FINDING_KIND_COUNT] = {
        [FINDING_COMMUNICATION] = {"Communication holds the workers up", "Communication takes",
                                   "Send fewer and larger messages, or overlap them with work."},
        [FINDING_THREADING] =
            {"Threads wait for each other", "Barriers, locks and the threads' runtime take",
             "Use fewer and larger parallel regions, or hand work over in larger pieces."},
        [FINDING_IO] =
            {"Reading and writing hold the run up", "Reading and writing take",
             "Read and write less often and in larger blocks, or use a faster destination."},
        [FINDING_MEMORY] = {"Memory is allocated and paged in", "Allocation and page faults take",
                            "Allocate once, and use the same memory again in loops."},
        [FINDING_IDLE] = {"The program sleeps", "Sleep takes",
                          "Find out what the sleep waits for, and whether it is needed."},
    };
    if (finding->kind == FINDING_OFF_CPU)
        return describe_off_cpu(summary, finding);
    if (finding->kind == FINDING_CORES)
        return describe_lack_of_cores(summary, finding);
    const struct overhead *overhead = &finding->overhead;
    struct finding_words words = {kinds[finding->kind].headline,
                                  .advice = kinds[finding->kind].advice};
    if (overhead->call.is_lock)
        words = (struct finding_words){
            "Threads wait for a lock",
            .advice = "Hold the lock for less time, or give each thread data of its own."};
    const char *left_out =
        overhead->explained >= NEGLIGIBLE * summary->length
            ? phrase(summary, " The saving does not include the %s that is %s.",
                     phrase_amount(summary, overhead->explained),
                     overhead->start_up >= NEARLY_ALL * overhead->explained ? "start-up"
                     : overhead->start_up <= (1 - NEARLY_ALL) * overhead->explained
                         ? "waiting for a late worker"
                         : "start-up or waiting for a late worker")
            : "";
    const char *caveat =
        overhead->may_be_symptom ? " Some of it may be waiting for a worker that is off the CPU."
        : overhead->may_be_imbalance ? " Some of it may be imbalance within single iterations."
                                     : "";
    return (struct finding_words){
        finding->thread == NO_ID
            ? words.headline
            : phrase(summary, "%s on %s", words.headline, phrase_thread(summary, finding->thread)),
        phrase(summary, "%s %s%s.%s%s%s%s", kinds[finding->kind].subject,
               phrase_amount(summary, overhead->cost), phrase_on_worker(summary, finding->thread),
               describe_largest_call(summary, finding), describe_waiting_workers(summary, finding),
               left_out, caveat),
        .advice = overhead->may_be_symptom ? "First find out why the workers are off the CPU."
                                           : words.advice};
}

struct finding_words describe_start_up(const struct summary *summary, const struct finding *finding)
{
    const char *runtime = finding->kind == FINDING_GPU ? "the GPU" : "MPI";
    return (struct finding_words){phrase(summary, "Much of the run goes to starting %s", runtime),
                                  phrase(summary, "Starting and ending %s take %s%s.%s", runtime,
                                         phrase_duration(summary, finding->overhead.cost),
                                         phrase_on_worker(summary, NO_ID),
                                         describe_largest_call(summary, finding)),
                                  .advice = "Profile a longer run, in which this weighs less."};
}

struct finding_words describe_hang(const struct summary *summary, const struct finding *finding)
{
    enum { MAX_GROUPS = 5 };
    const struct hang *hang = &summary->hang;
    const char *places = "";
    for (size_t at = 0; at < hang->groups.count && at < MAX_GROUPS; at++) {
        /* The largest group is the last, and is always named. */
        const struct stuck_group *group =
            &hang->groups.items[at + 1 == MAX_GROUPS ? hang->groups.count - 1 : at];
        const char *threads = phrase_threads(summary, &group->threads);
        const char *site = phrase_place(summary, " at ", group->site);
        const char *place =
            !group->routine ? phrase_routine(summary, group->procedure)
            : *site         ? phrase(summary, "%s%s", phrase_routine(summary, group->routine), site)
                            : phrase_call(summary, (struct library_call){group->procedure,
                                                                         .routine = group->routine});
        places = phrase(summary, "%s%s %s in %s", at ? phrase(summary, "%s; ", places) : "",
                        at ? threads : phrase_capitalised(summary, threads),
                        group->threads.count > 1 ? "are" : "is", place);
    }
    bool has_ranks = profile_thread(summary->profile, hang->groups.items->threads.items[0]).rank !=
                     UNKNOWN_NUMBER;
    return (struct finding_words){
        "The job is not moving",
        phrase(summary, "No %s has moved for %s. %s%s.", has_ranks ? "rank" : "thread",
               phrase_duration(summary, finding->share * summary->length), places,
               hang->groups.count > MAX_GROUPS ? "; the others are elsewhere" : ""),
        .advice =
            hang->groups.count > 1
                ? "Find out what the first of these waits for, and who should have provided it."
                : "Find out what that call waits for."};
}
