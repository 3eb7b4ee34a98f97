#include "load/perf/perf_probe.h"

#include "base/scan.h"
#include "load/text.h"

#include <string.h>

/* Matches PERF_RECORD_ lines, and those of -F +metric, which repeat a sample's header. */
bool perf_is_side_record(const char *line)
{
    return strstr(line, " PERF_RECORD_") || starts_with(line, "PERF_RECORD_") ||
           strstr(line, "\tmetric:");
}

/* A thread may give itself a name that starts with #, so such a line can still be a header. */
bool perf_is_comment(const char *line)
{
    struct perf_header header;
    return *line == '#' &&
           !(perf_parse_header(line, &header) && header.has_thread && header.shape > PERF_BARE);
}

static bool has_padding_or_module(const struct perf_frame *frame)
{
    return frame->aligned || (frame->module.size && strchr("/[", *frame->module.at));
}

/* A tracepoint's arguments can look like a frame. So after them a frame must be padded, and must
 * have a module or an offset, unless the event is a breakpoint (mem:). */
bool perf_find_header_frame(const struct perf_header *header, struct perf_frame *frame)
{
    return perf_find_frame(header->rest, frame) &&
           (!header->has_arguments || (frame->aligned && (frame->module.size || frame->has_offset ||
                                                          starts_with(header->event.at, "mem:"))));
}

/* Many words are valid hexadecimal numbers, so a frame is certain only with perf's padding or a
 * module. */
bool perf_is_sure_frame(const char *line)
{
    struct perf_frame frame;
    return perf_parse_frame(line, &frame) && has_padding_or_module(&frame);
}

/* A header is certain if a frame comes with it, on its own line or the next. Without a frame, a
 * header with a time needs a command and a thread, and one with only an event must be followed by
 * another of that shape. */
bool perf_is_sure_header(const struct perf_header *header, const char *next_line)
{
    struct perf_frame frame;
    struct perf_header next;
    if ((perf_find_header_frame(header, &frame) && has_padding_or_module(&frame)) ||
        perf_is_sure_frame(next_line) ||
        (is_blank(*next_line) && perf_parse_frame(next_line, &frame) &&
         (header->shape > PERF_BARE || *next_line == '\t')))
        return true;
    if (header->shape == PERF_WITH_TIME)
        return header->has_thread && header->command.size &&
               (header->event.size || !*skip_blanks(header->rest));
    return header->shape == PERF_WITH_EVENT && perf_parse_header(next_line, &next) &&
           next.shape == PERF_WITH_EVENT;
}

static const char *next_content_line(struct head_lines *lines)
{
    const char *line;
    while ((line = head_lines_next(lines, NULL)) && (perf_is_comment(line) || !*skip_blanks(line)))
        continue;
    return line;
}

static bool has_module(const char *line)
{
    struct perf_frame frame;
    return perf_find_frame(line, &frame) && frame.module.size && strchr("/[", *frame.module.at);
}

/* Whether the line is indented and starts with a likely address. Many lines of other text start
 * with "a" or "1", so very low numbers do not count. */
static bool starts_with_address(const char *line)
{
    enum { MIN_CODE_ADDRESS = 0x100 };
    struct perf_frame frame;
    return perf_parse_frame(line, &frame) && frame.indent && frame.address >= MIN_CODE_ADDRESS;
}

/* Almost any long text has some lines that look like a bare header and a frame. So unless a line
 * names a module, there must be an address, and most lines must be frames, headers or source
 * lines. */
static bool is_mostly_samples(const struct head *head)
{
    size_t perf_lines = 0, all_lines = 0;
    bool saw_module = false, has_frames = false;
    struct head_lines lines = head_lines_open(head);
    for (const char *line; !saw_module && (line = next_content_line(&lines)); all_lines++) {
        struct perf_header header;
        struct perf_source source;
        bool is_header = perf_parse_header(line, &header);
        const char *frame = is_header ? header.rest : line;
        saw_module = has_module(frame);
        has_frames |= starts_with_address(frame);
        perf_lines += is_header || starts_with_address(line) || perf_parse_source(line, &source);
    }
    head_lines_close(&lines);
    return saw_module || (has_frames && 2 * perf_lines > all_lines);
}

struct perf_probe perf_probe_head(const struct head *head)
{
    struct perf_probe probe = {0};
    struct head_lines lines = head_lines_open(head);
    for (const char *line = next_content_line(&lines), *next; line && !probe.shape; line = next) {
        next = next_content_line(&lines);
        struct perf_header header;
        if (perf_parse_header(line, &header) && perf_is_sure_header(&header, next ? next : ""))
            probe.shape = header.shape;
        probe.has_frames |= is_blank(*line) && perf_is_sure_frame(line);
    }
    head_lines_close(&lines);
    bool is_doubtful = probe.shape ? probe.shape == PERF_BARE : probe.has_frames;
    return is_doubtful && !is_mostly_samples(head) ? (struct perf_probe){0} : probe;
}
