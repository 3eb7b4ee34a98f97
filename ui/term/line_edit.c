#include "ui/term/line_edit.h"

#include "base/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

static bool is_utf8_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static size_t previous_character(const struct line_edit *line, size_t at)
{
    while (at && is_utf8_continuation(line->text[--at]))
        continue;
    return at;
}

static size_t next_character(const struct line_edit *line, size_t at)
{
    while (line->text[at] && is_utf8_continuation(line->text[++at]))
        continue;
    return at;
}

static size_t word_start(const struct line_edit *line)
{
    size_t at = line->cursor;
    while (at && line->text[at - 1] == ' ')
        at--;
    while (at && line->text[at - 1] != ' ')
        at--;
    return at;
}

static bool delete_range(struct line_edit *line, size_t start, size_t end)
{
    memmove(line->text + start, line->text + end, strlen(line->text + end) + 1);
    line->cursor = start;
    return start < end;
}

static bool insert(struct line_edit *line, key_code key)
{
    char bytes[MB_LEN_MAX];
    int size = key < FUNCTION_KEY(0) && iswprint((wint_t)key) ? wctomb(bytes, (wchar_t)key) : 0;
    if (size <= 0 || strlen(line->text) + (size_t)size >= sizeof line->text)
        return false;
    char *at = line->text + line->cursor;
    memmove(at + size, at, strlen(at) + 1);
    memcpy(at, bytes, (size_t)size);
    line->cursor += (size_t)size;
    return true;
}

bool line_edit_key(struct line_edit *line, key_code key)
{
    size_t at = line->cursor;
    /* clang-format off */
    switch (key) {
    case FUNCTION_KEY(KEY_LEFT): case CONTROL('B'):
        line->cursor = previous_character(line, at); return false;
    case FUNCTION_KEY(KEY_RIGHT): case CONTROL('F'):
        line->cursor = next_character(line, at); return false;
    case FUNCTION_KEY(KEY_HOME): case CONTROL('A'): line->cursor = 0; return false;
    case FUNCTION_KEY(KEY_END): case CONTROL('E'): line->cursor = strlen(line->text); return false;
    case FUNCTION_KEY(KEY_DC): case CONTROL('D'):
        return delete_range(line, at, next_character(line, at));
    case FUNCTION_KEY(KEY_BACKSPACE): return delete_range(line, previous_character(line, at), at);
    case CONTROL('W'): return delete_range(line, word_start(line), at);
    case CONTROL('U'): return delete_range(line, 0, at);
    case CONTROL('K'): return delete_range(line, at, strlen(line->text));
    default: return insert(line, key);
    }
    /* clang-format on */
}

void line_edit_set(struct line_edit *line, const char *text)
{
    snprintf(line->text, sizeof line->text, "%s", text);
    line->cursor = strlen(line->text);
}

int line_edit_paint(const struct line_edit *line, struct pen *pen)
{
    enum { RIGHT_MARGIN = 4 }; /* room for the cursor and an ellipsis */
    size_t start = line->cursor;
    int width = 0;
    for (; start && width + RIGHT_MARGIN < pen_room(pen); start = previous_character(line, start)) {
        char *character = format_text("%.*s", (int)(start - previous_character(line, start)),
                                      line->text + previous_character(line, start));
        width += paint_width(character);
        free(character);
    }
    int column = pen->x + width;
    paint(pen, STYLE_PLAIN, line->text + start);
    return column;
}
