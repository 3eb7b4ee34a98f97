/* JSON, read one value at a time. After a failure, or where the input stops early, every call acts
 * as if its object or array had ended: ask json_is_sound. */
#pragma once

#include "base/array.h"
#include "base/input.h"

#include <string.h>

enum json_kind {
    JSON_NOTHING,
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING,
    JSON_WORD, /* a number, true, null and their like, not yet checked */
};

enum { JSON_KEY_BYTES = 24 };

struct json_scan {
    struct input *input; /* whose `line` is kept up */
    ARRAY(char) buffer;  /* a NUL follows its bytes */
    char *at;
    ARRAY(char) closers; /* of what is open */
    bool is_first;       /* nothing has been read in the innermost of them */
    bool has_stopped;    /* by a failure, or by an early end */

    bool is_drained; /* the buffer holds the end of the input */

    /* A reader may set these after opening. */
    bool keeps_escapes; /* in values, for it to call json_unescape later */
    /* The writer pastes text into JSON as it is: a string may hold raw quotes and newlines, and a
     * value may be missing or a bare N/A. */
    bool is_lenient;

    /* The last string or word, until the next call. Only a string ends in a NUL. */
    const char *text;
    size_t size;

    char key[JSON_KEY_BYTES]; /* the start of the last one */
    size_t key_size;
};

void json_open(struct json_scan *json, struct input *input);
void json_close(struct json_scan *json);

/* Reads a string or a word, or enters an object or an array. */
enum json_kind json_value(struct json_scan *json);

/* Move to the next value of the innermost object or array, or else leave that. */
bool json_member(struct json_scan *json);
bool json_element(struct json_scan *json);

/* Leaves what is open until only so many are. */
void json_leave(struct json_scan *json, size_t depth);
void json_skip(struct json_scan *json);

/* Skips a value unless it is a string or a word other than null or nothing. */
bool json_scalar(struct json_scan *json);
/* Skips a value unless it is an object, which is entered. */
bool json_enter_object(struct json_scan *json);

/* In place; returns the new size. An escape that JSON lacks stays as it is. */
size_t json_unescape(char *text);
bool json_has_unknown_escape(const char *text);

/* For a probe: whether a key, given with its quotes, stands anywhere in the text. */
bool json_text_has_key(const char *text, const char *quoted);

/* Fails if anything but blanks is left. */
void json_expect_end(struct json_scan *json);

static inline bool json_is_sound(const struct json_scan *json)
{
    return !json->has_stopped;
}

static inline bool json_key_is(const struct json_scan *json, const char *key)
{
    return json->key_size == strlen(key) && memcmp(json->key, key, strlen(key)) == 0;
}

#define json_fail(json, ...) ((json)->has_stopped = true, input_fail((json)->input, __VA_ARGS__))
