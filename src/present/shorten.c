#include "present/shorten.h"

#include "base/memory.h"
#include "base/scan.h"
#include "base/text.h"
#include "model/readable.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool ends_operator(const char *name, const char *at)
{
    while (at > name && at[-1] == '<')
        at--;
    return at - name >= 8 && strncmp(at - 8, "operator", 8) == 0;
}

/* The end of the bracket that opens here, or NULL. Not `<program root>`, nor `operator<<`. */
static const char *bracket_end(const char *name, const char *at, const char *brackets)
{
    if (*at != brackets[0] || at == name || at[-1] == ' ' || (at[-1] == ':' && *at == '(') ||
        (*at == '<' && ends_operator(name, at)))
        return NULL;
    for (int depth = 0; *at; at++) {
        depth += (*at == brackets[0]) - (*at == brackets[1] && at[-1] != '-');
        if (!depth)
            return at;
    }
    return at;
}

static void empty_brackets(char *name, const char *brackets, const char *ellipsis)
{
    char *original = format_text("%s", name);
    char *out = name;
    for (const char *at = original; *at;) {
        const char *end = bracket_end(original, at, brackets);
        *out++ = *at++;
        if (end && (size_t)(end - at) >= strlen(ellipsis)) {
            out = stpcpy(out, ellipsis);
            at = end;
        }
    }
    *out = '\0';
    free(original);
}

static void drop_module(char *name)
{
    char *module = strstr(name, " [");
    if (module && module > name && ends_with(name, "]"))
        *module = '\0';
}

/* Of "wait (/lib/threading.py:295)" and "Source /usr/include/stdio.h", the folders say least. */
static void drop_folders(char *name)
{
    char *first = strchr(name, '/');
    if (first && first > name && strchr(" (", first[-1]) && strchr(first + 1, '/'))
        memmove(first, strrchr(first, '/') + 1, strlen(strrchr(first, '/')));
}

/* Whether a part of a qualified name would look the same in any number of procedures. */
static bool tells_nothing(const char *part)
{
    return !*part || strchr("{<(", *part) || starts_with(part, "operator") ||
           starts_with(part, "_FUN") || starts_with(part, "$_") || starts_with(part, "'lambda");
}

/* Where the longest tail that fits starts, at a separator; but never past the last telling part.
 * Bytes stand in for columns here: measuring every tail would take quadratic time. */
static const char *longest_tail(const char *name, int width)
{
    size_t size = strlen(name);
    size_t excess = size - (size_t)text_width(name);
    const char *tail = name;
    int depth = 0;
    for (const char *at = name; *at && size - (size_t)(tail - name) > (size_t)width + excess;
         at++) {
        depth += (*at == '{') - (*at == '}' && depth);
        if (at > name && !depth &&
            (*at == '/' ? at[1] != '\0' : starts_with(at, "::") && !tells_nothing(at + 2)))
            tail = at;
    }
    return tail;
}

/* "loop at heat.c:25" and "<unknown> 0x4f2" differ from their like at the end, so the middle goes.
 */
static char *keep_number(char *text, int width, const char *ellipsis)
{
    const char *number = text + strlen(text);
    while (number > text && isxdigit((unsigned char)number[-1]))
        number--;
    size_t mark = number - text > 2 && number[-1] == 'x' && number[-2] == '0'
                      ? 2
                      : number > text && number[-1] == ':' && is_digit(*number);
    number -= mark;
    int head = width - text_width(ellipsis) - (int)strlen(number);
    if (!mark || head < 2 || head >= number - text || text[head] & 0x80 ||
        text_width(text) <= width)
        return text;
    char *shorter = format_text("%.*s%s%s", head, text, ellipsis, number);
    free(text);
    return shorter;
}

char *shorten_name(const char *name, const char *file, int width, const char *ellipsis)
{
    char *readable = readable_name(shown_name(name), file);
    char *text = text_inert(readable);
    free(readable);
    if (text_width(text) > width)
        empty_brackets(text, "<>", ellipsis);
    if (text_width(text) > width)
        empty_brackets(text, "()", ellipsis);
    if (text_width(text) > width)
        drop_module(text);
    if (text_width(text) > width)
        drop_folders(text);
    if (text_width(text) <= width)
        return text;
    int room = width - text_width(ellipsis);
    const char *tail = longest_tail(text, room > 0 ? room : 0);
    /* Where even the last part does not fit, the room goes to that and not to the sign of a cut. */
    bool is_tight =
        starts_with(tail, "::") && (int)strcspn(tail, "<(") + text_width(ellipsis) > room;
    char *shorter =
        format_text("%s%s", tail > text && !is_tight ? ellipsis : "", tail + (is_tight ? 2 : 0));
    free(text);
    return keep_number(shorter, width, ellipsis);
}

char *shorten_clip(char *text, int width, const char *ellipsis)
{
    if (text_width(text) <= width)
        return text;
    ellipsis = width > text_width(ellipsis) ? ellipsis : "";
    /* No character has more than four bytes for a column. */
    size_t size = strnlen(text, 4 * (size_t)(width > 0 ? width : 0));
    for (text[size] = '\0'; size && text_width(text) + text_width(ellipsis) > width;
         text[size] = '\0')
        while (--size && (text[size] & 0xc0) == 0x80)
            continue;
    char *clipped = format_text("%s%s", text, ellipsis);
    free(text);
    return clipped;
}
