/* Substrings of a line, and ways to take them apart from either end. */
#pragma once

#include "base/scan.h"

#include <string.h>

#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS "0123456789abcdef"

/* An absent substring has size 0. */
struct span {
    const char *at;
    size_t size;
};

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span span)
{
    return span.at + span.size;
}

/* Drops trailing blanks only. */
static inline struct span span_trimmed(struct span span)
{
    return (struct span){span.at, trimmed_size(span.at, span.size)};
}

static inline bool span_equals(struct span span, const char *text)
{
    return span.size == strlen(text) && memcmp(span.at, text, span.size) == 0;
}

/* Removes the suffix if the span ends in it, and returns whether it did. */
static inline bool cut_suffix(struct span *span, const char *suffix)
{
    size_t size = strlen(suffix);
    if (span->size < size || memcmp(span_end(*span) - size, suffix, size) != 0)
        return false;
    span->size -= size;
    return true;
}

/* Removes trailing characters that are in `set`, and returns their number. */
static inline size_t cut_trailing(struct span *span, const char *set)
{
    size_t size = span->size;
    while (span->size && strchr(set, span->at[span->size - 1]))
        span->size--;
    return size - span->size;
}

/* Whether the span is not empty, and has only characters that are in `set`. */
static inline bool span_is_all(struct span span, const char *set)
{
    return cut_trailing(&span, set) && !span.size;
}

static inline struct span first_word(const char *text)
{
    text = skip_blanks(text);
    return (struct span){text, strcspn(text, " \t")};
}

/* Removes and returns the last word of a text that has no trailing blanks. */
static inline struct span cut_word(struct span *text)
{
    const char *end = span_end(*text);
    const char *start = end;
    while (start > text->at && !is_blank(start[-1]))
        start--;
    *text = span_trimmed(span_between(text->at, start));
    return span_between(start, end);
}

/* Whether the whole word is an unsigned decimal number, which then goes into `value`. */
static inline bool span_is_number(struct span word, uint64_t *value)
{
    const char *at = word.at;
    return scan_decimal(&at, value) && at == span_end(word);
}
