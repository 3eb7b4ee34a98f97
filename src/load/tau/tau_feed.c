#include "load/tau/tau_feed.h"

#include "base/error.h"
#include "base/text.h"
#include "load/tau/tau_xml.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 16 << 10, LONGEST_CHARACTER = 4 };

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

/* Reads a block, and a few more bytes if it would end inside a UTF-8 character. */
static size_t read_characters(struct input *input, char block[BLOCK_BYTES + LONGEST_CHARACTER])
{
    size_t size = input_read(input, block, BLOCK_BYTES);
    for (size_t most = size + LONGEST_CHARACTER - 1; size && size < most; size++) {
        struct bytes next = input_peek(input);
        if (!next.size || (*next.at & 0xc0) != 0x80)
            break;
        input_read(input, block + size, 1);
    }
    return size;
}

/* Returns a new string without the NULs, and with U+FFFD for other characters that XML forbids. */
static char *as_xml_text(char *block, size_t size)
{
    size_t kept = 0;
    for (size_t at = 0; at < size; at++) {
        unsigned char byte = (unsigned char)block[at];
        if (byte >= ' ' || byte == '\n' || byte == '\t' || byte == '\r')
            block[kept++] = block[at];
        else if (byte)
            block[kept++] = '\xff';
    }
    block[kept] = '\0';
    char *text = text_valid(block);
    for (char *at = text; (at = strstr(at, "\xef\xbf")); at += 3)
        if (at[2] == '\xbe' || at[2] == '\xbf')
            at[2] = '\xbd';
    return text;
}

bool tau_feed_blocks(struct xml *xml, struct input *input)
{
    char block[BLOCK_BYTES + LONGEST_CHARACTER];
    skip_to_first_block(xml, input);
    for (size_t size; !failed(input->error) && (size = read_characters(input, block));) {
        char *text = as_xml_text(block, size);
        xml_feed(xml, text, strlen(text));
        free(text);
    }
    return !failed(input->error);
}
