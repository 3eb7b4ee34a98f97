#include "present/wording.h"

#include "base/index.h"
#include "base/memory.h"
#include "model/profile.h"
#include "present/shorten.h"
#include "study/threads/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

char *wording_of_selection(const struct study *study)
{
    const struct run *run = &study->runs[THIS_RUN];
    struct selection selection = study->settings.selection;
    if (selection_is_of_workers(selection) && !selection.ranks)
        return format_text("the workers");
    if (selection.ranks && (!selection.threads || selection_is_of_workers(selection)) &&
        run->selected.count > 1)
        return format_text("%srank%s %s", selection.threads ? "the workers of " : "",
                           strpbrk(selection.ranks, ",-") ? "s" : "", selection.ranks);
    if (run->selected.count == 1)
        return format_text("%s", profile_thread(run->loaded, run->selected.items[0]).label);
    char *list = selection_format_list(&run->selected);
    char *text = format_text("threads %s", list);
    free(list);
    return text;
}

char *wording_of_threads(const struct profile *profile)
{
    uint32_t count = profile->threads.count;
    struct map ranks = {0};
    for (uint32_t thread = 0; count > 1 && thread < count; thread++)
        if (profile_thread(profile, thread).rank != UNKNOWN_NUMBER)
            map_put(&ranks, (uint64_t)profile_thread(profile, thread).rank, 0);
    size_t rank_count = ranks.pairs.count;
    map_free(&ranks);
    return count < 2             ? format_text("%s", "")
           : rank_count < 2      ? format_text("%u threads", count)
           : rank_count == count ? format_text("%u ranks", count)
                                 : format_text("%zu ranks, %u threads", rank_count, count);
}

char *wording_of_row(const struct view *view, const struct row *row, int width,
                     const char *ellipsis)
{
    if (!row->level)
        return format_text("Total");
    struct row_facts facts = row_facts(view, row);
    return shorten_name(facts.name, facts.file, width, ellipsis);
}

char *wording_of_moment(int64_t moment, int64_t step)
{
    enum { MAX_DIGITS = 12 };
    int digits = 1;
    for (int64_t steps = moment / (step > 0 ? step : 1); steps && digits < MAX_DIGITS; steps /= 10)
        digits++;
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    double value = (double)moment;
    for (; unit + 1 < COUNT_OF(units) && (value >= 1000 || !moment); unit++)
        value /= 1000;
    /* Keep every digit before the decimal point. */
    digits = value >= 1 && digits <= log10(value) ? (int)log10(value) + 1 : digits;
    /* Round first, since %g would write 9.7 to one digit as 1e+01. */
    double scale = value > 0 ? pow(10, digits - 1 - floor(log10(value))) : 1;
    return format_text("%.*g %s", MAX_DIGITS, round(value * scale) / scale, units[unit]);
}

char *wording_of_range(struct time_range range)
{
    bool is_open = range.to == ALL_TIME.to;
    int64_t step = (is_open ? range.from : range.to - range.from) / 1000;
    char *from = wording_of_moment(range.from, step);
    char *to = is_open ? format_text("the end") : wording_of_moment(range.to, step);
    char *text = format_text("%s to %s", from, to);
    free(from);
    free(to);
    return text;
}

char *wording_of_helpers(uint32_t count)
{
    return count ? format_text("%u helper%s left out", count, count > 1 ? "s" : "")
                 : format_text("%s", "");
}
