#include "load/cube/archive.h"

#include "base/error.h"
#include "base/scan.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The size of a tar block, and the offsets and sizes of the fields in a member's header. */
enum { BLOCK = 512, SIZE_AT = 124, SIZE_BYTES = 12, TYPE_AT = 156, MAGIC_AT = 257 };

static bool is_header(const unsigned char *block)
{
    return memcmp(block + MAGIC_AT, "ustar", strlen("ustar")) == 0;
}

/* Whether a block holds only zeros and white space. Zeros end an archive, and an editor or a
 * transfer may have added a newline. */
static bool is_padding(const unsigned char *block, size_t size)
{
    while (size && (!block[size - 1] || isspace(block[size - 1])))
        size--;
    return !size;
}

static struct member member_from_header(const unsigned char *header)
{
    struct member member = {0};
    size_t prefix_size = memcmp(header, "./", 2) == 0 ? 2 : 0;
    memcpy(member.name, header + prefix_size, MEMBER_NAME_BYTES - prefix_size);
    return member;
}

static bool read_size(const unsigned char *header, uint64_t *size)
{
    char field[SIZE_BYTES + 1] = {0};
    char *end;
    memcpy(field, header + SIZE_AT, SIZE_BYTES);
    *size = strtoull(field, &end, 8);
    return is_digit(*skip_blanks(field)) && !*skip_blanks(end);
}

/* A pax extended header gives the size of the next member, if that is too large for the octal
 * field. Returns 0 if it gives no size. */
static uint64_t read_pax_size(struct bytes records)
{
    static const char key[] = " size=";
    const unsigned char *found = memmem(records.at, records.size, key, strlen(key));
    uint64_t size = 0;
    for (const unsigned char *at = found ? found + strlen(key) : NULL;
         at && at < records.at + records.size && is_digit((char)*at); at++)
        size = size * 10 + *at - '0';
    return size;
}

static bool is_file(const unsigned char *header)
{
    return header[TYPE_AT] == '0' || !header[TYPE_AT];
}

static uint64_t round_up_to_block(uint64_t size)
{
    return (size + BLOCK - 1) / BLOCK * BLOCK;
}

bool archive_is_cube(struct bytes head)
{
    uint64_t size;
    for (uint64_t at = 0; bytes_in_bounds(head, at, 1, BLOCK);
         at += BLOCK + round_up_to_block(size)) {
        if (!is_header(head.at + at) || !read_size(head.at + at, &size))
            return false;
        if (!is_file(head.at + at))
            continue;
        struct member first = member_from_header(head.at + at);
        const char *suffix = first.name + strspn(first.name, "0123456789");
        return suffix > first.name
                   ? strcmp(suffix, ".data") == 0 || strcmp(suffix, ".index") == 0
                   : strcmp(suffix, "remapping.spec") == 0 || strcmp(suffix, "anchor.xml") == 0;
    }
    return false;
}

/* A member starts with its name, so each side may be a member or a bare name. */
static int by_name(const void *left, const void *right)
{
    return strcmp(left, right);
}

bool archive_read_members(struct archive *archive, struct error *error)
{
    struct bytes all = archive->bytes;
    uint64_t pax_size = 0;
    size_t empty_blocks = 0;
    for (uint64_t at = 0; at < all.size; at += BLOCK) {
        const unsigned char *header = all.at + at;
        size_t left = all.size - at;
        bool follows_end = empty_blocks >= 2;
        empty_blocks = is_padding(header, left < BLOCK ? left : BLOCK) ? empty_blocks + 1 : 0;
        if (empty_blocks)
            continue;
        /* tar ignores anything after the two blocks of zeros that end an archive. So does this
         * reader, unless another header follows: then the zeros are damage, so it reads on. */
        if (follows_end && !memmem(header, left, "ustar", strlen("ustar")))
            break;
        if (left < BLOCK)
            return archive_fail(archive, header, error, "truncated in the header of a member");
        uint64_t size = pax_size;
        if (!is_header(header) || (!pax_size && !read_size(header, &size)))
            return archive_fail(archive, header, error, "damaged: expected a tar header");
        struct member member = member_from_header(header);
        if (!bytes_in_bounds(all, at + BLOCK, size, 1))
            return archive_fail(archive, header, error, "truncated: the file ends inside %s",
                                member.name);
        member.bytes = (struct bytes){header + BLOCK, size};
        pax_size = header[TYPE_AT] == 'x' ? read_pax_size(member.bytes) : 0;
        if (is_file(header))
            array_push(&archive->members, member);
        at += round_up_to_block(size);
    }
    array_sort(&archive->members, by_name);
    return true;
}

const struct member *archive_find(const struct archive *archive, const char *name)
{
    return archive->members.count ? bsearch(name, archive->members.items, archive->members.count,
                                            sizeof(struct member), by_name)
                                  : NULL;
}
