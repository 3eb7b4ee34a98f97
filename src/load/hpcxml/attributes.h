/* Reads names and numbers from attribute values. Blanks around a number are allowed. */
#pragma once

#include "base/scan.h"
#include "load/xml.h"
#include "model/profile.h"

/* Returns the attribute's value as an interned name, or NO_NAME if it is absent or empty. */
static inline name_id attribute_text(struct profile *profile, const struct xml_element *element,
                                     const char *name)
{
    struct xml_text text = xml_attribute(element, name);
    return profile_intern_bytes(profile, text.at, text.size);
}

static inline bool attribute_rest_is_blank(struct xml_text text, const char *at)
{
    while (at < text.at + text.size && is_blank(*at))
        at++;
    return at == text.at + text.size;
}

/* Parses an integer. A negative one wraps around to a huge number. */
static inline bool attribute_id(struct xml_text text, uint64_t *id)
{
    if (!text.size)
        return false;
    const char *at = skip_blanks(text.at);
    bool negative = *at == '-';
    at += negative;
    if (!scan_decimal(&at, id))
        return false;
    if (negative)
        *id = -*id;
    return attribute_rest_is_blank(text, at);
}

static inline bool attribute_real(struct xml_text text, double *value)
{
    if (!text.size)
        return false;
    const char *at = skip_blanks(text.at);
    return scan_real(&at, value) && attribute_rest_is_blank(text, at);
}

static inline uint64_t attribute_id_or(struct xml_text text, uint64_t fallback)
{
    uint64_t id;
    return attribute_id(text, &id) ? id : fallback;
}

/* Fails with the attribute's name and the start of its value. `expected` is like "a number". */
static inline bool attribute_fail(struct xml *xml, const struct xml_element *element,
                                  const char *name, const char *expected)
{
    struct xml_text text = xml_attribute(element, name);
    if (!text.at)
        return xml_fail(xml, "<%s> has no attribute %s", element->name, name);
    return xml_fail(xml, "%s=\"%.*s\" in <%s> is not %s", name,
                    (int)(text.size < 40 ? text.size : 40), text.at, element->name, expected);
}

static inline bool attribute_require_id(struct xml *xml, const struct xml_element *element,
                                        const char *name, uint64_t *id)
{
    return attribute_id(xml_attribute(element, name), id) ||
           attribute_fail(xml, element, name, "a whole number");
}
