#include "load/tau/tau_feed.h"

#include "base/error.h"
#include "base/text.h"
#include "load/tau/tau_xml.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 16 << 10, MAX_UTF8_BYTES = 4 };

/* Skips any text before the first block, such as a banner. */
static void skip_to_first_block(struct xml *xml, struct input *input)
{
    struct bytes head = input_peek(input);
    const unsigned char *start = memmem(head.at, head.size, TAU_XML_START, strlen(TAU_XML_START));
    uint64_t line = 1;
    for (size_t left = start ? (size_t)(start - head.at) : 0; left; left--) {
        char skipped = 0;
        input_read(input, &skipped, 1);
        line += skipped == '\n';
    }
    xml_set_line(xml, line);
}

/* Reads a chunk, and a few more bytes if it would end inside a UTF-8 character. */
static size_t read_chunk(struct input *input, char chunk[CHUNK_BYTES + MAX_UTF8_BYTES])
{
    size_t size = input_read(input, chunk, CHUNK_BYTES);
    for (size_t max_size = size + MAX_UTF8_BYTES - 1; size && size < max_size; size++) {
        struct bytes next = input_peek(input);
        if (!next.size || (*next.at & 0xc0) != 0x80)
            break;
        input_read(input, chunk + size, 1);
    }
    return size;
}

/* Returns a new string without the NULs, and with U+FFFD for other characters that XML forbids. */
static char *sanitize_for_xml(char *chunk, size_t size)
{
    size_t kept = 0;
    for (size_t at = 0; at < size; at++) {
        unsigned char byte = (unsigned char)chunk[at];
        if (byte >= ' ' || byte == '\n' || byte == '\t' || byte == '\r')
            chunk[kept++] = chunk[at];
        else if (byte)
            chunk[kept++] = '\xff'; /* invalid UTF-8, which text_to_valid_utf8 replaces */
    }
    chunk[kept] = '\0';
    char *text = text_to_valid_utf8(chunk);
    /* XML also forbids U+FFFE and U+FFFF. */
    for (char *at = text; (at = strstr(at, "\xef\xbf")); at += 3)
        if (at[2] == '\xbe' || at[2] == '\xbf')
            at[2] = '\xbd';
    return text;
}

bool tau_feed_blocks(struct xml *xml, struct input *input)
{
    char chunk[CHUNK_BYTES + MAX_UTF8_BYTES];
    skip_to_first_block(xml, input);
    for (size_t size; !failed(input->error) && (size = read_chunk(input, chunk));) {
        char *text = sanitize_for_xml(chunk, size);
        xml_feed(xml, text, strlen(text));
        free(text);
    }
    return !failed(input->error);
}
