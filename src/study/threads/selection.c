#include "study/threads/selection.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"

#include <inttypes.h>
#include <stdio.h>

struct range {
    uint64_t first, last;
};

typedef ARRAY(struct range) range_list;

static bool parse_list(const char *at, range_list *ranges)
{
    do {
        struct range range;
        if (!scan_decimal(&at, &range.first))
            return false;
        range.last = range.first;
        if (scan_literal(&at, "-") && !scan_decimal(&at, &range.last))
            return false;
        if (range.last < range.first || range.last > INT32_MAX)
            return false;
        array_push(ranges, range);
    } while (scan_literal(&at, ","));
    return !*at;
}

bool selection_is_list(const char *text)
{
    range_list ranges = {0};
    bool is_valid = parse_list(text, &ranges);
    array_free(&ranges);
    return is_valid;
}

bool selection_is_thread_argument(const char *text)
{
    return selection_is_of_workers((struct selection){.threads = text}) || selection_is_list(text);
}

/* An empty list selects every number. */
static bool is_selected(const range_list *ranges, uint64_t number)
{
    array_each (range, ranges)
        if (number >= range->first && number <= range->last)
            return true;
    return !ranges->count;
}

static bool check_positions(const range_list *positions, uint32_t count, const char *label,
                            struct error *error)
{
    array_each (range, positions)
        if (range->last >= count)
            return fail(error, "there is no thread %" PRIu64 ": %s has %u, counted from 0",
                        range->last, label, count);
    return true;
}

/* Both ends of each range must be ranks of the profile. Ranks between them may be missing. */
static bool check_ranks(const range_list *ranks, const struct profile *profile, const char *label,
                        struct error *error)
{
    struct map known = {0};
    for (uint32_t thread = 0; ranks->count && thread < profile->threads.count; thread++)
        if (profile_thread(profile, thread).rank != UNKNOWN_NUMBER)
            map_put(&known, (uint64_t)profile_thread(profile, thread).rank, thread);
    if (ranks->count && !known.pairs.count)
        fail(error, "%s does not number its ranks; --thread picks by position", label);
    array_each (range, ranks) {
        uint64_t checked_end = map_get(&known, range->first) == NO_ID ? range->first : range->last;
        if (map_get(&known, checked_end) == NO_ID)
            fail(error, "there is no rank %" PRIu64 " in %s", checked_end, label);
    }
    map_free(&known);
    return !failed(error);
}

bool selection_resolve(struct selection selection, const struct profile *profile, const char *label,
                       id_list *threads, struct error *error)
{
    range_list positions = {0};
    range_list ranks = {0};
    if (selection.threads && !selection_is_of_workers(selection))
        parse_list(selection.threads, &positions);
    if (selection.ranks)
        parse_list(selection.ranks, &ranks);
    if (check_positions(&positions, profile->threads.count, label, error) &&
        check_ranks(&ranks, profile, label, error))
        for (uint32_t thread = 0; thread < profile->threads.count; thread++)
            if (is_selected(&positions, thread) &&
                (!ranks.count ||
                 is_selected(&ranks, (uint64_t)profile_thread(profile, thread).rank)))
                array_push(threads, thread);
    array_free(&positions);
    array_free(&ranks);
    return threads->count || fail(error, "no thread of %s is in both --thread and --rank", label);
}

char *selection_format_list(const id_list *threads)
{
    struct text_stream list;
    FILE *out = text_stream_open(&list);
    for (size_t first = 0, last = 0; first < threads->count; first = ++last) {
        while (last + 1 < threads->count && threads->items[last + 1] == threads->items[last] + 1)
            last++;
        fprintf(out, "%s%u", first ? "," : "", threads->items[first]);
        if (last > first)
            fprintf(out, "-%u", threads->items[last]);
    }
    return text_stream_close(&list);
}
