#include "load/hpcxml/piece.h"

#include "base/limits.h"
#include "load/hpcxml/document.h"
#include "load/hpcxml/events.h"
#include "load/xml.h"

#include <string.h>

struct piece_parser {
    struct piece *piece; /* NULL while only the prolog is checked */
    struct decoder decoder;
    bool in_value;
};

/* Lists the end tags that the piece has no start tags for, skipping the values (<M>). Returns false
 * if such a tag is unknown, or any tag is cut off. This quick scan knows nothing of comments and
 * quotes; if they mislead it, the parser or piece_matches_scopes rejects the piece. */
static bool find_outer_end_tags(struct piece *piece)
{
    const char *end = piece->text.items + piece->text.count;
    size_t depth = 0;
    for (const char *at = piece->text.items; (at = memchr(at, '<', (size_t)(end - at)));) {
        if (++at == end || *at == 'M')
            continue;
        const char *tag_end = memchr(at, '>', (size_t)(end - at));
        if (!tag_end)
            return false;
        if (*at != '/') {
            bool stays_open = tag_end[-1] != '/' && *at != '!' && *at != '?';
            depth += stays_open;
        } else if (at[1] != 'M' && depth) {
            depth--;
        } else if (at[1] != 'M') {
            array_push(&piece->outer_end_tags, tag_from_text(at + 1, (size_t)(tag_end - at - 1)));
            if (array_last(&piece->outer_end_tags) == TAG_UNKNOWN)
                return false;
        }
        at = tag_end;
    }
    return true;
}

static bool on_start(void *state, const struct xml_element *element)
{
    struct piece_parser *parser = state;
    struct piece *piece = parser->piece;
    enum tag tag = tag_from_name(element->name);
    if (!piece || parser->in_value || tag == TAG_UNKNOWN)
        return false;
    if (tag == TAG_VALUE) {
        struct value value;
        if (!decode_value(&parser->decoder, element, &value))
            return false;
        array_push(&piece->events, (struct piece_event){EVENT_VALUE, value.column, value.amount});
        parser->in_value = true;
        return true;
    }
    struct start_tag start_tag;
    if (!decode_start_tag(&parser->decoder, tag, element, &start_tag))
        return false;
    array_push(&piece->events, (struct piece_event){.kind = EVENT_OPEN});
    array_push(&piece->start_tags, start_tag);
    return true;
}

static bool on_end(void *state, const char *name)
{
    struct piece_parser *parser = state;
    if (parser->in_value) {
        parser->in_value = false;
        return true;
    }
    array_push(&parser->piece->events, (struct piece_event){.kind = EVENT_CLOSE});
    return tag_from_name(name) != TAG_UNKNOWN;
}

static struct xml *start_inside_root(struct piece_parser *parser, struct bytes prolog,
                                     struct error *error)
{
    static const struct xml_handler handler = {on_start, on_end, NULL};
    struct xml *xml = xml_new(&handler, parser, "", error);
    xml_feed(xml, prolog.at, prolog.size);
    xml_assume_open(xml, EXPERIMENT_ROOT);
    return xml;
}

bool piece_prolog_is_complete(struct bytes prolog)
{
    struct error error = {0};
    struct piece_parser parser = {0};
    struct xml *xml = start_inside_root(&parser, prolog, &error);
    bool is_complete = xml_is_between_tags(xml) && xml_depth(xml) == 1;
    xml_free(xml);
    return is_complete;
}

void piece_parse(struct piece *piece, const struct piece_context *context)
{
    piece->outer_end_tags.count = piece->events.count = piece->start_tags.count = 0;
    piece->is_usable = piece->ends_before_tag && find_outer_end_tags(piece);
    if (!piece->is_usable)
        return;

    /* Errors are dropped here. The document's parser meets them again, and knows the right line. */
    struct error error = {0};
    struct piece_parser parser = {piece, {.tables = context->tables}, false};
    struct xml *xml = parser.decoder.xml = start_inside_root(&parser, context->prolog, &error);
    for (size_t i = piece->outer_end_tags.count; i--;)
        xml_assume_open(xml, tag_name(piece->outer_end_tags.items[i]));
    piece->is_usable = xml_is_between_tags(xml);
    xml_set_line(xml, 0); /* so that the last line's number is the count of newlines */
    piece->is_usable &= xml_feed(xml, piece->text.items, piece->text.count) &&
                        xml_is_between_tags(xml) && !parser.in_value;
    piece->newlines = xml_line(xml);
    xml_free(xml);
}

bool piece_matches_scopes(const struct piece *piece, const struct scopes *scopes)
{
    enum { ELEMENTS_BESIDE_SCOPES = 3 }; /* the root, the section, and a value */
    size_t depth = scopes->levels.count;
    if (!piece->is_usable || piece->outer_end_tags.count >= depth ||
        depth + piece->start_tags.count + ELEMENTS_BESIDE_SCOPES > LIMIT_DEPTH)
        return false;
    array_each (tag, &piece->outer_end_tags)
        if (*tag != scopes->levels.items[--depth].tag)
            return false;
    return true;
}

void piece_apply(const struct piece *piece, struct scopes *scopes)
{
    size_t opened = 0;
    array_each (event, &piece->events) {
        if (event->kind == EVENT_VALUE) {
            scopes_add(scopes, (struct value){event->column, event->amount});
        } else if (event->kind == EVENT_CLOSE) {
            scopes_close(scopes);
        } else {
            scopes_open(scopes, &piece->start_tags.items[opened++]);
        }
    }
}

void piece_free(struct piece *piece)
{
    array_free(&piece->text);
    array_free(&piece->outer_end_tags);
    array_free(&piece->events);
    array_free(&piece->start_tags);
}
