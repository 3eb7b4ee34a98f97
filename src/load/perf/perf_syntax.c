#include "load/perf/perf_syntax.h"

#include "base/scan.h"

#include <string.h>

/* The columns that perf pads these to. They tell a period from a thread or an address. */
enum { PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16 };

static const char hex_digits[] = "0123456789abcdef";

static struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static const char *span_end(struct span span)
{
    return span.at + span.size;
}

static struct span trimmed(struct span span)
{
    return (struct span){span.at, trimmed_size(span.at, span.size)};
}

bool span_equals(struct span span, const char *text)
{
    return span.size == strlen(text) && memcmp(span.at, text, span.size) == 0;
}

static bool cut_suffix(struct span *span, const char *suffix)
{
    size_t size = strlen(suffix);
    if (span->size < size || memcmp(span_end(*span) - size, suffix, size) != 0)
        return false;
    span->size -= size;
    return true;
}

/* Cuts off the characters of a set at the end, and counts them. */
static size_t cut_all(struct span *span, const char *set)
{
    size_t size = span->size;
    while (span->size && strchr(set, span->at[span->size - 1]))
        span->size--;
    return size - span->size;
}

static struct span first_word(const char *text)
{
    text = skip_blanks(text);
    return (struct span){text, strcspn(text, " \t")};
}

/* Takes the last word off a text without blanks at its end. */
static struct span cut_word(struct span *text)
{
    const char *end = span_end(*text);
    const char *start = end;
    while (start > text->at && !is_blank(start[-1]))
        start--;
    *text = trimmed(span_between(text->at, start));
    return span_between(start, end);
}

static bool is_number(struct span word, uint64_t *value)
{
    const char *at = word.at;
    return scan_decimal(&at, value) && at == span_end(word);
}

static bool is_cpu(struct span word)
{
    return cut_suffix(&word, "]") && cut_all(&word, "0123456789") && span_equals(word, "[");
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

/* TID or PID/TID. */
static bool is_thread(struct span word, int64_t *thread)
{
    const char *at = word.at;
    return word.size && scan_id(&at, thread) && (!scan_literal(&at, "/") || scan_id(&at, thread)) &&
           at == span_end(word);
}

/* What stands before the time: COMM [TID] [CPU] [the letters of -F +misc]. */
static void parse_owner(struct span text, struct perf_header *header)
{
    header->command = text = trimmed(text);
    struct span word = cut_word(&text);
    if (header->shape == PERF_WITH_TIME && strspn(word.at, "KUHGgMESp") == word.size)
        word = cut_word(&text);
    if (is_cpu(word)) {
        header->command = text;
        word = cut_word(&text);
    }
    header->has_thread = is_thread(word, &header->thread);
    if (header->has_thread)
        header->command = text;
}

static bool is_event(struct span word)
{
    return word.size > 1 && span_end(word)[-1] == ':';
}

/* As in sched:sched_switch; after the colon of cycles:u there are only modifiers. */
static bool is_tracepoint(struct span event)
{
    cut_all(&event, "ukhHGpPSDIWebR:");
    return memchr(event.at, ':', event.size) != NULL;
}

static void take_event(struct span word, struct perf_header *header)
{
    header->event = (struct span){word.at, word.size - 1};
    header->frame = is_tracepoint(header->event) ? "" : span_end(word);
}

static bool is_frame_or_nothing(const char *rest)
{
    struct perf_frame frame;
    return !*skip_blanks(rest) || perf_parse_frame(rest, &frame);
}

/* What follows the time: [PERIOD] [EVENT:] [rest]. An address may be all decimal digits too. */
static void parse_measure(const char *text, struct perf_header *header)
{
    struct span word = first_word(text);
    struct span next = first_word(span_end(word));
    header->has_period = is_number(word, &header->period) &&
                         (is_event(next) || (span_end(word) - text <= ADDRESS_WIDTH &&
                                             is_frame_or_nothing(span_end(word))));
    header->frame = header->has_period ? span_end(word) : text;
    if (is_event(header->has_period ? next : word))
        take_event(header->has_period ? next : word, header);
}

/* The start of the word digits.digits that ends at this colon, or NULL. */
static const char *time_before(const char *line, const char *colon)
{
    if (colon == line || !is_digit(colon[-1]) || (colon[1] && !is_blank(colon[1])))
        return NULL;
    struct span text = span_between(line, colon);
    bool is_time = cut_all(&text, "0123456789") && cut_suffix(&text, ".") &&
                   cut_all(&text, "0123456789") && (!text.size || is_blank(span_end(text)[-1]));
    return is_time ? span_end(text) : NULL;
}

/* A command may look like a time too, so the first time that follows a thread is preferred. */
static bool parse_timed(const char *line, struct perf_header *header)
{
    enum { MOST_TRIES = 4 };
    const char *start = skip_blanks(line);
    const char *measure = NULL;
    unsigned tries = 0;
    for (const char *colon = start; tries < MOST_TRIES && (colon = strchr(colon, ':')); colon++) {
        const char *time = time_before(start, colon);
        if (!time)
            continue;
        tries++;
        struct perf_header found = {.shape = PERF_WITH_TIME};
        parse_owner(span_between(start, time), &found);
        if (found.has_thread || (!measure && *line != '\t')) {
            *header = found;
            measure = colon + 1;
        }
        if (found.has_thread)
            break;
    }
    if (measure)
        parse_measure(measure, header);
    return measure != NULL;
}

/* COMM TID [CPU] [PERIOD]. A command may end in a number, so only its padding marks a period. */
static bool parse_untimed_owner(struct span text, struct perf_header *header)
{
    text = trimmed(text);
    struct span before = text;
    if (is_number(cut_word(&before), &header->period)) {
        struct span earlier = before;
        bool is_padded = text.size - before.size > PERIOD_WIDTH || is_cpu(cut_word(&earlier));
        parse_owner(before, header);
        header->has_period = is_padded && header->has_thread && header->command.size;
    }
    if (!header->has_period)
        parse_owner(text, header);
    return header->has_thread && header->command.size;
}

static bool parse_untimed(const char *line, struct perf_header *header)
{
    if (*line == '\t')
        return false;
    const char *start = skip_blanks(line);
    struct span word = first_word(span_end(first_word(start)));
    while (word.size && !is_event(word))
        word = first_word(span_end(word));

    *header = (struct perf_header){word.size ? PERF_WITH_EVENT : PERF_BARE, .frame = ""};
    if (word.size)
        take_event(word, header);
    return (word.size || start == line) &&
           parse_untimed_owner(span_between(start, word.at), header) &&
           is_frame_or_nothing(header->frame);
}

/* COMM TID [PERIOD] and the only frame, which is told from more words by its address's padding. */
static bool parse_one_line(const char *line, struct perf_header *header)
{
    const char *start = skip_blanks(line);
    const char *padding = *line == '\t' || !*start ? NULL : start;
    while (padding && (padding = strchr(padding + 1, ' '))) {
        const char *address = skip_blanks(padding);
        struct perf_frame frame;
        if (is_digit(padding[-1]) &&
            address + strspn(address, hex_digits) - padding >= ADDRESS_WIDTH) {
            *header = (struct perf_header){PERF_BARE, .frame = padding};
            return perf_parse_frame(padding, &frame) &&
                   parse_untimed_owner(span_between(start, padding), header);
        }
        padding = *address ? address : NULL;
    }
    return false;
}

bool perf_parse_header(const char *line, struct perf_header *header)
{
    return parse_timed(line, header) || parse_untimed(line, header) || parse_one_line(line, header);
}

/* Takes off a last group in parentheses that follows a blank, and gives what is in it. */
static struct span cut_group(struct span *text)
{
    size_t open = 0;
    for (size_t at = text->size; at-- > 1;) {
        open += text->at[at] == ')';
        if (!open)
            break;
        if (text->at[at] == '(' && !--open && is_blank(text->at[at - 1])) {
            struct span inside = span_between(text->at + at + 1, span_end(*text) - 1);
            text->size = trimmed_size(text->at, at);
            return inside;
        }
    }
    return (struct span){"", 0};
}

static struct span without_offset(struct span name)
{
    struct span cut = name;
    return cut_all(&cut, hex_digits) && cut_suffix(&cut, "+0x") ? cut : name;
}

bool perf_parse_frame(const char *line, struct perf_frame *frame)
{
    const char *address = skip_blanks(line);
    const char *at = address;
    if (!scan_hex(&at, &frame->address) || (*at && !is_blank(*at)))
        return false;
    frame->indent = (size_t)(address - line);
    frame->aligned = frame->indent && at - line >= ADDRESS_WIDTH;

    struct span rest = trimmed((struct span){at, strlen(at)});
    frame->module = without_offset(cut_group(&rest));
    frame->inlined = span_equals(frame->module, "inlined");
    if (frame->inlined)
        frame->module.size = 0;
    frame->symbol = without_offset(span_between(rest.size ? skip_blanks(at) : at, span_end(rest)));
    return true;
}

bool perf_parse_source(const char *line, struct perf_source *source)
{
    if (!scan_literal(&line, "  ") || is_blank(*line))
        return false;
    struct span text = trimmed((struct span){line, strlen(line)});
    *source = (struct perf_source){.inlined = cut_suffix(&text, " (inlined)")};
    struct span plain = text;
    if (starts_with(cut_group(&plain).at, "discriminator "))
        text = plain;
    if (cut_suffix(&text, ":?"))
        return true;
    if (cut_suffix(&text, "]"))
        return cut_all(&text, hex_digits) && cut_suffix(&text, "[");

    uint64_t number;
    size_t digits = cut_all(&text, "0123456789");
    if (!is_number((struct span){span_end(text), digits}, &number) || !cut_suffix(&text, ":"))
        return false;
    if (text.size && !span_equals(text, "??") && number <= UINT32_MAX) {
        source->file = text;
        source->line = (uint32_t)number;
    }
    return true;
}
