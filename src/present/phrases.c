#include "present/phrases.h"

#include "base/array.h"
#include "base/path.h"
#include "base/scan.h"
#include "base/text.h"
#include "classify/events.h"
#include "classify/words.h"
#include "model/metric.h"
#include "model/profile.h"
#include "present/number.h"
#include "present/shorten.h"
#include "view/source.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_WIDTH = 44, MAX_LISTED = 6 };

/* Moves the text into the profile's strings, and frees it. */
static const char *intern_text(const struct summary *summary, char *text)
{
    const char *interned = profile_sprintf(summary->profile, "%s", text);
    free(text);
    return interned;
}

const char *phrase(const struct summary *summary, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    return intern_text(summary, text);
}

static const char *name_of_metric(const struct summary *summary, const struct metric *metric)
{
    char *name = event_meaning(metric) == MEANS_UNKNOWN ? metric_name_without_unit(metric)
                                                        : event_bare_name(metric->name);
    name[strlen(name) - (ends_with(name, ":Sum") ? strlen(":Sum") : 0)] = '\0';
    return intern_text(summary, name);
}

const char *phrase_metric(const struct summary *summary)
{
    return name_of_metric(summary, &summary->metric);
}

const char *phrase_metric_amount(const struct summary *summary, const struct metric *metric,
                                 double cost)
{
    if (number_has_scaled_unit(metric))
        return phrase(summary, "%s", number_with_digits(cost, metric->unit, 3).text);
    return phrase(
        summary, "%s %s", number_with_digits(cost < 10 ? cost : round(cost), NULL, 3).text,
        texts_equal(metric->unit, "samples") ? metric->unit : name_of_metric(summary, metric));
}

const char *phrase_amount(const struct summary *summary, double cost)
{
    return phrase_metric_amount(summary, &summary->metric, cost);
}

const char *phrase_duration(const struct summary *summary, double cost)
{
    if (!summary->run_length.is_elapsed)
        return phrase_amount(summary, cost);
    return phrase(
        summary, "%s",
        number_with_digits(cost * summary->run_length.seconds_per_unit, "seconds", 3).text);
}

const char *phrase_on_worker(const struct summary *summary, uint32_t thread)
{
    return thread != NO_ID        ? phrase(summary, " on %s", phrase_thread(summary, thread))
           : summary->workers > 1 ? " per worker"
                                  : "";
}

/* Removes HPCToolkit's " [module]", and the return type and language that TAU adds. */
static char *strip_decorations(const char *name)
{
    const char *module = ends_with(name, "]") ? strstr(name, " [") : NULL;
    const char *end = module ? module : name + strlen(name);
    if (ends_with(name, ") C")) {
        const char *blank = memrchr(name, ' ', strcspn(name, "("));
        name = blank ? blank + 1 + strspn(blank + 1, "*") : name;
        end -= strlen(" C");
    }
    return format_text("%.*s", (int)(end - name), name);
}

const char *phrase_procedure_named(const struct summary *summary, const char *name,
                                   const char *file)
{
    /* Clang gives every region the same name, so the file identifies it better. */
    if (starts_with(name, ".omp_outlined.") && source_is_file_name(file))
        return phrase(summary, "a parallel region of %s", path_basename(file));
    if (starts_with(name, "<system time"))
        return "the operating system";
    char *bare = strip_decorations(name);
    /* GCC names a region after its procedure and its number: solve._omp_fn.0. */
    char *region = strstr(bare, "._omp_fn.");
    const char *prefix =
        region ? phrase(summary, "OpenMP region %s of ", region + strlen("._omp_fn.")) : "";
    if (region)
        *region = '\0';
    char *shown =
        shorten_clip(shorten_name(bare, file, MAX_NAME_WIDTH, ".."), 2 * MAX_NAME_WIDTH, "..");
    free(bare);
    return phrase(summary, "%s%s", prefix, intern_text(summary, shown));
}

const char *phrase_procedure(const struct summary *summary, uint32_t procedure)
{
    const struct procedure *info = &summary->profile->procedures.items[procedure];
    return phrase_procedure_named(summary, profile_text(summary->profile, info->name),
                                  profile_text(summary->profile, info->place.file));
}

const char *phrase_routine_named(const struct summary *summary, const char *name)
{
    static const char *const plain_words[][2] = {
        {"*page_fault do_mem_abort <system~time~in~page~faults>", "page faults"},
        {"cfree*", "free"},
        {"*pthread_mutex_unlock_usercnt", "pthread_mutex_unlock"},
        {"std::endl<*", "std::endl"},
        {"std::istream::_M_extract<*", "std::istream::operator>>"},
        {"std::ostream::_M_insert<*", "std::ostream::operator<<"},
        {"runtime.gcBgMarkWorker* runtime.bgsweep runtime.bgscavenge", "garbage collection"},
        {"OpenMP_Thread_Type* OpenMP_IDLE* <omp~idle* gomp_thread_start __kmp_launch_*",
         "the idle loop of OpenMP"},
        {"OpenMP_Parallel_Region* OpenMP_Implicit_Task* GOMP_parallel* __kmpc_fork_call [libgomp* "
         "[libomp* [libiomp*",
         "the OpenMP runtime"},
    };
    for (size_t i = 0; i < COUNT_OF(plain_words); i++)
        if (words_match(plain_words[i][0], name))
            return plain_words[i][1];
    name = phrase_procedure_named(summary, name, "");
    /* Code without a symbol is named after its module. */
    if (*name == '[' && ends_with(name, "]"))
        return phrase(summary, "%.*s", (int)strlen(name) - 2, name + 1);
    /* Remove the prefixes of the C library's internal aliases. */
    if (scan_literal(&name, "__GI_") || starts_with(name, "__libc_") ||
        starts_with(name, "___pthread")) {
        name += strspn(name, "_");
        scan_literal(&name, "libc_");
    }
    /* PMPI_Send is shown as MPI_Send, which is what the user wrote. */
    name += starts_with(name, "PMPI_") || starts_with(name, "pmpi_");
    /* Remove a symbol's version, but keep the place in "!$omp barrier @heat.c:30". */
    return strstr(name, " @") ? name : phrase(summary, "%.*s", (int)strcspn(name, "@"), name);
}

const char *phrase_routine(const struct summary *summary, uint32_t procedure)
{
    return phrase_routine_named(
        summary,
        profile_text(summary->profile, summary->profile->procedures.items[procedure].name));
}

const char *phrase_place(const struct summary *summary, const char *before, struct place place)
{
    const char *file = profile_text(summary->profile, place.file);
    return place.line && source_is_file_name(file)
               ? phrase(summary, "%s%s:%u", before, path_basename(file), place.line)
               : "";
}

const char *phrase_procedure_at(const struct summary *summary, uint32_t procedure,
                                struct place place)
{
    const char *name = phrase_procedure(summary, procedure);
    const char *at = phrase_place(summary, " at ", place);
    /* A name such as "parallel loop at heat.c:30" already includes the place. */
    return ends_with(name, at) ? name : phrase(summary, "%s%s", name, at);
}

const char *phrase_call(const struct summary *summary, struct library_call call)
{
    const char *routine = call.routine ? phrase_routine(summary, call.routine) : NULL;
    if (!call.caller)
        return routine;
    const char *caller = phrase_procedure_at(summary, call.caller, call.site);
    if (!routine)
        return caller;
    if (strcmp(routine, "the OpenMP runtime") == 0)
        return phrase(summary, "%s, for %s%s", routine,
                      starts_with(caller, "OpenMP region") ? "" : "the parallel region in ",
                      caller);
    return phrase(summary, "%s, %s %s", routine,
                  strcmp(routine, "page faults") == 0 ? "caused by" : "called from", caller);
}

const char *phrase_thread(const struct summary *summary, uint32_t thread)
{
    struct thread info = profile_thread(summary->profile, thread);
    return !summary->has_worker_per_rank ? info.label
           : info.file                   ? info.file
                                         : phrase(summary, "rank %" PRId64, info.rank);
}

static const char *join(const struct summary *summary, const text_list *items, size_t omitted)
{
    const char *text = "";
    for (size_t at = 0; at < items->count; at++)
        text = phrase(summary, "%s%s%s", text,
                      !at                                  ? ""
                      : at + 1 == items->count && !omitted ? " and "
                                                           : ", ",
                      items->items[at]);
    return omitted ? phrase(summary, "%s and %zu more", text, omitted) : text;
}

const char *phrase_numbers(const struct summary *summary, const id_list *ascending)
{
    text_list items = {0};
    size_t at = 0;
    while (at < ascending->count && items.count < MAX_LISTED) {
        size_t last = at;
        while (last + 1 < ascending->count &&
               ascending->items[last + 1] == ascending->items[last] + 1)
            last++;
        /* Two consecutive numbers are listed singly, and not as a range. */
        last = last == at + 1 ? at : last;
        array_push(&items, last == at ? phrase(summary, "%u", ascending->items[at])
                                      : phrase(summary, "%u to %u", ascending->items[at],
                                               ascending->items[last]));
        at = last + 1;
    }
    const char *text = join(summary, &items, ascending->count - at);
    array_free(&items);
    return text;
}

const char *phrase_threads(const struct summary *summary, const id_list *threads)
{
    id_list ranks = {0};
    array_each (thread, threads) {
        struct thread info = profile_thread(summary->profile, *thread);
        int64_t rank = info.rank;
        if (!info.file && summary->has_worker_per_rank && rank >= 0 && rank < UINT32_MAX &&
            (!ranks.count || array_last(&ranks) < rank))
            array_push(&ranks, (uint32_t)rank);
    }
    text_list labels = {0};
    for (size_t at = 0; at < threads->count && at < MAX_LISTED / 2; at++)
        array_push(&labels, phrase_thread(summary, threads->items[at]));
    const char *text = ranks.count == threads->count
                           ? phrase(summary, "rank%s %s", ranks.count > 1 ? "s" : "",
                                    phrase_numbers(summary, &ranks))
                           : join(summary, &labels, threads->count - labels.count);
    array_free(&labels);
    array_free(&ranks);
    return text;
}

const char *phrase_capitalised(const struct summary *summary, const char *text)
{
    /* A procedure may be called rank, and its name must not be capitalised. */
    bool is_worker = words_match("rank~* ranks~* thread~* process~*", text) &&
                     isdigit((unsigned char)strchr(text, ' ')[1]);
    return is_worker || words_match("a~parallel~* the~* page~faults* garbage~collect*", text)
               ? phrase(summary, "%c%s", toupper(*text), text + 1)
               : text;
}
