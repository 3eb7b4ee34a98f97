/* XML as a stream of events: libxml2's push parser, set up so that it reads nothing but the bytes
 * it is fed, expands no entity of the document's own, and fails with a file and a line. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

/* No NUL follows the text, but a character that ends a number does. `at` is NULL if absent. */
struct xml_text {
    const char *at;
    size_t size;
};

/* Valid during the callback. Names with a namespace prefix are given as "". */
struct xml_element {
    const char *name;
    size_t attribute_count;
    const unsigned char *const *attributes; /* libxml2's five pointers for each */
};

/* A callback that returns false stops the parser; xml_fail words the cause. */
struct xml_handler {
    bool (*start)(void *state, const struct xml_element *element);
    bool (*end)(void *state, const char *name);
    bool (*text)(void *state, struct xml_text text); /* in parts, CDATA too; may be NULL */
};

struct xml;

/* `path` is for messages. All arguments must outlive the parser. */
struct xml *xml_new(const struct xml_handler *handler, void *state, const char *path,
                    struct error *error);
void xml_free(struct xml *xml);

/* Any number of bytes, cut anywhere. False once anything has failed. */
bool xml_feed(struct xml *xml, const void *bytes, size_t size);
/* The end of the document; fails as "truncated" if it is not complete. */
bool xml_finish(struct xml *xml);

/* For text that is no whole document: opens an element around what follows, without a callback. */
bool xml_assume_open(struct xml *xml, const char *name);
/* The end of such text; fails as "truncated" unless only the first such element is still open. */
bool xml_finish_inside(struct xml *xml);
/* Whether all that was fed has been reported, and ends in no tag, comment or the like. To be asked
 * only inside an element, where the input ends or goes on with "<". */
bool xml_is_at_rest(struct xml *xml);

/* The open elements. In a callback, its own element is one of them. */
size_t xml_depth(const struct xml *xml);
uint64_t xml_line(const struct xml *xml);
/* Numbers the line that the parser is in. */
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
