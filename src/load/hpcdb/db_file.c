#include "load/hpcdb/db_file.h"

#include "base/limits.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TAG_AT = 0x0a, TAG_SIZE = 4, SECTIONS_AT = 0x10 };
enum { SECTION_SIZE = 16, FOOTER_SIZE = 8, KNOWN_MAJOR = 4 };

/* Far above any measurement, and small enough that no sum overflows. */
static const double MAX_VALUE = 1e200;

static const struct {
    const char *name, *tag, *footer;
    size_t sections;
} kinds[DB_KIND_COUNT] = {
    [DB_META] = {"meta.db", "meta", "_meta.db", 8},
    [DB_PROFILE] = {"profile.db", "prof", "_prof.db", 2},
    [DB_CCT] = {"cct.db", "ctxt", "__ctx.db", 1},
    [DB_TRACE] = {"trace.db", "trce", "trace.db", 1},
};

enum db_kind db_detect_kind(struct bytes head)
{
    if (head.size < TAG_AT + TAG_SIZE || !bytes_start_with(head, DB_MAGIC))
        return DB_KIND_COUNT;
    enum db_kind which = DB_META;
    while (which < DB_KIND_COUNT && memcmp(head.at + TAG_AT, kinds[which].tag, TAG_SIZE) != 0)
        which++;
    return which;
}

const char *db_kind_name(enum db_kind which)
{
    return kinds[which].name;
}

bool db_open(struct db_file *file, char *path, enum db_kind which, struct error *error)
{
    file->path = path;
    if (!bytes_map(&file->bytes, path, error))
        return false;
    struct bytes bytes = file->bytes;
    bool is_gzipped = bytes_start_with(bytes, "\x1f\x8b");
    if (is_gzipped)
        return fail(error, "%s: compressed, but a database is read in place; gunzip it", path);
    if (bytes.size >= SECTIONS_AT && db_detect_kind(bytes) != which)
        return fail_at_byte(error, path, 0, "not the %s of a format 4 database", kinds[which].name);
    if (bytes.size >= SECTIONS_AT && bytes.at[DB_MAJOR_AT] != KNOWN_MAJOR)
        return fail_at_byte(error, path, DB_MAJOR_AT, "version %u.%u is not read, only version %d",
                            bytes.at[DB_MAJOR_AT], bytes.at[DB_MINOR_AT], KNOWN_MAJOR);
    if (bytes.size < SECTIONS_AT + kinds[which].sections * SECTION_SIZE + FOOTER_SIZE ||
        memcmp(bytes.at + bytes.size - FOOTER_SIZE, kinds[which].footer, FOOTER_SIZE) != 0)
        return fail_at_byte(error, path, bytes.size, "truncated or unfinished: it has no footer");
    return true;
}

void db_close(struct db_file *file)
{
    bytes_unmap(&file->bytes);
    free(file->path);
    file->path = NULL;
}

db_record db_deref(const struct db_file *file, db_record field, size_t size, struct error *error)
{
    return db_pointer(field) ? db_deref_required(file, field, size, error) : NULL;
}

db_record db_deref_required(const struct db_file *file, db_record field, size_t size,
                            struct error *error)
{
    uint64_t offset = db_pointer(field);
    if (offset && bytes_in_bounds(file->bytes, offset, 1, size))
        return file->bytes.at + offset;
    db_fail(file, field, error, "damaged: a pointer %s",
            offset ? "leads out of the file" : "is missing");
    return NULL;
}

db_record db_section(const struct db_file *file, unsigned section, size_t size, struct error *error)
{
    /* The header has a size and then a pointer for each section. */
    db_record pair = file->bytes.at + SECTIONS_AT + (size_t)section * SECTION_SIZE;
    return db_deref_required(file, pair + sizeof(uint64_t), size, error);
}

const char *db_string(const struct db_file *file, db_record field, struct error *error)
{
    db_record text = db_deref(file, field, 1, error);
    if (!text)
        return "";
    size_t left = file->bytes.size - (size_t)(text - file->bytes.at);
    if (memchr(text, '\0', left > LIMIT_NAME_BYTES ? LIMIT_NAME_BYTES + 1 : left))
        return (const char *)text;
    if (left > LIMIT_NAME_BYTES)
        db_fail(file, text, error, "past the limit of %d bytes in a name", LIMIT_NAME_BYTES);
    else
        db_fail(file, text, error, "damaged: a string has no end");
    return "";
}

struct db_array db_read_array_strided(const struct db_file *file, db_record record,
                                      db_record stride_record, const struct db_layout *layout,
                                      struct error *error)
{
    struct db_array none = {file->bytes.at, 0, layout->element_size};
    uint64_t count = record ? db_number(record + layout->count_at, layout->count_width) : 0;
    if (!count)
        return none;
    uint64_t offset = db_pointer(record + layout->pointer_at);
    uint64_t stride = layout->stride_width
                          ? db_number(stride_record + layout->stride_at, layout->stride_width)
                          : layout->element_size;
    if (stride < layout->element_size)
        db_fail(file, stride_record + layout->stride_at, error,
                "its %s have %" PRIu64 " bytes instead of %u: it is damaged or in a draft of the "
                "format; run a released hpcprof again",
                layout->what, stride, layout->element_size);
    else if (!offset || !bytes_in_bounds(file->bytes, offset, count, stride))
        db_fail(file, record, error, "damaged: %" PRIu64 " %s do not fit in the file", count,
                layout->what);
    else
        return (struct db_array){file->bytes.at + offset, count, stride};
    return none;
}

struct db_array db_read_array(const struct db_file *file, db_record record,
                              const struct db_layout *layout, struct error *error)
{
    return db_read_array_strided(file, record, record, layout, error);
}

struct db_block db_read_block(const struct db_file *file, db_record record, enum db_kind which,
                              struct error *error)
{
    static const struct {
        struct db_layout index, values;
    } layouts[DB_KIND_COUNT] = {
        [DB_PROFILE] = {{"contexts", 0x18, 0x10, 4, .element_size = 12},
                        {"values", 8, 0, 8, .element_size = 10}},
        [DB_CCT] = {{"metrics", 0x18, 0x10, 2, .element_size = 10},
                    {"values", 8, 0, 8, .element_size = 12}},
    };
    return (struct db_block){file, db_read_array(file, record, &layouts[which].index, error),
                             db_read_array(file, record, &layouts[which].values, error)};
}

/* Returns the eight bytes that follow an element's key. */
static db_record payload(struct db_array array, uint64_t position)
{
    return db_element(array, position + 1) - sizeof(uint64_t);
}

/* Returns the key's position, or the array's count if it is absent. */
static uint64_t find_key(struct db_array array, uint32_t key)
{
    uint64_t low = 0;
    for (uint64_t high = array.count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (db_key(array, middle) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < array.count && db_key(array, low) == key ? low : array.count;
}

struct db_array db_range_at(const struct db_block *block, uint64_t position, struct error *error)
{
    struct db_array index = block->index;
    struct db_array values = block->values;
    bool is_last = position + 1 == index.count;
    uint64_t first = db_pointer(payload(index, position));
    uint64_t end = is_last ? values.count : db_pointer(payload(index, position + 1));
    if (first <= end && end <= values.count &&
        (is_last || db_key(index, position) < db_key(index, position + 1)))
        return (struct db_array){db_element(values, first), end - first, values.stride};
    db_fail(block->file, db_element(index, position), error, "damaged: an index is out of order");
    return (struct db_array){values.first, 0, values.stride};
}

struct db_array db_find_range(const struct db_block *block, uint32_t key, struct error *error)
{
    uint64_t position = find_key(block->index, key);
    return position < block->index.count ? db_range_at(block, position, error)
                                         : (struct db_array){0};
}

double db_value_at(const struct db_block *block, struct db_array range, uint64_t position,
                   struct error *error)
{
    db_record field = payload(range, position);
    double value = read_double(field, ENDIAN_LITTLE);
    if (position && db_key(range, position - 1) >= db_key(range, position))
        db_fail(block->file, field, error, "damaged: values are out of order");
    else if (!islessequal(fabs(value), MAX_VALUE))
        db_fail(block->file, field, error, "damaged: %g is not a valid cost", value);
    else if (fabs(value) >= DBL_MIN) /* hpcprof leaves a stray 5e-324 here and there */
        return value;
    return 0;
}

double db_find_value(const struct db_block *block, uint32_t range_key, uint32_t key,
                     struct error *error)
{
    struct db_array range = db_find_range(block, range_key, error);
    uint64_t position = find_key(range, key);
    return position < range.count ? db_value_at(block, range, position, error) : 0;
}
