/* Classifies the lines of `perf script`, and distinguishes them from text that only looks
 * similar. */
#pragma once

#include "load/loader.h"
#include "load/perf/perf_frame.h"
#include "load/perf/perf_header.h"

/* Whether the line is a PERF_RECORD_ event or comes from -F +metric, and so is no sample. */
bool perf_is_side_record(const char *line);
bool perf_is_comment(const char *line);
/* These two accept only lines that could hardly be other text. */
bool perf_is_sure_frame(const char *line);
bool perf_is_sure_header(const struct perf_header *header, const char *next_line);

/* Finds the frame that perf prints on the header's line if a sample has no stack. */
bool perf_find_header_frame(const struct perf_header *header, struct perf_frame *frame);

struct perf_probe {
    enum perf_shape shape; /* of the first line that is surely a header */
    bool has_frames;       /* a sure frame came before any such header */
};

/* Examines the start of a file. The result is zeroed if the text does not look like perf's. */
struct perf_probe perf_probe_head(const struct head *head);
