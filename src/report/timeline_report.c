#include "report/timeline_report.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "present/time_words.h"
#include "report/json_values.h"
#include "report/markup.h"
#include "report/timeline_picture.h"
#include "report/timeline_text.h"
#include "study/study.h"
#include "view/timeline.h"

#include <stdlib.h>

static void put_span(FILE *out, const char *before, struct time_range when)
{
    fputs(before, out);
    json_put_number(out, "\"start\": ", time_in_seconds(when.from));
    json_put_number(out, ", \"end\": ", time_in_seconds(when.to));
}

static void put_lane(FILE *out, const struct timeline *timeline, uint32_t lane,
                     struct time_range range)
{
    json_put_string(
        out, lane ? ",\n  {\"label\": " : "\n  {\"label\": ", timeline_lane_text(timeline, lane));
    fputs(", \"segments\": [", out);
    segment_list segments = timeline_segments(timeline, lane, range);
    array_each (segment, &segments) {
        put_span(out, segment == segments.items ? "\n   {" : ",\n   {", segment->when);
        json_put_string(out, ", \"name\": ", timeline_label_text(timeline, segment->label));
        putc('}', out);
    }
    array_free(&segments);
    fputs("]}", out);
}

static void put_json(FILE *out, const struct timeline *timeline, const struct study *study)
{
    const struct profile *profile = timeline->run->loaded;
    struct time_range range = timeline_clip_range(timeline, study->interval->range);
    fprintf(out, "{\"version\": %d, \"format\": \"%s\", \"view\": \"timeline\", \"threads\": %u",
            JSON_VERSION, profile->format, profile->threads.count);
    /* Clipping leaves a nanosecond of a range that starts after the run. It is reported as
     * empty. */
    put_span(out, ", ",
             range.from < timeline->extent.length ? range
                                                  : (struct time_range){range.from, range.from});
    fputs(",\n \"lanes\": [", out);
    for (uint32_t lane = 0; lane < timeline_count_lanes(timeline) && !ferror(out); lane++)
        put_lane(out, timeline, lane, range);
    putc(']', out);
    json_put_texts(out, "notes", &timeline->times->caveat, timeline->times->caveat != NULL);
    json_put_texts(out, "warnings", study->warnings.items, study->warnings.count);
    fputs("}\n", out);
}

static void put_markdown(FILE *out, const struct timeline *timeline, struct view *view,
                         const struct report_options *options)
{
    struct text_stream text;
    timeline_put_text(text_stream_open(&text), timeline, view, options);
    markup_put_code_block(out, text_stream_close(&text));
    free(text.text);
}

bool timeline_report_write(struct view *view, const struct report_options *options, FILE *out,
                           struct error *error)
{
    struct study *study = view->study;
    bool is_json = options->format == REPORT_JSON;
    struct timeline_naming naming = {view->layout.grouping == BY_ACTIVITY,
                                     options->depth != NO_ID ? (int32_t)options->depth
                                     : is_json               ? DEPTH_INNERMOST
                                                             : DEPTH_OWN_CODE};
    struct timeline *timeline = timeline_new(&study->runs[THIS_RUN], naming, true);
    if (!failed(&study->error) && is_json)
        put_json(out, timeline, study);
    else if (!failed(&study->error) && options->format == REPORT_SVG)
        timeline_put_picture(out, timeline, view, options);
    else if (!failed(&study->error) && options->format == REPORT_MARKDOWN)
        put_markdown(out, timeline, view, options);
    else if (!failed(&study->error))
        timeline_put_text(out, timeline, view, options);
    timeline_free(timeline);
    if (failed(&study->error))
        *error = study->error;
    return !failed(error);
}
