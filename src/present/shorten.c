#include "present/shorten.h"

#include "base/memory.h"
#include "base/scan.h"
#include "base/text.h"
#include "model/readable.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool follows_operator(const char *name, const char *at)
{
    const size_t size = strlen("operator");
    while (at > name && at[-1] == '<')
        at--;
    return (size_t)(at - name) >= size && strncmp(at - size, "operator", size) == 0;
}

/* If a list of arguments opens at `at`, returns its closing bracket, or the name's end if it has
 * none. Returns NULL for any other character, and for a bracket that is part of the name, as in
 * `<program root>`, `wait (queue.py:9)`, `a::(anonymous namespace)` and `operator<<`. */
static const char *bracket_end(const char *name, const char *at, const char *brackets)
{
    if (*at != brackets[0] || at <= name + (*name == ' ') || (at[-1] == ' ' && at[-2] != '<') ||
        (at[-1] == ':' && *at == '(') || (*at == '<' && follows_operator(name, at)))
        return NULL;
    for (int depth = 0; *at; at++) {
        /* The > of an arrow closes nothing. */
        depth += (*at == brackets[0]) - (*at == brackets[1] && at[-1] != '-');
        if (!depth)
            return at;
    }
    return at;
}

/* Replaces the text between each outermost pair of brackets with the ellipsis, in place, unless
 * that would make the name longer. */
static void elide_brackets(char *name, const char *brackets, const char *ellipsis)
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

static void drop_anonymous_namespaces(char *name)
{
    char *out = name;
    for (const char *at = name; *at;)
        if (!scan_literal(&at, "(anonymous namespace)::"))
            *out++ = *at++;
    *out = '\0';
}

static void drop_module(char *name)
{
    char *module = strstr(name, " [");
    if (module && module > name && ends_with(name, "]"))
        *module = '\0';
}

/* Removes the folders from names such as "wait (/lib/threading.py:295)". */
static void drop_folders(char *name)
{
    char *first = strchr(name, '/');
    if (first && first > name && strchr(" (", first[-1]) && strchr(first + 1, '/'))
        memmove(first, strrchr(first, '/') + 1, strlen(strrchr(first, '/')));
}

/* Whether a part of a qualified name is one that many procedures share, such as "operator()". */
static bool is_generic_part(const char *part)
{
    return !*part || strchr("{<(", *part) || starts_with(part, "operator") ||
           starts_with(part, "_FUN") || starts_with(part, "$_") || starts_with(part, "'lambda");
}

/* Returns the size of the separator here if a name may be cut at it, or else 0. A dot separates the
 * parts of a name in Go, Java and Python, unless it starts a file's extension or a compiler's
 * suffix. */
static size_t separator_size(const char *at)
{
    enum { MAX_EXTENSION = 4 };
    if (*at == '/')
        return at[1] != '\0';
    if (starts_with(at, "::"))
        return is_generic_part(at + 2) ? 0 : 2;
    return *at == '.' && isalpha((unsigned char)at[1]) &&
           strcspn(at + 1, ".:/ )") > MAX_EXTENSION && !starts_with(at, ".func") &&
           !starts_with(at, ".constprop") && !starts_with(at, ".omp_");
}

/* Returns the separator that starts the longest tail that fits, or else the last separator, or
 * `name` if it has none outside braces. This counts bytes and not columns, because measuring every
 * tail would take quadratic time. */
static const char *longest_tail(const char *name, int width)
{
    size_t size = strlen(name);
    size_t extra_bytes = size - (size_t)text_width(name);
    const char *tail = name;
    int depth = 0;
    for (const char *at = name; *at && size - (size_t)(tail - name) > (size_t)width + extra_bytes;
         at++) {
        depth += (*at == '{') - (*at == '}' && depth);
        if (at > name && !depth && separator_size(at))
            tail = at;
    }
    return tail;
}

/* Removes each "(..)" or "<..>" that elide_brackets has left, and a final " const" after one. */
static void drop_elided(char *name, const char *brackets, const char *ellipsis)
{
    char *elided = format_text("%c%s%c", brackets[0], ellipsis, brackets[1]);
    size_t size = strlen(elided);
    char *out = name;
    for (const char *at = name; *at;) {
        bool is_elided = starts_with(at, elided);
        if (is_elided && strcmp(at + size, " const") == 0)
            break;
        if (is_elided)
            at += size;
        else
            *out++ = *at++;
    }
    *out = '\0';
    free(elided);
}

/* Returns a new string with the tail of the name, after an ellipsis or its class. A method alone,
 * such as "insert", says little, so spare width shows its class, or in C++ the class's start. */
static char *prepend_class_name(const char *name, const char *tail, int width, const char *ellipsis)
{
    enum { MIN_LETTERS = 3 };
    const char *class_name = tail;
    while (class_name > name &&
           (isalnum((unsigned char)class_name[-1]) || strchr("_(*)", class_name[-1])))
        class_name--;
    int room = width - text_width(tail);
    bool is_method = *tail != '/' && (class_name == name || strchr(":./", class_name[-1])) &&
                     !strstr(tail + 1, *tail == '.' ? "." : "::");
    if (is_method && class_name < tail && tail - class_name <= room)
        return format_text("%s", class_name);
    if (*tail == '.')
        return format_text("%s%s", ellipsis, tail + 1);
    room -= text_width(ellipsis);
    return format_text("%.*s%s%s", is_method && class_name < tail && room >= MIN_LETTERS ? room : 0,
                       class_name, ellipsis, tail);
}

/* Cuts the middle of names such as "loop at heat.c:25", which differ only in their last number. It
 * takes ownership of the text. */
static char *elide_before_number(char *text, int width, const char *ellipsis)
{
    const char *number = text + strlen(text);
    while (number > text && isxdigit((unsigned char)number[-1]))
        number--;
    /* The number must follow "0x" or a colon, which is kept with it. */
    size_t prefix_size = number - text > 2 && number[-1] == 'x' && number[-2] == '0'
                             ? 2
                             : number > text && number[-1] == ':' && is_digit(*number);
    number -= prefix_size;
    int head_size = width - text_width(ellipsis) - (int)strlen(number);
    if (!prefix_size || head_size < 2 || head_size >= number - text || text[head_size] & 0x80 ||
        text_width(text) <= width)
        return text;
    char *shorter = format_text("%.*s%s%s", head_size, text, ellipsis, number);
    free(text);
    return shorter;
}

char *shorten_name(const char *name, const char *file, int width, const char *ellipsis)
{
    char *readable = readable_name(shown_name(name), file);
    char *text = text_sanitize(readable);
    free(readable);
    if (text_width(text) > width)
        drop_anonymous_namespaces(text);
    if (text_width(text) > width)
        elide_brackets(text, "<>", ellipsis);
    if (text_width(text) > width)
        elide_brackets(text, "()", ellipsis);
    if (text_width(text) > width)
        drop_module(text);
    if (text_width(text) > width)
        drop_folders(text);
    if (text_width(text) > width)
        drop_elided(text, "()", ellipsis);
    if (text_width(text) > width)
        drop_elided(text, "<>", ellipsis);
    if (text_width(text) <= width)
        return text;
    int room = width - text_width(ellipsis);
    const char *tail = longest_tail(text, room > 0 ? room : 0);
    /* If even the last part does not fit, leave out the ellipsis to make room for it. */
    char *shorter = tail == text              ? format_text("%s", text)
                    : text_width(tail) > room ? format_text("%s", tail + separator_size(tail))
                                              : prepend_class_name(text, tail, width, ellipsis);
    free(text);
    return elide_before_number(shorter, width, ellipsis);
}

char *shorten_clip(char *text, int width, const char *ellipsis)
{
    if (text_width(text) <= width)
        return text;
    ellipsis = width > text_width(ellipsis) ? ellipsis : "";
    /* A character needs at most four bytes per column. */
    size_t size = strnlen(text, 4 * (size_t)(width > 0 ? width : 0));
    for (text[size] = '\0'; size && text_width(text) + text_width(ellipsis) > width;
         text[size] = '\0')
        while (--size && (text[size] & 0xc0) == 0x80)
            continue;
    char *clipped = format_text("%s%s", text, ellipsis);
    free(text);
    return clipped;
}
