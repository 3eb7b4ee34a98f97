/* A wrapper for libxml2's push parser. It reads only the bytes that it is fed, refuses a document
 * that declares entities, and reports errors with a file and a line. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

/* The text is not NUL-terminated, but a number never runs on past an attribute's value. `at` is
 * NULL if the text is absent. */
struct xml_text {
    const char *at;
    size_t size;
};

/* A start tag, valid only during the callback. Names with a namespace prefix are given as "". */
struct xml_element {
    const char *name;
    size_t attribute_count;
    const unsigned char *const *attributes; /* five each: name, prefix, URI, value, value's end */
};

/* A callback stops the parser by returning false, after calling xml_fail to give the cause. */
struct xml_handler {
    bool (*start)(void *state, const struct xml_element *element);
    bool (*end)(void *state, const char *name);
    /* Gets text and CDATA in pieces; may be NULL. */
    bool (*text)(void *state, struct xml_text text);
};

struct xml;

/* `path` is for messages. All arguments must outlive the parser. */
struct xml *xml_new(const struct xml_handler *handler, void *state, const char *path,
                    struct error *error);
void xml_free(struct xml *xml);

/* Parses the next bytes, which may end anywhere. Returns false once anything has failed. */
bool xml_feed(struct xml *xml, const void *bytes, size_t size);
/* Ends the document, and fails as "truncated" if it is not complete. */
bool xml_finish(struct xml *xml);

/* For parsing a fragment: opens an element around what follows, without calling the handler's
 * `start`. If the fragment closes the element, `end` is called as usual. */
bool xml_assume_open(struct xml *xml, const char *name);
/* Ends a fragment, and fails as "truncated" unless only the outermost assumed element is open. */
bool xml_finish_fragment(struct xml *xml);
/* Whether the handler has been given all input so far, which does not end inside a tag or comment.
 * Call it only inside an element, at a point where the input ends or continues with "<". */
bool xml_is_between_tags(struct xml *xml);

/* Returns the number of open elements. In a callback, that includes the current one. */
size_t xml_depth(const struct xml *xml);
uint64_t xml_line(const struct xml *xml);
/* Sets the number of the current line. */
void xml_set_line(struct xml *xml, uint64_t line);

/* Fails at the parser's line, and returns false. */
bool xml_fail(struct xml *xml, const char *format, ...) PRINTF_LIKE(2, 3);

static inline const char *xml_attribute_name(const struct xml_element *element, size_t i)
{
    const unsigned char *const *attribute = element->attributes + 5 * i;
    return attribute[1] ? "" : (const char *)attribute[0];
}

static inline struct xml_text xml_attribute_value(const struct xml_element *element, size_t i)
{
    const unsigned char *const *attribute = element->attributes + 5 * i;
    return (struct xml_text){(const char *)attribute[3], (size_t)(attribute[4] - attribute[3])};
}

struct xml_text xml_attribute(const struct xml_element *element, const char *name);

static inline bool xml_text_is(struct xml_text text, const char *literal)
{
    return text.at && text.size == strlen(literal) && memcmp(text.at, literal, text.size) == 0;
}
