#include "base/text.h"

#include "base/memory.h"

#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define REPLACEMENT "\xef\xbf\xbd"
enum { LAST_CODE_POINT = 0x10ffff };

/* The size of the character that starts here, or 0 if it is invalid. This uses iconv because that
 * does not depend on the locale. */
static size_t character_size(iconv_t decoder, const char *at)
{
    wchar_t code = 0;
    char *in = (char *)at;
    char *out = (char *)&code;
    size_t in_left = strnlen(at, 4);
    size_t out_left = sizeof code;
    iconv(decoder, &in, &in_left, &out, &out_left);
    return (uint32_t)code <= LAST_CODE_POINT ? (size_t)(in - at) : 0;
}

size_t text_control_at(const char *at, unsigned *code)
{
    const unsigned char *bytes = (const unsigned char *)at;
    *code = bytes[0];
    if (bytes[0] < 0x20 || bytes[0] == 0x7f)
        return 1;
    /* The C1 controls are U+0080 to U+009F. */
    if (bytes[0] == 0xc2) {
        *code = bytes[1];
        return *code < 0xa0 ? 2 : 0;
    }
    if (bytes[0] != 0xe2)
        return 0;
    *code = 0x2000 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU);
    /* These are the line and paragraph separators, and the bidirectional controls. */
    return (*code >= 0x2028 && *code <= 0x202e) || (*code >= 0x2066 && *code <= 0x2069) ? 3 : 0;
}

static char *replace_unsafe_characters(const char *text, bool replace_controls)
{
    const char *at = text;
    while ((*at >= ' ' && *at <= '~') || (*at == '\n' && !replace_controls))
        at++;
    if (!*at)
        return duplicate(text, (size_t)(at - text) + 1, 1);

    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        out_of_memory();
    char *clean = allocate(strlen(text) + 1, strlen(REPLACEMENT));
    char *out = clean;
    for (size_t size; *text; text += size ? size : 1) {
        unsigned code;
        size = *text & 0x80 ? character_size(decoder, text) : 1;
        if (!size || (replace_controls && text_control_at(text, &code)))
            out = stpcpy(out, REPLACEMENT);
        else
            out = mempcpy(out, text, size);
    }
    iconv_close(decoder);
    return clean;
}

char *text_to_valid_utf8(const char *text)
{
    return replace_unsafe_characters(text, false);
}

char *text_sanitize(const char *text)
{
    return replace_unsafe_characters(text, true);
}

int text_width(const char *text)
{
    size_t size = strlen(text);
    wchar_t *wide = allocate(size + 1, sizeof *wide);
    size_t count = mbstowcs(wide, text, size + 1);
    int width = count == (size_t)-1 ? -1 : wcswidth(wide, count);
    free(wide);
    return width < 0 ? (int)size : width;
}
