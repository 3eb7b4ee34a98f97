#include "load/nsight/nsight_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/scan_fixed.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <string.h>

bool nsight_file_open(struct nsight_file *file, const struct load *load, struct input *input)
{
    *file = (struct nsight_file){.profile = load->profile, .time = {INT64_MAX, INT64_MIN}};
    if (!database_open(&file->database, load, input))
        return false;
    sqlite3_stmt *rows = database_select(&file->database, "StringIds", "id value");
    if (!rows)
        return fail(load->error,
                    "%s: an SQLite database without the table StringIds, and so no export of "
                    "Nsight Systems",
                    input->name);
    while (database_next(&file->database, rows))
        map_put(&file->strings, (uint64_t)row_number(rows, 0),
                nsight_intern(file, row_text(rows, 1)));
    return !failed(load->error);
}

void nsight_file_free(struct nsight_file *file)
{
    database_close(&file->database);
    array_each (track, &file->tracks)
        array_free(&track->slices);
    array_free(&file->tracks);
    index_free(&file->track_index);
    map_free(&file->strings);
    map_free(&file->link_pages);
    map_free(&file->thread_names);
    names_free(&file->texts);
}

name_id nsight_intern(struct nsight_file *file, const char *text)
{
    return names_add(&file->texts, text, strnlen(text, LIMIT_NAME_BYTES));
}

name_id nsight_string_by_id(const struct nsight_file *file, int64_t id)
{
    name_id text = map_get(&file->strings, (uint64_t)id);
    return text == NO_ID ? NO_NAME : text;
}

static inline struct nsight_track *find_or_add_track(struct nsight_file *file,
                                                     struct nsight_track track)
{
    const struct nsight_track *tracks = file->tracks.items;
    if (!tracks || tracks[file->last_track].global_id != track.global_id ||
        tracks[file->last_track].device != track.device ||
        tracks[file->last_track].stream != track.stream)
        file->last_track = index_intern(&file->track_index, &file->tracks, &track, slices);
    return &file->tracks.items[file->last_track];
}

static int64_t or_zero(int64_t number)
{
    return number == NO_NUMBER ? 0 : number;
}

struct nsight_track *nsight_stream(struct nsight_file *file, int64_t global_pid, int64_t device,
                                   int64_t stream)
{
    return find_or_add_track(file,
                             (struct nsight_track){nsight_global_pid(or_zero(global_pid)),
                                                   or_zero(device), .stream = or_zero(stream)});
}

struct nsight_track *nsight_thread(struct nsight_file *file, int64_t global_tid)
{
    return find_or_add_track(
        file, (struct nsight_track){or_zero(global_tid), NO_NUMBER, .stream = NO_NUMBER});
}

/* Correlation ids are mostly consecutive, so one entry of the map covers a block ("page") of
 * PAGE_LINKS ids. */
uint32_t nsight_link(struct nsight_file *file, int64_t global_id, int64_t correlation)
{
    enum { PAGE_LINKS = 32 };
    if (correlation <= 0 || correlation > UINT32_MAX)
        return 0;
    uint64_t key =
        map_key((uint32_t)((uint64_t)global_id >> THREAD_BITS), (uint32_t)correlation / PAGE_LINKS);
    const struct map_pair *pages = file->link_pages.pairs.items;
    uint32_t page = pages && pages[file->last_page].key == key ? file->last_page
                                                               : map_get(&file->link_pages, key);
    if (page == NO_ID)
        map_put(&file->link_pages, key, page = (uint32_t)file->link_pages.pairs.count);
    file->last_page = page;
    return 1 + page * PAGE_LINKS + (uint32_t)correlation % PAGE_LINKS;
}

bool nsight_adjust_times(struct nsight_file *file, int64_t *start, int64_t *end)
{
    if (*start < -MAX_FIXED_POINT / 2 || *end < *start || *end > MAX_FIXED_POINT / 2) {
        file->bad_time_count++;
        return false;
    }
    *start += file->time_offset;
    *end += file->time_offset;
    file->time = time_union(file->time, (struct time_range){*start, *end});
    return true;
}
