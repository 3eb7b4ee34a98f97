#include "load/json_scan.h"

#include "base/bytes.h"
#include "base/limits.h"
#include "base/scan.h"

#include <ctype.h>
#include <string.h>

enum {
    BLOCK_BYTES = 128 << 10,
    MAX_LENIENT_BYTES = 8 << 10, /* the longest string in which raw quotes are accepted */
    QUOTE_LOOKAHEAD_BYTES = 256, /* how far guess_closing_quote looks past its first candidate */
};

static char *buffer_end(const struct json_scan *json)
{
    return json->buffer.items + json->buffer.count;
}

/* Reads more input, and keeps the bytes from `at` on. Returns false at the end of the input. */
static bool refill(struct json_scan *json)
{
    size_t kept = (size_t)(buffer_end(json) - json->at);
    if (kept > LIMIT_LINE_BYTES)
        return json_fail(json, "a value is longer than the limit of %d MiB",
                         LIMIT_LINE_BYTES >> 20);
    memmove(json->buffer.items, json->at, kept);
    /* A long value is rescanned after each refill, so larger reads keep the time linear. */
    size_t wanted = BLOCK_BYTES + kept / 2;
    array_reserve(&json->buffer, kept + wanted + JSON_KEY_BYTES);
    json->at = json->buffer.items;
    json->buffer.count = kept + input_read(json->input, json->at + kept, wanted);
    /* The zeros let skip_plain and json_member read a fixed number of bytes past the end. */
    memset(buffer_end(json), 0, JSON_KEY_BYTES);
    json->has_read_all = json->buffer.count < kept + wanted;
    return json->buffer.count > kept;
}

void json_open(struct json_scan *json, struct input *input)
{
    *json = (struct json_scan){.input = input};
    array_reserve(&json->buffer, (size_t)BLOCK_BYTES);
    json->at = json->buffer.items;
    refill(json);
    input->line = 1;
    if (starts_with(json->at, "\xef\xbb\xbf"))
        json->at += 3;
}

void json_close(struct json_scan *json)
{
    array_free(&json->buffer);
    array_free(&json->closers);
}

enum { NO_BYTE = -1 };

static int peek_after_blanks(struct json_scan *json)
{
    while (!json->has_stopped) {
        char *at = json->at;
        for (; *at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'; at++)
            json->input->line += *at == '\n';
        json->at = at;
        if (at < buffer_end(json))
            return (unsigned char)*at;
        json->has_stopped = !refill(json);
    }
    return NO_BYTE;
}

/* Skips white space, and returns the next byte without consuming it, or NO_BYTE once the scan has
 * stopped. */
static inline int peek(struct json_scan *json)
{
    json->at += *json->at == ' ';
    int next = (unsigned char)*json->at;
    return next > ' ' && !json->has_stopped ? next : peek_after_blanks(json);
}

/* Returns false. An early end sets no error, since the caller decides whether to accept a truncated
 * file. */
static bool fail_unexpected(struct json_scan *json, int found, const char *expected)
{
    if (found == NO_BYTE)
        return false;
    return found > ' ' && found <= '~'
               ? json_fail(json, "not JSON: expected %s, but found '%c'", expected, found)
               : json_fail(json, "not JSON: expected %s, but found the byte 0x%02x", expected,
                           (unsigned)found);
}

/* Finds the first quote, backslash or control character, eight bytes at a time. The zeros after the
 * buffer end the search. */
static inline char *skip_plain(char *at)
{
    const uint64_t ones = 0x0101010101010101U;
    for (;; at += sizeof(uint64_t)) {
        uint64_t word = read_unsigned((const unsigned char *)at, sizeof word, ENDIAN_LITTLE);
        uint64_t quotes = word ^ ones * '"';
        uint64_t slashes = word ^ ones * '\\';
        /* A byte's top bit is set if a subtraction borrowed in it. `~word` rules out non-ASCII
         * bytes. */
        uint64_t found = ((quotes - ones) | (slashes - ones) | (word - ones * ' ')) & ~word;
        if (found & ones << 7)
            return at + __builtin_ctzll(found & ones << 7) / 8;
    }
}

static bool scan_code_unit(const char **at, uint32_t *unit)
{
    char digits[5] = "";
    for (size_t i = 0; i < 4; i++)
        if (!isxdigit((unsigned char)(digits[i] = (*at)[i])))
            return false;
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    *at += 4;
    return true;
}

/* Reads what follows "\u". A lone surrogate or a NUL becomes the replacement character. */
static bool scan_code_point(const char **at, uint32_t *code)
{
    enum {
        HIGH_SURROGATE = 0xd800,
        LOW_SURROGATE = 0xdc00,
        SURROGATE_COUNT = 0x400,
        REPLACEMENT = 0xfffd
    };
    if (!scan_code_unit(at, code))
        return false;
    const char *next = *at;
    uint32_t low;
    if (*code - HIGH_SURROGATE < SURROGATE_COUNT && scan_literal(&next, "\\u") &&
        scan_code_unit(&next, &low) && low - LOW_SURROGATE < SURROGATE_COUNT) {
        *code = 0x10000 + (*code - HIGH_SURROGATE) * SURROGATE_COUNT + (low - LOW_SURROGATE);
        *at = next;
    } else if (!*code || *code - HIGH_SURROGATE < 2 * SURROGATE_COUNT) {
        *code = REPLACEMENT;
    }
    return true;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char lead_bytes[] = {0, 0xc0, 0xe0, 0xf0};
    int trailing_bytes = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
    *out++ = (char)(lead_bytes[trailing_bytes] | code >> 6 * trailing_bytes);
    while (trailing_bytes--)
        *out++ = (char)(0x80 | (code >> 6 * trailing_bytes & 0x3f));
    return out;
}

static const char escape_letters[] = "\"\\/bfnrt";

bool json_has_unknown_escape(const char *text)
{
    for (uint32_t unit; (text = strchr(text, '\\'));) {
        if (text[1] && strchr(escape_letters, text[1]))
            text += 2;
        else if (!scan_literal(&text, "\\u") || !scan_code_unit(&text, &unit))
            return true;
    }
    return false;
}

size_t json_unescape(char *text)
{
    static const char escaped_chars[] = "\"\\/\b\f\n\r\t";
    char *out = text;
    for (const char *at = text; *at;) {
        const char *letter = *at == '\\' && at[1] ? strchr(escape_letters, at[1]) : NULL;
        const char *next = at;
        uint32_t code;
        if (letter) {
            *out++ = escaped_chars[letter - escape_letters];
            at += 2;
        } else if (scan_literal(&next, "\\u") && scan_code_point(&next, &code)) {
            out = put_utf8(out, code);
            at = next;
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
    return (size_t)(out - text);
}

/* Returns the closing quote, or NULL if the buffer had to be refilled or the scan has stopped. */
static char *find_quote(struct json_scan *json, char *at, bool *has_escapes)
{
    for (; *at != '"'; at = skip_plain(at + 1)) {
        if (at == buffer_end(json)) {
            json->has_stopped = !refill(json);
            return NULL;
        }
        if (*at == '\n' || !*at) {
            json_fail(json, *at ? "not JSON: a string does not end on its line"
                                : "a NUL byte in text: the file is damaged");
            return NULL;
        }
        *has_escapes |= *at == '\\';
        at += *at == '\\' && (at[1] == '"' || at[1] == '\\');
    }
    return at;
}

static inline bool finish_string(struct json_scan *json, char *quote, bool unescapes)
{
    char *text = json->at + 1;
    json->text = text;
    json->at = quote + 1;
    *quote = '\0';
    json->size = unescapes ? json_unescape(text) : (size_t)(quote - text);
    return true;
}

static inline bool read_string(struct json_scan *json, bool keeps_escapes)
{
    bool has_escapes = false;
    char *quote = skip_plain(json->at + 1);
    while (*quote != '"' && !(quote = find_quote(json, quote, &has_escapes))) {
        if (json->has_stopped)
            return false;
        quote = skip_plain(json->at + 1);
    }
    return finish_string(json, quote, has_escapes && !keeps_escapes);
}

static inline const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

/* Whether the text after this quote is what JSON allows after a value, or the end of the buffer. */
static inline bool may_end_value(const struct json_scan *json, const char *quote)
{
    char closer = array_last(&json->closers);
    const char *next = skip_space(quote + 1);
    if (*next != ',')
        return *next == closer || !*next;
    next = skip_space(next + 1);
    return closer == ']' || *next == '"' || *next == '}' || !*next;
}

/* Whether the next string ends on its line with a quote that may end a value. A string that
 * reaches the end of the buffer passes too. */
static inline bool is_valid_string(const struct json_scan *json)
{
    char *at = skip_plain(json->at + 1);
    while (*at && *at != '"' && *at != '\n')
        at = skip_plain(at + 1 + (*at == '\\' && at[1]));
    return !*at || (*at == '"' && may_end_value(json, at));
}

/* Guesses where an unescaped string ends. It prefers the first quote that could end a value and has
 * an even number of quotes before it, and otherwise takes the first that could end a value. The
 * search stops at the "ph" key of the next trace event. */
static char *guess_closing_quote(const struct json_scan *json)
{
    char *first = NULL;
    bool are_paired = true;
    ptrdiff_t limit = MAX_LENIENT_BYTES;
    for (char *at = json->at + 1; *at && at - json->at < limit && !starts_with(at, "\"ph\":");
         at++) {
        if (*at != '"')
            continue;
        if (may_end_value(json, at) && are_paired)
            return at;
        if (may_end_value(json, at) && !first) {
            first = at;
            limit = at - json->at + QUOTE_LOOKAHEAD_BYTES;
        }
        are_paired = !are_paired;
    }
    return first;
}

static bool read_lenient_string(struct json_scan *json)
{
    if (buffer_end(json) - json->at < MAX_LENIENT_BYTES && !json->has_read_all)
        refill(json);
    char *quote = is_valid_string(json) ? NULL : guess_closing_quote(json);
    if (!quote)
        return read_string(json, json->keeps_escapes);
    for (const char *at = json->at; at < quote; at++)
        json->input->line += *at == '\n';
    return finish_string(json, quote, false);
}

static inline bool is_word_char(char c)
{
    bool is_letter = (unsigned)(c | ' ') - 'a' < 26;
    return is_digit(c) || c == '.' || is_letter || c == '-' || c == '+';
}

static bool read_word(struct json_scan *json)
{
    for (;;) {
        char *end = json->at;
        while (is_word_char(*end))
            end++;
        if (json->is_lenient && *end == '/') /* as in N/A */
            end += strcspn(end, ",]}\" \r\n");
        if (end < buffer_end(json)) {
            json->text = json->at;
            json->size = (size_t)(end - json->at);
            json->at = end;
            bool may_be_missing = json->is_lenient && (*end == ',' || *end == '}');
            return json->size || may_be_missing ||
                   fail_unexpected(json, (unsigned char)*end, "a value");
        }
        json->has_stopped = !refill(json);
        if (json->has_stopped)
            return false;
    }
}

enum json_kind json_value(struct json_scan *json)
{
    int next = peek(json);
    json->is_first = next == '{' || next == '[';
    if (next == '"' && json->is_lenient && json->closers.count)
        return read_lenient_string(json) ? JSON_STRING : JSON_NOTHING;
    if (next == '"')
        return read_string(json, json->keeps_escapes) ? JSON_STRING : JSON_NOTHING;
    if (!json->is_first)
        return next != NO_BYTE && read_word(json) ? JSON_WORD : JSON_NOTHING;
    if (json->closers.count == LIMIT_JSON_DEPTH) {
        json_fail(json, "past the limit of %d levels of JSON", LIMIT_JSON_DEPTH);
        return JSON_NOTHING;
    }
    json->at++;
    array_push(&json->closers, next == '{' ? '}' : ']');
    return next == '{' ? JSON_OBJECT : JSON_ARRAY;
}

/* Moves past the comma before the next item, or past the closer, and returns whether an item
 * follows. It accepts a trailing comma, which programs that append to their output often leave. */
static inline bool next_item(struct json_scan *json, char closer)
{
    int next = peek(json);
    if (!json->is_first && next != closer) {
        if (next != ',')
            return fail_unexpected(json, next, closer == '}' ? "',' or '}'" : "',' or ']'");
        json->at++;
        next = peek(json);
    }
    if (next != closer)
        return next != NO_BYTE;
    json->at++;
    json->closers.count--;
    json->is_first = false;
    return false;
}

bool json_element(struct json_scan *json)
{
    return next_item(json, ']');
}

bool json_member(struct json_scan *json)
{
    if (!next_item(json, '}'))
        return false;
    if (*json->at != '"')
        return fail_unexpected(json, (unsigned char)*json->at, "a key in quotes");
    if (!read_string(json, false))
        return false;
    memcpy(json->key, json->text, JSON_KEY_BYTES);
    json->key_size = json->size;
    int next = peek(json);
    json->at += next == ':';
    return next == ':' || fail_unexpected(json, next, "':'");
}

void json_skip_to_depth(struct json_scan *json, size_t depth)
{
    while (json->closers.count > depth && !json->has_stopped)
        if (array_last(&json->closers) == '}' ? json_member(json) : json_element(json))
            json_value(json);
}

void json_skip(struct json_scan *json)
{
    size_t depth = json->closers.count;
    json_value(json);
    json_skip_to_depth(json, depth);
}

bool json_scalar(struct json_scan *json)
{
    size_t depth = json->closers.count;
    enum json_kind kind = json_value(json);
    json_skip_to_depth(json, depth);
    return kind == JSON_STRING || (kind == JSON_WORD && json->size &&
                                   !(json->size == 4 && memcmp(json->text, "null", 4) == 0));
}

bool json_enter_object(struct json_scan *json)
{
    size_t depth = json->closers.count;
    if (json_value(json) == JSON_OBJECT)
        return true;
    json_skip_to_depth(json, depth);
    return false;
}

void json_expect_end(struct json_scan *json)
{
    fail_unexpected(json, peek(json), "the end of the file");
}

bool json_text_has_key(const char *text, const char *quoted)
{
    const char *key = strstr(text, quoted);
    const char *after = key ? key + strlen(quoted) : "";
    return after[strspn(after, " \t\r\n")] == ':';
}
