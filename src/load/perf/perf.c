/* The text that `perf script` prints: which lines belong to which sample. */
#include "load/perf/perf.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/perf/perf_samples.h"
#include "load/perf/perf_syntax.h"
#include "load/text.h"
#include "model/profile.h"
#include "symbols/listing.h"

#include <stdlib.h>
#include <string.h>

static bool is_side_record(const char *line)
{
    return strstr(line, " PERF_RECORD_") || starts_with(line, "PERF_RECORD_");
}

/* Many words are hexadecimal numbers, so other text needs more than that to pass for a frame. */
static bool is_sure_frame(const char *line)
{
    struct perf_frame frame;
    return perf_parse_frame(line, &frame) &&
           (frame.aligned || (frame.module.size && strchr("/[", *frame.module.at)));
}

static bool is_sure_header(const struct perf_header *header, const char *next_line)
{
    struct perf_frame frame;
    struct perf_header next;
    if (is_sure_frame(header->frame) || is_sure_frame(next_line) ||
        (is_blank(*next_line) && perf_parse_frame(next_line, &frame) &&
         (header->shape > PERF_BARE || *next_line == '\t')))
        return true;
    if (header->shape == PERF_WITH_TIME)
        return header->has_thread && header->command.size &&
               (header->event.size || !*skip_blanks(header->frame));
    return header->shape == PERF_WITH_EVENT && perf_parse_header(next_line, &next) &&
           next.shape == PERF_WITH_EVENT;
}

static const char *next_filled(struct head_lines *lines)
{
    const char *line;
    while ((line = head_lines_next(lines, NULL)) && (*line == '#' || !*skip_blanks(line)))
        continue;
    return line;
}

struct survey {
    enum perf_shape shape; /* of the first line that is surely a header */
    bool has_frames;
};

static struct survey survey_head(const struct head *head)
{
    struct survey survey = {0};
    struct head_lines lines = head_lines_open(head);
    for (const char *line = next_filled(&lines), *next; line && !survey.shape; line = next) {
        next = next_filled(&lines);
        struct perf_header header;
        if (perf_parse_header(line, &header) && is_sure_header(&header, next ? next : ""))
            survey.shape = header.shape;
        survey.has_frames |= is_blank(*line) && is_sure_frame(line);
    }
    head_lines_close(&lines);
    return survey;
}

static bool probe(const struct head *head)
{
    struct survey survey = survey_head(head);
    return survey.shape || survey.has_frames;
}

struct reader {
    struct text text;
    struct perf_samples *samples;
    enum perf_shape usual_shape;
    bool saw_frame, saw_event, saw_module;

    /* The sample being read. */
    uint64_t header_line; /* 0 if there is none */
    bool doubtful;        /* its header counts only if frames follow */
    bool has_own_frame;   /* on the header's line; a stack replaces it */
    bool after_frame;     /* on the previous line */
    bool after_gap;       /* a blank line has followed its frames */
    size_t indent;        /* of its last frame */
};

static bool has_stack(const struct reader *reader)
{
    return reader->header_line && reader->samples->stack.count && !reader->has_own_frame;
}

static void end_sample(struct reader *reader)
{
    if (reader->header_line && reader->doubtful && !reader->samples->stack.count)
        text_skip(&reader->text, reader->header_line);
    else if (reader->header_line)
        perf_samples_add(reader->samples);
    reader->header_line = 0;
    reader->has_own_frame = reader->after_frame = reader->after_gap = false;
}

/* A last line without a newline is whole unless it lacks what the lines before it had. */
static bool is_torn(struct reader *reader, bool lacks_a_field)
{
    bool torn = reader->text.input->unterminated && lacks_a_field;
    reader->text.cut |= torn;
    return torn;
}

static void push_frame(struct reader *reader, const struct perf_frame *frame)
{
    reader->saw_module |= frame->module.size > 0;
    reader->after_frame = true;
    reader->indent = frame->indent;
    perf_samples_push(reader->samples, frame);
}

static bool read_header(struct reader *reader, const char *line)
{
    struct perf_header header;
    if (!perf_parse_header(line, &header))
        return false;
    bool doubtful =
        header.shape < reader->usual_shape || (!header.has_thread && !is_sure_header(&header, ""));
    if (doubtful && header.shape == PERF_BARE && has_stack(reader) && !reader->after_gap)
        return false;

    struct perf_frame frame;
    bool has_frame = perf_parse_frame(header.frame, &frame);
    bool lacks_module =
        has_frame ? reader->saw_module && !frame.module.size : reader->has_own_frame;
    end_sample(reader);
    if (is_torn(reader, lacks_module || (reader->saw_event && !header.event.size)))
        return true;

    perf_samples_begin(reader->samples, &header);
    reader->saw_event |= header.event.size > 0;
    reader->header_line = reader->text.input->line;
    reader->doubtful = doubtful;
    reader->has_own_frame = has_frame;
    if (has_frame)
        push_frame(reader, &frame);
    return true;
}

static bool read_source(struct reader *reader, const char *line)
{
    struct perf_source source;
    struct perf_frame frame;
    if (!reader->after_frame || !perf_parse_source(line, &source) ||
        (has_stack(reader) && perf_parse_frame(line, &frame) && frame.indent == reader->indent))
        return false;
    perf_samples_place(reader->samples, &source);
    reader->after_frame = false;
    return true;
}

static bool read_frame(struct reader *reader, const char *line)
{
    struct perf_frame frame;
    if (!perf_parse_frame(line, &frame))
        return false;
    reader->saw_frame = true;
    bool is_prose = !frame.indent && !frame.module.size && (reader->indent || reader->saw_module);
    if (!reader->header_line || is_prose ||
        (reader->doubtful && *line != '\t' && !is_sure_frame(line)))
        return false;
    reader->doubtful = false;
    if (is_torn(reader, reader->saw_module && !frame.module.size && !frame.inlined))
        return true;
    if (reader->has_own_frame)
        reader->samples->stack.count = 0;
    reader->has_own_frame = reader->after_gap = false;
    push_frame(reader, &frame);
    return true;
}

/* `perf script --header` describes the machine in lines like "# arch : x86_64". */
static void read_comment(struct reader *reader, const char *line)
{
    const char *key = skip_blanks(line + 1);
    const char *colon = strstr(key, ": ");
    if (!colon || reader->header_line || reader->samples->count)
        return;
    char *name = format_text("%.*s", (int)trimmed_size(key, (size_t)(colon - key)), key);
    profile_fact(reader->samples->profile, "perf", name, "%s", skip_blanks(colon + 1));
    free(name);
}

static void read_other(struct reader *reader)
{
    /* It may be a damaged header, whose frames must not lengthen the previous stack. */
    if (reader->after_gap)
        end_sample(reader);
    if (!is_torn(reader, true))
        text_skip(&reader->text, reader->text.input->line);
}

static void read_line(struct reader *reader, const char *line)
{
    if (*line == '#')
        read_comment(reader, line);
    else if (!*skip_blanks(line))
        reader->after_gap = has_stack(reader);
    else if (*line != '\t' && is_side_record(line))
        end_sample(reader);
    else if (!read_source(reader, line) && !read_header(reader, line) && !read_frame(reader, line))
        read_other(reader);
}

static bool read_file(struct perf_samples *samples, struct text text)
{
    struct head head = head_of(text.load, text.input);
    struct reader reader = {text, samples, .usual_shape = survey_head(&head).shape};
    uint64_t known = samples->count;
    for (const char *line; (line = text_line(&reader.text, NULL));)
        read_line(&reader, line);
    end_sample(&reader);
    if (samples->count == known)
        fail(text.input->error, "%s: %s", text.input->name,
             reader.saw_frame ? "frames without a sample's header; run perf script with "
                                "-F +comm,+tid"
                              : "no samples: the recording is empty or truncated");
    return text_close(&reader.text, "part of a sample");
}

static bool load_perf(struct load *load)
{
    const struct load_options *options = load->options;
    struct perf_samples samples = {load->profile, .merger.profile = load->profile};
    bool read = !options->symbols || symbols_read_listing(&samples.symbols, options->symbols,
                                                          options->progress, load->error);
    for (size_t i = 0; read && i < load->input_count; i++)
        read = read_file(&samples, text_open(load, &load->inputs[i]));
    if (read) {
        if (load->input_count > 1)
            profile_caveat(load->profile, "the samples of %zu files are added up",
                           load->input_count);
        perf_samples_commit(&samples);
    }
    perf_samples_free(&samples);
    return read;
}

static void find(const char *directory, path_list *files)
{
    list_files_matching(files, directory, "*.perf");
    list_files_matching(files, directory, "perf.script");
}

const struct loader perf_loader = {"stacks", probe, load_perf, .find = find, .takes_symbols = true};
