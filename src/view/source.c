#include "view/source.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "classify/origin.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

bool source_is_file_name(const char *recorded)
{
    return *recorded && !strchr("<[~", *recorded);
}

static void split_lines(struct source *source, struct bytes bytes)
{
    /* The text is copied, since an editor may truncate the file while it is mapped. */
    source->text = memcpy(allocate(bytes.size + 1, 1), bytes.at, bytes.size);
    source->syntax = syntax_classify(source->path, source->text, bytes.size);
    char *end = source->text + bytes.size;
    /* The first line starts after any UTF-8 byte order mark. */
    for (char *line = source->text + (bytes_start_with(bytes, "\xef\xbb\xbf") ? 3 : 0);
         line < end;) {
        char *newline = memchr(line, '\n', (size_t)(end - line));
        newline = newline ? newline : end;
        if (newline > line && newline[-1] == '\r')
            newline[-1] = '\0';
        *newline = '\0';
        array_push(&source->lines, line);
        line = newline + 1;
    }
}

void source_read(struct source *source, const struct study *study, const char *recorded,
                 const struct source_hints *hints)
{
    *source = (struct source){.recorded_path = recorded};
    source->path = source_search(study->runs[THIS_RUN].loaded, recorded, hints, &source->tried);
    struct bytes bytes = {0};
    if (source->path && bytes_map(&bytes, source->path, &source->error)) {
        if (bytes.size <= MAX_SOURCE_BYTES)
            split_lines(source, bytes);
        else
            fail(&source->error, "%s: larger than the limit of %d MiB", source->path,
                 MAX_SOURCE_BYTES >> 20);
    }
    bytes_unmap(&bytes);
}

void source_open(struct source *source, struct study *study, const char *recorded,
                 const struct source_hints *hints)
{
    source_read(source, study, recorded, hints);

    struct error unused_error = {0};
    source->costs =
        view_new(study, (struct layout){VIEW_FLAT, BY_LINE, .only_file = recorded},
                 (struct sort_order){.metric = study->first_metric}, NULL, NULL, &unused_error);
    struct rows rows = row_known_children(&source->costs->root);
    for (uint32_t i = 0; i < rows.count; i++)
        if (rows.at[i]->parts[THIS_RUN])
            map_put(&source->rows, rows.at[i]->parts[THIS_RUN]->place.line, i);
}

void source_close(struct source *source)
{
    free(source->path);
    string_list_free(&source->tried);
    free(source->text);
    free(source->syntax);
    array_free(&source->lines);
    view_free(source->costs);
    map_free(&source->rows);
    *source = (struct source){0};
}

const struct row *source_row(const struct source *source, uint32_t line)
{
    uint32_t at = map_get(&source->rows, line);
    return at == NO_ID ? NULL : row_known_children(&source->costs->root).at[at];
}

uint32_t source_column(const struct row *row, uint32_t column)
{
    return isnan(row->values[column]) ? column_index(column_metric(column), EXCLUSIVE) : column;
}

static double cost_at(const struct source *source, uint32_t column, uint32_t line)
{
    const struct row *row = source_row(source, line);
    return row && line ? fabs(row->values[source_column(row, column)]) : 0;
}

double source_hottest_line(const struct source *source, uint32_t column, const char *procedure,
                           uint32_t *line)
{
    double max_cost = 0;
    *line = 0;
    array_each (pair, &source->rows.pairs) {
        uint32_t number = (uint32_t)pair->key;
        bool is_candidate =
            !procedure ||
            strcmp(row_facts(source->costs, source_row(source, number)).procedure, procedure) == 0;
        if (is_candidate && cost_at(source, column, number) > max_cost) {
            max_cost = cost_at(source, column, number);
            *line = number;
        }
    }
    return max_cost;
}

ranked_list source_hot_lines(const struct source *source, uint32_t column)
{
    ranked_list lines = {0};
    array_each (pair, &source->rows.pairs) {
        uint32_t line = (uint32_t)pair->key;
        array_push(&lines, (struct ranked){cost_at(source, column, line), line});
    }
    ranking_sort(&lines);
    return lines;
}

size_t source_syntax_at(const struct source *source, const char *at, enum syntax *kind)
{
    const uint8_t *kinds = source->syntax + (at - source->text);
    size_t size = 0;
    while (at[size] && kinds[size] == *kinds)
        size++;
    *kind = *kinds;
    return size;
}

bool source_any_is_found(const struct profile *profile, const struct source_hints *hints)
{
    /* Each search makes several calls to a file system that may be slow. */
    enum { MAX_SEARCHES = 100 };
    struct map searched = {0};
    char *path = NULL;
    for (size_t at = 0;
         !path && at < profile->procedures.count && searched.pairs.count < MAX_SEARCHES; at++) {
        name_id file = profile->procedures.items[at].place.file;
        const char *recorded = profile_text(profile, file);
        if (map_get(&searched, file) != NO_ID || !source_is_file_name(recorded) ||
            origin_is_system_file(recorded))
            continue;
        map_put(&searched, file, 0);
        path_list tried = {0};
        path = source_search(profile, recorded, hints, &tried);
        string_list_free(&tried);
    }
    bool is_found = path != NULL;
    free(path);
    map_free(&searched);
    return is_found;
}
