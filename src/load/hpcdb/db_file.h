/* One mapped file of a database, and checked access to the records in it.
 * A record is a pointer into the map, with as many bytes behind it as were asked for. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum db_kind { DB_META, DB_PROFILE, DB_CCT, DB_TRACE, DB_KINDS };

#define DB_MAGIC "HPCTOOLKIT"
enum { DB_MAJOR_AT = 0x0e, DB_MINOR_AT = 0x0f };

struct db_file {
    char *path;
    struct bytes bytes;
};

typedef const unsigned char *db_record;

struct db_array {
    db_record first;
    uint64_t count, stride;
};

/* Where a record keeps the pointer, the count and the stride of an array. */
struct db_layout {
    const char *what; /* a plural, for messages */
    uint8_t pointer_at, count_at, count_width, stride_at, stride_width;
    uint8_t size; /* of an element as we know it; with no stride_width, the stride too */
};

/* DB_KINDS if the file's first bytes name none. */
enum db_kind db_kind_of(struct bytes head);
const char *db_kind_name(enum db_kind which);

/* Takes the path over, also when it fails. */
bool db_open(struct db_file *file, char *path, enum db_kind which, struct error *error);
void db_close(struct db_file *file);

static inline uint64_t db_number(db_record at, size_t width)
{
    return read_unsigned(at, width, LITTLE_END);
}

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

/* What a field points to. NULL for a null pointer, and on failure. */
db_record db_follow(const struct db_file *file, db_record field, size_t size, struct error *error);
/* The same, where a null pointer is a failure. */
db_record db_require(const struct db_file *file, db_record field, size_t size, struct error *error);
/* The first record of a section. */
db_record db_section(const struct db_file *file, unsigned section, size_t size,
                     struct error *error);
/* Empty for a null pointer, and on failure. */
const char *db_string(const struct db_file *file, db_record field, struct error *error);

/* Empty on failure, and for a NULL holder. */
struct db_array db_array_of(const struct db_file *file, db_record holder,
                            const struct db_layout *layout, struct error *error);
/* The same, with the stride kept in another record. */
struct db_array db_array_strided(const struct db_file *file, db_record holder, db_record strides,
                                 const struct db_layout *layout, struct error *error);

/* Values with an index of ranges into them: a profile of profile.db, or a context of cct.db.
 * An element of either array is a key and then eight bytes. */
struct db_block {
    const struct db_file *file;
    struct db_array index, values;
};

struct db_block db_block_of(const struct db_file *file, db_record holder, enum db_kind which,
                            struct error *error);
/* The values of the index's entry at a position, and those of the entry with a key. */
struct db_array db_range_at(const struct db_block *block, uint64_t position, struct error *error);
struct db_array db_range_of(const struct db_block *block, uint32_t key, struct error *error);

static inline uint32_t db_key(struct db_array array, uint64_t position)
{
    db_record element = db_element(array, position);
    return (uint32_t)(array.stride == 10 ? db_number(element, 2) : db_number(element, 4));
}

/* 0 on failure. */
double db_value_at(const struct db_block *block, struct db_array range, uint64_t position,
                   struct error *error);
/* The value under two keys; 0 if there is none. */
double db_value_of(const struct db_block *block, uint32_t range_key, uint32_t key,
                   struct error *error);
