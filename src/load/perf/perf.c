/* Reads the text of `perf script`, and groups its lines into samples. */
#include "load/perf/perf.h"

#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "base/scan_fixed.h"
#include "load/file_queue.h"
#include "load/perf/perf_frame.h"
#include "load/perf/perf_header.h"
#include "load/perf/perf_probe.h"
#include "load/perf/perf_samples.h"
#include "load/perf/span.h"
#include "load/perf/text_sites.h"
#include "load/text.h"
#include "model/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool probe(const struct head *head)
{
    struct perf_probe probe = perf_probe_head(head);
    return probe.shape || probe.has_frames;
}

struct reader {
    struct text text;
    struct perf_samples *samples;
    struct text_sites *sites;
    uint64_t earlier_samples;    /* the number of samples in earlier files */
    enum perf_shape usual_shape; /* of the file's first certain header */
    bool saw_frame, saw_event, saw_module;
    uint64_t unknown_field_line; /* the first header with unknown fields, or 0 */
    struct map times_listed;     /* how often --header lists an event, by name and attributes */
    struct map copies;           /* by an event's name: how often it is listed, if more than once */
    struct map remainders;       /* by an event's name: see divide_among_copies */

    /* The sample being read. */
    struct perf_sample sample;
    uint64_t header_line;  /* the line number of its header, or 0 between samples */
    bool is_doubtful;      /* the line may not be a header, and counts only if frames follow */
    bool has_header_frame; /* a frame is on the header's line; a stack replaces it */
    bool after_frame;      /* the previous line was a frame */
    bool after_blank_line; /* a blank line or a trailer has followed its frames */
    size_t indent;         /* of the latest frame, even in an earlier sample */
    bool is_tabbed;        /* its last frame starts with a tab, as perf prints them */
};

static bool has_stack(const struct reader *reader)
{
    return reader->header_line && reader->sites->stack.count && !reader->has_header_frame;
}

static void end_sample(struct reader *reader)
{
    if (reader->header_line && reader->is_doubtful && !reader->sites->stack.count)
        text_skip(&reader->text, reader->header_line);
    else if (reader->header_line)
        perf_samples_add(reader->samples, &reader->sample, text_sites_number_stack(reader->sites));
    reader->header_line = 0;
    reader->has_header_frame = reader->after_frame = reader->after_blank_line = reader->is_tabbed =
        false;
}

/* Whether the current line is truncated, which is then noted for a warning. A last line without a
 * newline counts as truncated only if it seems to lack a field. */
static bool check_truncated(struct reader *reader, bool lacks_a_field)
{
    bool truncated = reader->text.input->line_lacks_newline && lacks_a_field;
    reader->text.is_truncated |= truncated;
    return truncated;
}

static void push_frame(struct reader *reader, const struct perf_frame *frame)
{
    reader->saw_module |= frame->module.size > 0;
    reader->after_frame = true;
    reader->indent = frame->indent;
    text_sites_push(reader->sites, reader->samples->profile, frame);
}

static name_id intern_or_default(struct profile *profile, struct span span, const char *fallback)
{
    return span.size ? profile_intern_bytes(profile, span.at, span.size)
                     : profile_intern(profile, fallback);
}

static int64_t parse_time(const struct perf_header *header)
{
    const char *digits = header->time;
    int64_t time;
    return digits && scan_fixed(&digits, NANOSECOND_DECIMALS, &time) ? time : NO_TIME;
}

static uint32_t parse_cpu(const struct perf_header *header)
{
    const char *digits = header->cpu;
    uint64_t cpu;
    return digits && scan_decimal(&digits, &cpu) && cpu < NO_CPU ? (uint32_t)cpu : NO_CPU;
}

/* Returns the period divided by the number of the event's copies. If an event was recorded twice,
 * the text does not say which copy took a sample. Each copy measures the whole cost, so their mean
 * is right and their sum is not. The remainder goes to the next sample, because ranges of time add
 * up only if weights are whole numbers. */
static uint64_t divide_among_copies(struct reader *reader, name_id event, uint64_t period)
{
    uint32_t copies = map_get(&reader->copies, event);
    if (copies == NO_ID)
        return period;
    uint32_t remainder = map_get(&reader->remainders, event);
    period += remainder == NO_ID ? 0 : remainder;
    map_put(&reader->remainders, event, (uint32_t)(period % copies));
    return period / copies;
}

static void begin_sample(struct reader *reader, const struct perf_header *header)
{
    struct profile *profile = reader->samples->profile;
    reader->sites->stack.count = 0;
    reader->sample = (struct perf_sample){
        .command = intern_or_default(profile, header->command, "[unknown]"),
        .event = intern_or_default(profile, header->event, "samples"),
        .process = header->has_process ? header->process : UNKNOWN_NUMBER,
        .thread = header->has_thread ? header->thread : UNKNOWN_NUMBER,
        .has_period = header->has_period,
        .weight = 1,
        .time = parse_time(header),
        .cpu = parse_cpu(header),
    };
    if (header->has_period)
        reader->sample.weight =
            (double)divide_among_copies(reader, reader->sample.event, header->period);
}

static bool read_header(struct reader *reader, const char *line)
{
    struct perf_header header;
    if (!perf_parse_header(line, &header))
        return false;
    bool is_doubtful = header.shape < reader->usual_shape ||
                       (!header.has_thread && !perf_is_sure_header(&header, ""));
    /* In the middle of a stack, a line with so few fields is more likely a frame. */
    if (is_doubtful && header.shape == PERF_BARE && has_stack(reader) && !reader->after_blank_line)
        return false;

    struct perf_frame frame;
    /* perf indents the header of a sample without a stack. In any other header, a bare number is
     * not an address. */
    bool has_frame = perf_find_header_frame(&header, &frame) &&
                     (is_blank(*line) || frame.symbol.size || frame.module.size);
    /* A header is incomplete if its frame lacks the usual module, or if it has no frame although
     * the previous header had one. */
    bool lacks_module =
        has_frame ? reader->saw_module && !frame.module.size : reader->has_header_frame;
    end_sample(reader);
    if (check_truncated(reader, lacks_module || (reader->saw_event && !header.event.size)))
        return true;

    begin_sample(reader, &header);
    if (!has_frame && !is_doubtful && !header.has_arguments &&
        !perf_fields_are_known(header.rest) && !reader->unknown_field_line)
        reader->unknown_field_line = reader->text.input->line;
    reader->saw_event |= header.event.size > 0;
    reader->header_line = reader->text.input->line;
    reader->is_doubtful = is_doubtful;
    reader->has_header_frame = has_frame;
    if (has_frame)
        push_frame(reader, &frame);
    return true;
}

/* Reads the source position that -F +srcline prints under a frame. A line that could also be the
 * stack's next frame is left to read_frame. */
static bool read_source(struct reader *reader, const char *line)
{
    struct perf_source source;
    struct perf_frame frame;
    if (!reader->after_frame || !perf_parse_source(line, &source) ||
        (has_stack(reader) && perf_parse_frame(line, &frame) && frame.indent == reader->indent))
        return false;
    text_sites_set_line(reader->sites, reader->samples->profile, &source);
    reader->after_frame = false;
    return true;
}

static bool read_frame(struct reader *reader, const char *line)
{
    struct perf_frame frame;
    if (!perf_parse_frame(line, &frame))
        return false;
    reader->saw_frame = true;
    /* Prose such as "add a line" also starts with hex digits, but has no indent or module. */
    bool is_prose = !frame.indent && !frame.module.size && (reader->indent || reader->saw_module);
    if (!reader->header_line || is_prose ||
        (reader->is_doubtful && *line != '\t' && !perf_is_sure_frame(line)))
        return false;
    reader->is_doubtful = false;
    if (check_truncated(reader, reader->saw_module && !frame.module.size && !frame.inlined))
        return true;
    if (reader->has_header_frame)
        reader->sites->stack.count = 0;
    reader->has_header_frame = reader->after_blank_line = false;
    reader->is_tabbed = *line == '\t';
    push_frame(reader, &frame);
    return true;
}

/* Counts the copies of an event in the output of --header. The text looks like "name = cycles, , id
 * = { 7, 8 }, type = 1, size = 128, config = 0x2, sample_type = ...". */
static void read_event(struct reader *reader, const char *text)
{
    const char *ids = strstr(text, ", , id = {");
    const char *attributes = ids ? strchr(ids, '}') : NULL;
    if (!attributes || !scan_literal(&text, "name = "))
        return;
    struct profile *profile = reader->samples->profile;
    const char *end = strstr(attributes, "sample_");
    int name_size = (int)(ids - text);
    name_id key = profile_intern_printf(profile, "%.*s%.*s", name_size, text,
                                        end ? (int)(end - attributes) : 0, attributes);
    uint32_t earlier = map_get(&reader->times_listed, key);
    uint32_t copies = earlier == NO_ID ? 1 : earlier + 1;
    map_put(&reader->times_listed, key, copies);
    /* The copies of a tracepoint may have different filters, and then their sum is right. */
    bool is_tracepoint = strstr(attributes, " type = 2,") || strstr(attributes, " type = 2 (");
    if (copies == 1 || is_tracepoint)
        return;
    map_put(&reader->copies, profile_intern_bytes(profile, text, (size_t)name_size), copies);
    if (copies == 2)
        profile_add_caveat(profile, "%.*s was recorded more than once, so its periods are averaged",
                           name_size, text);
}

/* `perf script --header` describes the machine in lines like "# arch : x86_64". */
static void read_comment(struct reader *reader, const char *line)
{
    const char *key = skip_blanks(line + 1);
    const char *colon = strstr(key, ": ");
    if (!colon || reader->header_line || reader->samples->count > reader->earlier_samples)
        return;
    char *name = format_text("%.*s", (int)trimmed_size(key, (size_t)(colon - key)), key);
    struct profile *profile = reader->samples->profile;
    const char *value = skip_blanks(colon + 1);
    if (strcmp(name, "hostname") == 0)
        reader->samples->file.node = profile_sprintf(profile, "%s", value);
    if (strcmp(name, "event") == 0)
        read_event(reader, value);
    if (!reader->earlier_samples)
        profile_add_fact(profile, "perf", name, "%s", value);
    free(name);
}

static void read_unknown_line(struct reader *reader)
{
    /* The line may be a damaged header, whose frames must not be added to the previous stack. */
    if (reader->after_blank_line)
        end_sample(reader);
    if (!check_truncated(reader, true))
        text_skip(&reader->text, reader->text.input->line);
}

static void read_context_switch(struct reader *reader, const char *line)
{
    const char *record = strstr(line, " PERF_RECORD_SWITCH");
    struct perf_header header;
    if (!record || !perf_parse_header(line, &header) || !header.has_thread)
        return;
    const char *how = skip_blanks(span_end(first_word(record)));
    enum context_switch change = starts_with(how, "OUT preempt") ? SWITCH_OUT_PREEMPTED
                                 : starts_with(how, "OUT")       ? SWITCH_OUT
                                                                 : SWITCH_IN;
    perf_samples_switch(reader->samples, header.thread, parse_time(&header), change);
}

static void read_side_record(struct reader *reader, const char *line)
{
    static const char loss[] = "PERF_RECORD_LOST lost ";
    const char *count = strstr(line, loss);
    uint64_t lost;
    if (count && scan_literal(&count, loss) && scan_decimal(&count, &lost))
        reader->samples->lost += lost;
    end_sample(reader);
    read_context_switch(reader, line);
}

/* Whether the line only has fields that perf prints after a stack. One of those, the physical
 * address of -F +phys_addr, looks like a frame without the leading tab. */
static bool is_trailer(const struct reader *reader, const char *line)
{
    struct perf_frame frame;
    return perf_is_trailer(line) ||
           (reader->is_tabbed && *line != '\t' && span_is_all(first_word(line), HEX_DIGITS) &&
            perf_find_frame(line, &frame) && !frame.symbol.size && !frame.module.size);
}

static void read_line(struct reader *reader, const char *line)
{
    if (perf_is_comment(line))
        read_comment(reader, line);
    else if (!*skip_blanks(line) || (reader->header_line && is_trailer(reader, line)))
        reader->after_blank_line = has_stack(reader);
    else if (*line != '\t' && perf_is_side_record(line))
        read_side_record(reader, line);
    else if (!read_source(reader, line) && !read_header(reader, line) && !read_frame(reader, line))
        read_unknown_line(reader);
}

static bool read_file(struct perf_samples *samples, struct text_sites *sites, struct text text)
{
    struct head head = peek_head(text.load, text.input);
    struct reader reader = {text, samples, sites, samples->count,
                            .usual_shape = perf_probe_head(&head).shape};

    for (const char *line; (line = text_line(&reader.text, NULL));)
        read_line(&reader, line);
    end_sample(&reader);
    map_free(&reader.times_listed);
    map_free(&reader.copies);
    map_free(&reader.remainders);
    if (reader.unknown_field_line)
        profile_warn(samples->profile,
                     "%s:%" PRIu64
                     ": the end of this line is not understood, so its sample may lack a frame",
                     text.input->name, reader.unknown_field_line);
    if (samples->count == reader.earlier_samples)
        fail(text.input->error, "%s: %s", text.input->name,
             reader.saw_frame ? "frames without a sample's header; run perf script with "
                                "-F +comm,+tid"
                              : "no samples: the recording is empty or truncated");
    return text_close(&reader.text, "part of a sample");
}

static bool load_perf(struct load *load)
{
    struct perf_samples samples;
    struct text_sites sites = {0};
    bool is_ok = perf_samples_open(&samples, load);
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; is_ok && (input = file_queue_next(queue));) {
        perf_samples_start_file(&samples, file_queue_position(queue));
        is_ok = read_file(&samples, &sites, text_open(load, input));
    }
    is_ok &= file_queue_close(queue);
    if (is_ok)
        text_sites_resolve(&sites, &samples);
    text_sites_free(&sites);
    if (is_ok)
        perf_samples_commit(&samples);
    perf_samples_free(&samples);
    return is_ok;
}

static void find(const struct directory *directory, path_list *files)
{
    list_files_matching(files, directory, "*.perf");
    list_files_matching(files, directory, "perf.script");
}

const struct loader perf_loader = {"stacks", probe, load_perf, .find = find, .takes_symbols = true};
