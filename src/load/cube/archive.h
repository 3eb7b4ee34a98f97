/* Reads the tar archive that holds a report. Cube's own writer gets checksums and padding wrong, so
 * neither is checked. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"

enum { MEMBER_NAME_BYTES = 100 };

/* A file in the archive. */
struct member {
    char name[MEMBER_NAME_BYTES + 1];
    struct bytes bytes;
};

struct archive {
    const char *path; /* for messages */
    struct bytes bytes;
    ARRAY(struct member) members; /* sorted by name */
};

/* Whether the bytes start a tar archive whose first file is named like a member of a report. */
bool archive_is_cube(struct bytes head);

/* Fills in `members` from `bytes`. */
bool archive_read_members(struct archive *archive, struct error *error);

/* Returns NULL if no member has that name. */
const struct member *archive_find(const struct archive *archive, const char *name);

/* Fails with a message that gives the offset of `place`, a pointer into the archive. */
#define archive_fail(archive, place, error, ...)                                                   \
    fail_at_byte(error, (archive)->path, (uint64_t)((place) - (archive)->bytes.at), __VA_ARGS__)
