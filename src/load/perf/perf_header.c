#include "load/perf/perf_header.h"

#include "base/scan.h"
#include "load/perf/perf_frame.h"

#include <string.h>

/* The width to which perf pads a period. That distinguishes it from a thread id or an address. */
enum { PERIOD_WIDTH = 10 };

static bool is_cpu(struct span word)
{
    return cut_suffix(&word, "]") && cut_trailing(&word, DECIMAL_DIGITS) && span_equals(word, "[");
}

static bool scan_id(const char **at, int64_t *id)
{
    bool negative = scan_literal(at, "-");
    uint64_t value;
    if (!scan_decimal(at, &value) || value > UINT32_MAX)
        return false;
    *id = negative ? -(int64_t)value : (int64_t)value;
    return true;
}

/* Parses TID or PID/TID. */
static bool parse_ids(struct span word, struct perf_header *header)
{
    const char *at = word.at;
    if (!word.size || !scan_id(&at, &header->thread))
        return false;
    header->process = header->thread;
    bool has_both = scan_literal(&at, "/");
    bool is_valid = (!has_both || scan_id(&at, &header->thread)) && at == span_end(word);
    header->has_process = has_both && is_valid;
    return is_valid;
}

/* Removes a trailing date and time, such as "2026-12-25 20:21:18.299403". */
static struct span without_time_of_day(struct span text)
{
    struct span before = text;
    struct span clock = cut_word(&before);
    struct span date = cut_word(&before);
    bool has_date = date.size == strlen("YYYY-MM-DD") && span_is_all(date, DECIMAL_DIGITS "-") &&
                    span_is_all(clock, DECIMAL_DIGITS ":.") && memchr(clock.at, ':', clock.size);
    return has_date ? before : text;
}

/* Parses the text before the time: COMM [TID] [CPU] [the letters of -F +misc] [DATE CLOCK]. */
static void parse_thread_fields(struct span text, struct perf_header *header)
{
    header->command = text = without_time_of_day(span_trimmed(text));
    struct span word = cut_word(&text);
    if (header->shape > PERF_BARE && span_is_all(word, "KUHGgMESp"))
        word = cut_word(&text);
    header->cpu = is_cpu(word) ? word.at + 1 : NULL;
    if (header->cpu) {
        header->command = text;
        word = cut_word(&text);
    }
    header->has_thread = parse_ids(word, header);
    if (header->has_thread)
        header->command = text;
}

static bool is_event(struct span word)
{
    return word.size > 1 && span_end(word)[-1] == ':';
}

/* Matches names like sched:sched_switch, but not cycles:u, where only modifiers follow the
 * colon. */
static bool is_tracepoint(struct span event)
{
    cut_trailing(&event, "ukhHGpPSDIWebR:");
    return memchr(event.at, ':', event.size) != NULL;
}

static void set_event(struct span word, struct perf_header *header)
{
    header->event = (struct span){word.at, word.size - 1};
    header->rest = span_end(word);
    header->has_arguments = is_tracepoint(header->event);
}

/* Other tools that imitate perf end the line with the event, and leave out its colon. */
static bool is_event_without_colon(struct span word)
{
    return word.size && !is_event(word) && !*skip_blanks(span_end(word)) &&
           !perf_fields_are_known(word.at);
}

/* Parses the text after the time: [PERIOD] [EVENT:] [rest]. An address can look like a period,
 * since it may have only decimal digits. */
static void parse_period_and_event(const char *text, struct perf_header *header)
{
    struct span word = first_word(text);
    struct span next = first_word(span_end(word));
    if (span_is_number(word, &header->period) && is_event_without_colon(next)) {
        header->has_period = true;
        header->event = next;
        header->rest = "";
        return;
    }
    header->has_period = span_is_number(word, &header->period) &&
                         (is_event(next) || (span_end(word) - text <= PERF_ADDRESS_WIDTH &&
                                             perf_fields_are_known(span_end(word))));
    header->rest = header->has_period ? span_end(word) : text;
    if (is_event(header->has_period ? next : word))
        set_event(header->has_period ? next : word, header);
}

/* If a word like 12.345 ends at this colon, returns its start, and otherwise NULL. */
static const char *time_before(const char *line, const char *colon)
{
    if (colon == line || !is_digit(colon[-1]) || (colon[1] && !is_blank(colon[1])))
        return NULL;
    struct span text = span_between(line, colon);
    bool is_time = cut_trailing(&text, DECIMAL_DIGITS) && cut_suffix(&text, ".") &&
                   cut_trailing(&text, DECIMAL_DIGITS) &&
                   (!text.size || is_blank(span_end(text)[-1]));
    return is_time ? span_end(text) : NULL;
}

/* Parses a header that has a time. A command's name may look like a timestamp too, so the first
 * timestamp that follows a thread id is preferred. A line that starts with a tab is usually a
 * frame, so it must have such an id. */
static bool parse_timed(const char *line, struct perf_header *header)
{
    enum { MAX_TRIES = 4 };
    const char *start = skip_blanks(line);
    const char *after_time = NULL;
    unsigned tries = 0;
    for (const char *colon = start; tries < MAX_TRIES && (colon = strchr(colon, ':')); colon++) {
        const char *time = time_before(start, colon);
        if (!time)
            continue;
        tries++;
        struct perf_header found = {.shape = PERF_WITH_TIME, .time = time};
        parse_thread_fields(span_between(start, time), &found);
        if (found.has_thread || (!after_time && *line != '\t')) {
            *header = found;
            after_time = colon + 1;
        }
        if (found.has_thread)
            break;
    }
    if (after_time)
        parse_period_and_event(after_time, header);
    return after_time != NULL;
}

/* Parses COMM TID [CPU] [PERIOD]. A command may end in a number, so a number is a period only
 * if it is padded like one, or follows the CPU. */
static bool parse_untimed_thread_fields(struct span text, struct perf_header *header)
{
    text = span_trimmed(text);
    struct span before = text;
    if (span_is_number(cut_word(&before), &header->period)) {
        struct span earlier = before;
        bool looks_like_period =
            text.size - before.size > PERIOD_WIDTH || is_cpu(cut_word(&earlier));
        parse_thread_fields(before, header);
        header->has_period = looks_like_period && header->has_thread && header->command.size;
    }
    if (!header->has_period)
        parse_thread_fields(text, header);
    return header->has_thread && header->command.size;
}

/* Parses COMM TID [CPU] [PERIOD] [EVENT: rest]. Without an event, the line must not be indented. */
static bool parse_untimed(const char *line, struct perf_header *header)
{
    if (*line == '\t')
        return false;
    const char *start = skip_blanks(line);
    struct span word = first_word(span_end(first_word(start)));
    while (word.size && !is_event(word))
        word = first_word(span_end(word));

    *header = (struct perf_header){word.size ? PERF_WITH_EVENT : PERF_BARE, .rest = ""};
    if (word.size)
        set_event(word, header);
    return (word.size || start == line) &&
           parse_untimed_thread_fields(span_between(start, word.at), header) &&
           (header->has_arguments || perf_fields_are_known(header->rest));
}

/* Parses COMM TID [PERIOD] followed by a single frame, which is recognised by the padding of its
 * address. */
static bool parse_one_line(const char *line, struct perf_header *header)
{
    const char *start = skip_blanks(line);
    const char *padding = *line == '\t' || !*start ? NULL : start;
    while (padding && (padding = strchr(padding + 1, ' '))) {
        const char *address = skip_blanks(padding);
        if (is_digit(padding[-1]) &&
            address + strspn(address, HEX_DIGITS) - padding >= PERF_ADDRESS_WIDTH) {
            *header = (struct perf_header){PERF_BARE, .rest = padding};
            return perf_fields_are_known(padding) &&
                   parse_untimed_thread_fields(span_between(start, padding), header);
        }
        padding = *address ? address : NULL;
    }
    return false;
}

bool perf_parse_header(const char *line, struct perf_header *header)
{
    return parse_timed(line, header) || parse_untimed(line, header) || parse_one_line(line, header);
}
