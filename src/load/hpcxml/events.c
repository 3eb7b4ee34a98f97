#include "load/hpcxml/events.h"

#include "base/scan.h"
#include "load/hpcxml/attributes.h"
#include "load/id_table.h"
#include "load/xml.h"
#include "model/profile.h"

const char *tag_name(enum tag tag)
{
    static const char *const names[] = {
        [TAG_UNKNOWN] = "", [TAG_VALUE] = "M",     [TAG_FRAME] = "PF",    [TAG_PR] = "Pr",
        [TAG_CALL] = "C",   [TAG_LOOP] = "L",      [TAG_STATEMENT] = "S", [TAG_MODULE] = "LM",
        [TAG_FILE] = "F",   [TAG_PROCEDURE] = "P", [TAG_ALIEN] = "A",
    };
    return names[tag];
}

/* The attributes that matter, found in one pass. */
struct attributes {
    struct xml_text id, trace_id, line, name, file, module, alien;
};

static struct attributes collect_attributes(const struct xml_element *element)
{
    struct attributes found = {0};
    for (size_t i = 0; i < element->attribute_count; i++) {
        const char *name = xml_attribute_name(element, i);
        struct xml_text text = xml_attribute_value(element, i);
        if (name[0] == 'l' && name[1] == 'm' && !name[2])
            found.module = text;
        if (name[0] == 'i' && name[1] == 't' && !name[2])
            found.trace_id = text;
        if (!name[0] || name[1])
            continue;
        if (name[0] == 'i')
            found.id = text;
        else if (name[0] == 'l')
            found.line = text;
        else if (name[0] == 'n')
            found.name = text;
        else if (name[0] == 'f')
            found.file = text;
        else if (name[0] == 'a')
            found.alien = text;
    }
    return found;
}

static inline uint32_t look_up(const struct id_table *table, struct xml_text text)
{
    uint64_t id;
    return attribute_id(text, &id) ? id_table_get(table, id) : NO_ID;
}

/* The text is an id in the table, or else the name itself. Without the attribute, `name` is NO_ID.
 * Returns false if a name must be interned but the decoder has no profile. */
static bool decode_name(const struct decoder *decoder, const struct id_table *table,
                        struct xml_text text, name_id *name)
{
    *name = look_up(table, text);
    if (*name != NO_ID || !text.at)
        return true;
    if (!decoder->profile)
        return false;
    *name = profile_intern_bytes(decoder->profile, text.at, text.size);
    return true;
}

static bool decode_routine(const struct decoder *decoder, struct xml_text text,
                           struct start_tag *start_tag)
{
    start_tag->routine = look_up(&decoder->tables->routine_by_id, text);
    if (start_tag->routine != NO_ID || !text.size)
        return true;
    if (!decoder->profile)
        return false;
    start_tag->name = profile_intern_bytes(decoder->profile, text.at, text.size);
    return true;
}

/* Reads "12", or the first number of "12-30". A negative line becomes 0, which means unknown. */
static bool decode_line(struct xml_text text, uint32_t *line)
{
    if (!text.size)
        return true;
    const char *at = skip_blanks(text.at);
    uint64_t first;
    uint64_t last;
    bool negative = *at == '-';
    at += negative;
    if (!scan_decimal(&at, &first) || first > UINT32_MAX)
        return false;
    *line = negative ? 0 : (uint32_t)first;
    if (*at == '-') {
        at++;
        if (!scan_decimal(&at, &last))
            return false;
    }
    return attribute_rest_is_blank(text, at);
}

bool decode_start_tag(const struct decoder *decoder, enum tag tag,
                      const struct xml_element *element, struct start_tag *start_tag)
{
    const struct tables *tables = decoder->tables;
    struct attributes found = collect_attributes(element);
    uint64_t id = NO_ID;
    if (found.id.at && !attribute_id(found.id, &id))
        return attribute_fail(decoder->xml, element, "i", "a whole number");
    uint64_t trace_id = attribute_id_or(found.trace_id, NO_ID);
    *start_tag = (struct start_tag){
        .tag = tag,
        .routine = NO_ID,
        .is_alien = tag == TAG_ALIEN || attribute_id_or(found.alien, 0) != 0,
        .id = id < NO_ID ? (uint32_t)id : NO_ID,
        .trace_id = trace_id < NO_ID ? (uint32_t)trace_id : NO_ID,
    };
    if (!decode_line(found.line, &start_tag->line))
        return attribute_fail(decoder->xml, element, "l", "a line number");

    if (tag == TAG_MODULE)
        found.module = found.name;
    else if (tag == TAG_FILE)
        found.file = found.name;
    else if (!decode_routine(decoder, found.name, start_tag))
        return false;
    return decode_name(decoder, &tables->files, found.file, &start_tag->file) &&
           decode_name(decoder, &tables->modules, found.module, &start_tag->module);
}

bool decode_value(const struct decoder *decoder, const struct xml_element *element,
                  struct value *value)
{
    struct xml_text column = {0};
    struct xml_text amount = {0};
    for (size_t i = 0; i < element->attribute_count; i++) {
        const char *name = xml_attribute_name(element, i);
        if (name[0] == 'n' && !name[1])
            column = xml_attribute_value(element, i);
        else if (name[0] == 'v' && !name[1])
            amount = xml_attribute_value(element, i);
    }
    value->column = look_up(&decoder->tables->columns.by_id, column);
    if (value->column == NO_ID)
        return attribute_fail(decoder->xml, element, "n", "in the metric table");
    return attribute_real(amount, &value->amount) ||
           attribute_fail(decoder->xml, element, "v", "a finite number");
}
