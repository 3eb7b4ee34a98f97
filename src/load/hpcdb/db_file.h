/* Bounds-checked access to one mapped file of a database. A db_record points into the mapping, and
 * is known to have as many bytes as the caller asked for. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum db_kind { DB_META, DB_PROFILE, DB_CCT, DB_TRACE, DB_KIND_COUNT };

#define DB_MAGIC "HPCTOOLKIT"
enum { DB_MAJOR_AT = 0x0e, DB_MINOR_AT = 0x0f }; /* the file offsets of the format's version */

struct db_file {
    char *path;
    struct bytes bytes;
};

typedef const unsigned char *db_record;

struct db_array {
    db_record first;
    uint64_t count, stride;
};

/* Says where a record keeps the pointer, count and stride of an array. Each `x_at` is a byte offset
 * in the record, and each `x_width` a size in bytes. */
struct db_layout {
    const char *what; /* a plural, for messages */
    uint8_t pointer_at, count_at, count_width, stride_at, stride_width;
    /* How many bytes each element must have. This is also the stride if `stride_width` is 0. */
    uint8_t element_size;
};

/* Returns DB_KIND_COUNT if the first bytes are not those of any kind. */
enum db_kind db_detect_kind(struct bytes head);
/* Returns the file's usual name, such as "meta.db". */
const char *db_kind_name(enum db_kind which);

/* Takes ownership of `path`, even on failure. */
bool db_open(struct db_file *file, char *path, enum db_kind which, struct error *error);
void db_close(struct db_file *file);

static inline uint64_t db_number(db_record at, size_t width)
{
    return read_unsigned(at, width, ENDIAN_LITTLE);
}

/* Reads a pointer field, which holds an offset from the start of the file. */
static inline uint64_t db_pointer(db_record at)
{
    return db_number(at, sizeof(uint64_t));
}

static inline db_record db_element(struct db_array array, uint64_t position)
{
    return array.first + position * array.stride;
}

#define db_fail(file, record, error, ...)                                                          \
    fail_at_byte(error, (file)->path, (uint64_t)((record) - (file)->bytes.at), __VA_ARGS__)

/* Returns the record that a pointer field points to, or NULL for a null pointer or on failure. */
db_record db_deref(const struct db_file *file, db_record field, size_t size, struct error *error);
/* Like db_deref, but a null pointer is a failure. */
db_record db_deref_required(const struct db_file *file, db_record field, size_t size,
                            struct error *error);
/* Returns the first record of a section, or NULL on failure. */
db_record db_section(const struct db_file *file, unsigned section, size_t size,
                     struct error *error);
/* Returns the string that a pointer field points to, or "" for a null pointer or on failure. */
const char *db_string(const struct db_file *file, db_record field, struct error *error);

/* Returns the array that `record` describes. It is empty if `record` is NULL, or on failure. */
struct db_array db_read_array(const struct db_file *file, db_record record,
                              const struct db_layout *layout, struct error *error);
/* Like db_read_array, but the stride is read from `stride_record`. */
struct db_array db_read_array_strided(const struct db_file *file, db_record record,
                                      db_record stride_record, const struct db_layout *layout,
                                      struct error *error);

/* A sparse table: an array of values, and an index of ranges in it. This is one profile of
 * profile.db, or one context of cct.db. Each element of either array is a key followed by eight
 * bytes. */
struct db_block {
    const struct db_file *file;
    struct db_array index, values;
};

/* `which` is DB_PROFILE or DB_CCT. */
struct db_block db_read_block(const struct db_file *file, db_record record, enum db_kind which,
                              struct error *error);
/* These two return the values of one entry of the index, chosen by its position or its key. */
struct db_array db_range_at(const struct db_block *block, uint64_t position, struct error *error);
struct db_array db_find_range(const struct db_block *block, uint32_t key, struct error *error);

/* An element of 10 bytes starts with a 2-byte key, and one of 12 bytes with a 4-byte key. */
static inline uint32_t db_key(struct db_array array, uint64_t position)
{
    db_record element = db_element(array, position);
    return (uint32_t)(array.stride == 10 ? db_number(element, 2) : db_number(element, 4));
}

/* Returns the value at a position of one of the block's ranges, or 0 on failure. */
double db_value_at(const struct db_block *block, struct db_array range, uint64_t position,
                   struct error *error);
/* Looks up the range by its key and then the value by its key. Returns 0 if there is none. */
double db_find_value(const struct db_block *block, uint32_t range_key, uint32_t key,
                     struct error *error);
