#include "load/nsight/nsight_file.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/scan_fixed.h"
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
                nsight_text(file, row_text(rows, 1)));
    return !failed(load->error);
}

void nsight_file_free(struct nsight_file *file)
{
    database_close(&file->database);
    array_each (lane, &file->lanes)
        array_free(&lane->slices);
    array_free(&file->lanes);
    index_free(&file->lane_index);
    map_free(&file->strings);
    map_free(&file->link_pages);
    map_free(&file->thread_names);
    names_free(&file->texts);
}

name_id nsight_text(struct nsight_file *file, const char *text)
{
    return names_add(&file->texts, text, strnlen(text, LIMIT_NAME_BYTES));
}

name_id nsight_string(const struct nsight_file *file, int64_t id)
{
    name_id text = map_get(&file->strings, (uint64_t)id);
    return text == NO_ID ? NO_NAME : text;
}

static inline struct nsight_lane *lane_like(struct nsight_file *file, struct nsight_lane lane)
{
    const struct nsight_lane *lanes = file->lanes.items;
    if (!lanes || lanes[file->last_lane].owner != lane.owner ||
        lanes[file->last_lane].device != lane.device ||
        lanes[file->last_lane].stream != lane.stream)
        file->last_lane = index_intern(&file->lane_index, &file->lanes, &lane, slices);
    return &file->lanes.items[file->last_lane];
}

static int64_t or_zero(int64_t number)
{
    return number == NO_NUMBER ? 0 : number;
}

struct nsight_lane *nsight_stream(struct nsight_file *file, int64_t global_pid, int64_t device,
                                  int64_t stream)
{
    return lane_like(file, (struct nsight_lane){process_of(or_zero(global_pid)), or_zero(device),
                                                .stream = or_zero(stream)});
}

struct nsight_lane *nsight_thread(struct nsight_file *file, int64_t global_tid)
{
    return lane_like(file,
                     (struct nsight_lane){or_zero(global_tid), NO_NUMBER, .stream = NO_NUMBER});
}

/* A process counts its ids upward, so neighbours share an entry of the map, which stays small. */
uint32_t nsight_link(struct nsight_file *file, int64_t owner, int64_t correlation)
{
    enum { PAGE_LINKS = 32 };
    if (correlation <= 0 || correlation > UINT32_MAX)
        return 0;
    uint64_t key =
        map_key((uint32_t)((uint64_t)owner >> THREAD_BITS), (uint32_t)correlation / PAGE_LINKS);
    const struct map_pair *pages = file->link_pages.pairs.items;
    uint32_t page = pages && pages[file->last_page].key == key ? file->last_page
                                                               : map_get(&file->link_pages, key);
    if (page == NO_ID)
        map_put(&file->link_pages, key, page = (uint32_t)file->link_pages.pairs.count);
    file->last_page = page;
    return 1 + page * PAGE_LINKS + (uint32_t)correlation % PAGE_LINKS;
}

bool nsight_take_times(struct nsight_file *file, int64_t *start, int64_t *end)
{
    if (*start < -LARGEST_FIXED / 2 || *end < *start || *end > LARGEST_FIXED / 2) {
        file->without_times++;
        return false;
    }
    *start += file->base;
    *end += file->base;
    file->time = time_union(file->time, (struct time_range){*start, *end});
    return true;
}
