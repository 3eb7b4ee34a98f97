/* A pull parser for JSON. After an error or an early end of the input, every call acts as if its
 * object or array had ended, so check json_is_valid afterwards. */
#pragma once

#include "base/array.h"
#include "base/input.h"

#include <string.h>

enum json_kind {
    JSON_NOTHING, /* an error, or the end of the input */
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_WORD, /* a number, true, false or null; its spelling is not checked */
};

enum { JSON_KEY_BYTES = 24 };

struct json_scan {
    struct input *input; /* its `line` is kept up to date */
    ARRAY(char) buffer;  /* a NUL follows its bytes */
    char *at;            /* the next unread byte in `buffer` */
    ARRAY(char) closers; /* the closing bracket of each open object and array */
    bool is_first;       /* nothing has been read yet in the innermost object or array */
    bool has_stopped;    /* parsing ended in a failure, or the input ended early */

    bool has_read_all; /* the buffer holds the end of the input */

    /* The caller may set these two after json_open. */
    bool keeps_escapes; /* leave escapes in values; the caller uses json_unescape later */
    /* Accept a writer that pastes text into JSON unescaped: a string may contain raw quotes and
     * newlines, and a value may be missing or a bare N/A. */
    bool is_lenient;

    /* The last string or word, until the next call. Only a string ends in a NUL. */
    const char *text;
    size_t size;

    char key[JSON_KEY_BYTES]; /* the last key, cut to fit; it may lack a NUL */
    size_t key_size;          /* that key's full length */
};

void json_open(struct json_scan *json, struct input *input);
void json_close(struct json_scan *json);

/* Reads a string or a word, or enters an object or an array. */
enum json_kind json_value(struct json_scan *json);

/* These move to the next value of the innermost object or array, and json_member reads its key.
 * At the closing bracket, they consume it and return false. */
bool json_member(struct json_scan *json);
bool json_element(struct json_scan *json);

/* Skips ahead until only `depth` objects and arrays are open. */
void json_skip_to_depth(struct json_scan *json, size_t depth);
/* Skips the next value and all that it contains. */
void json_skip(struct json_scan *json);

/* Reads a value, and returns whether it is a string, number or boolean. Others are skipped. */
bool json_scalar(struct json_scan *json);
/* Enters the next value if it is an object. Otherwise skips it and returns false. */
bool json_enter_object(struct json_scan *json);

/* Decodes escapes in place, and returns the new size. Unknown escapes stay as they are. */
size_t json_unescape(char *text);
bool json_has_unknown_escape(const char *text);

/* Whether a colon follows the first occurrence of `quoted`, a key with its quotes. This is for
 * recognising formats. */
bool json_text_has_key(const char *text, const char *quoted);

/* Fails if anything but blanks is left. Afterwards json_is_valid is false even for valid input, so
 * check that first. */
void json_expect_end(struct json_scan *json);

static inline bool json_is_valid(const struct json_scan *json)
{
    return !json->has_stopped;
}

static inline bool json_key_is(const struct json_scan *json, const char *key)
{
    return json->key_size == strlen(key) && memcmp(json->key, key, strlen(key)) == 0;
}

#define json_fail(json, ...) ((json)->has_stopped = true, input_fail((json)->input, __VA_ARGS__))
