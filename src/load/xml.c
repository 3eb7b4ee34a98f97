#include "load/xml.h"

#include "base/limits.h"
#include "base/scan.h"

#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/globals.h>
#include <libxml/parser.h>
#include <libxml/valid.h>
#include <libxml/xmlerror.h>
#include <stdarg.h>
#include <stdlib.h>

/* libxml2 keeps moving the rest of a chunk to the front of its buffer, so small chunks are
 * faster. */
enum { CHUNK_BYTES = 4 << 10 };
/* The prolog gets large chunks, because libxml2 2.9 can misparse a DTD that is split inside a
 * comment. */
enum { PROLOG_CHUNK_BYTES = 256 << 10 };

/* xml_is_between_tags feeds this empty element to the parser as a probe. The parser reports it
 * only if the input so far did not end inside a tag or comment. */
#define PROBE_TAG "proftree-mark"

#if LIBXML_VERSION >= 21200
typedef const xmlError *libxml_error;
#else
typedef xmlError *libxml_error;
#endif

struct xml {
    xmlParserCtxt *parser;
    struct xml_handler handler;
    void *state;
    const char *path;
    struct error *error;

    size_t depth;
    size_t assumed_tags;   /* start tags from xml_assume_open that the parser has yet to report */
    size_t default_count;  /* how many attributes have a default value in the DTD */
    size_t pending_equals; /* the "=" signs so far in a start tag that has not ended */
    uint64_t line_offset;  /* the file's line number minus the parser's, modulo 2^64 */
    bool has_root, is_probing, in_probe, saw_probe, finishing;
};

size_t xml_depth(const struct xml *xml)
{
    return xml->depth;
}

uint64_t xml_line(const struct xml *xml)
{
    return (unsigned)xmlSAX2GetLineNumber(xml->parser) + xml->line_offset;
}

void xml_set_line(struct xml *xml, uint64_t line)
{
    xml->line_offset += line - xml_line(xml);
}

bool xml_fail(struct xml *xml, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *cause = vformat_text(format, arguments);
    va_end(arguments);
    fail_at_line(xml->error, xml->path, xml_line(xml), "%s", cause);
    free(cause);
    return false;
}

static bool fail_as_truncated(struct xml *xml)
{
    return xml_fail(xml, "truncated: the XML ends before it is complete");
}

/* Whether the input has ended, and its unparsed rest has no ">". */
static bool ends_inside_tag(const struct xml *xml)
{
    const xmlParserInput *input = xml->parser->input;
    return xml->finishing &&
           (!input || !input->cur || !memchr(input->cur, '>', (size_t)(input->end - input->cur)));
}

/* The message is a fallback, for a callback that returned false without giving a cause. */
static void stop_parser(struct xml *xml)
{
    xml_fail(xml, "cannot be read");
    xmlStopParser(xml->parser);
}

/* Attributes are limited because libxml2's time is quadratic in their number per element. */
static void fail_on_attribute_limit(struct xml *xml)
{
    xml_fail(xml, "past the limit of %d XML attributes", LIMIT_XML_ATTRIBUTES);
    stop_parser(xml);
}

static void on_start(void *state, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)uri, (void)namespaces, (void)defaulted_count;
    struct xml *xml = state;
    struct xml_element element = {prefix ? "" : (const char *)name, (size_t)attribute_count,
                                  attributes};
    if (xml->is_probing && strcmp(element.name, PROBE_TAG) == 0) {
        xml->in_probe = xml->saw_probe = true;
        return;
    }
    xml->has_root = true;
    xml->pending_equals = 0;
    if (++xml->depth > LIMIT_DEPTH) {
        xml_fail(xml, "elements nest past the limit of %d", LIMIT_DEPTH);
        stop_parser(xml);
    } else if (attribute_count + namespace_count > LIMIT_XML_ATTRIBUTES) {
        fail_on_attribute_limit(xml);
    } else if (ends_inside_tag(xml)) {
        fail_as_truncated(xml); /* libxml2 reports a tag even if its ">" is missing */
        stop_parser(xml);
    } else if (xml->assumed_tags) {
        xml->assumed_tags--;
    } else if (!xml->handler.start(xml->state, &element)) {
        stop_parser(xml);
    }
}

static void on_end(void *state, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)uri;
    struct xml *xml = state;
    if (xml->in_probe) {
        xml->in_probe = false;
        return;
    }
    if (!xml->handler.end(xml->state, prefix ? "" : (const char *)name))
        stop_parser(xml);
    xml->depth--;
}

static void on_text(void *state, const xmlChar *text, int size)
{
    struct xml *xml = state;
    if (!xml->handler.text(xml->state, (struct xml_text){(const char *)text, (size_t)size}))
        stop_parser(xml);
}

/* NOLINTBEGIN(readability-non-const-parameter): libxml2 sets the signature */
static void on_entity(void *state, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    xml_fail(state, "declares the XML entity %.80s; entities are not expanded", name);
    stop_parser(state);
}
/* NOLINTEND(readability-non-const-parameter) */

static void on_attribute_declaration(void *state, const xmlChar *element, const xmlChar *name,
                                     int type, int use, const xmlChar *default_value,
                                     xmlEnumeration *choices)
{
    (void)element, (void)name, (void)type, (void)use;
    struct xml *xml = state;
    xmlFreeEnumeration(choices);
    if (default_value && ++xml->default_count > LIMIT_XML_ATTRIBUTES)
        fail_on_attribute_limit(xml);
}

/* Whether an error is due to truncation. Not every error at the end of the input is, because the
 * parser may report an error from the middle of the file only then. */
static bool is_truncation(const struct xml *xml, libxml_error error)
{
    if (!xml->finishing || (xml->has_root && !xml->depth))
        return false;
    return error->code == XML_ERR_DOCUMENT_END || ends_inside_tag(xml);
}

/* Uses the first line of libxml2's message, without its line numbers, which ignore xml_set_line. */
static void fail_with_message(struct xml *xml, const char *message)
{
    char text[200];
    size_t size = 0;
    while (*message && *message != '\n' && size < sizeof text) {
        const char *after = message;
        uint64_t line;
        if (scan_literal(&after, " line ") && scan_decimal(&after, &line))
            message = after;
        else
            text[size++] = *message++;
    }
    xml_fail(xml, "malformed XML: %.*s", (int)trimmed_size(text, size), text);
}

/* libxml2 often reports a failed allocation as an error in the input, so check errno. */
static void check_memory(void)
{
    if (errno == ENOMEM)
        out_of_memory();
}

static void on_error(void *state, libxml_error error)
{
    struct xml *xml = state;
    check_memory();
    const char *message = error->message ? error->message : "";
    /* Warnings, and errors about namespaces or the DTD's rules, leave the document readable. */
    if (error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE ||
        error->domain == XML_FROM_DTD || error->domain == XML_FROM_VALID)
        return;
    if (is_truncation(xml, error))
        fail_as_truncated(xml);
    else if (strstr(message, "UTF-8") || error->code == XML_ERR_INVALID_ENCODING)
        xml_fail(xml, "malformed XML: a byte that is not UTF-8, or not in the declared encoding");
    else if (!xml->has_root && error->code == XML_ERR_RESERVED_XML_NAME)
        xml_fail(xml, "malformed XML: nothing may come before the <?xml declaration");
    else if (!xml->has_root && error->code == XML_ERR_DOCUMENT_EMPTY)
        xml_fail(xml, "malformed XML: text before the first tag");
    else
        fail_with_message(xml, message);
}

struct xml *xml_new(const struct xml_handler *handler, void *state, const char *path,
                    struct error *error)
{
    /* With libxml2's default handler, or without user data, external entities could read local
     * files. */
    xmlSAXHandler callbacks = {.initialized = XML_SAX2_MAGIC,
                               .startElementNs = on_start,
                               .endElementNs = on_end,
                               .entityDecl = on_entity,
                               .attributeDecl = on_attribute_declaration,
                               .serror = on_error};
    if (handler->text)
        callbacks.characters = callbacks.ignorableWhitespace = callbacks.cdataBlock = on_text;

    struct xml *xml = allocate(1, sizeof *xml);
    *xml = (struct xml){.handler = *handler, .state = state, .path = path, .error = error};
    xmlInitParser();
    xml->parser = xmlCreatePushParserCtxt(&callbacks, xml, NULL, 0, NULL);
    if (!xml->parser)
        out_of_memory();
    /* Without NOENT, "&amp;" in an attribute arrives as "&#38;". */
    xmlCtxtUseOptions(xml->parser, XML_PARSE_NOENT | XML_PARSE_NONET);
    return xml;
}

void xml_free(struct xml *xml)
{
    if (!xml)
        return;
    xmlFreeDoc(xml->parser->myDoc);
    xmlFreeParserCtxt(xml->parser);
    free(xml);
}

static bool parse(struct xml *xml, const char *bytes, size_t size)
{
    if (failed(xml->error))
        return false;
    /* Encoding errors bypass the parser's handler, and would be printed to standard error. */
    xmlSetStructuredErrorFunc(xml, on_error);
    errno = 0;
    if (xmlParseChunk(xml->parser, bytes, (int)size, xml->finishing) != 0 && !failed(xml->error)) {
        check_memory();
        xml_fail(xml, "malformed XML");
    }
    xmlSetStructuredErrorFunc(NULL, NULL);
    return !failed(xml->error);
}

static bool is_inside_start_tag(const struct xml *xml)
{
    const xmlParserInput *input = xml->parser->input;
    return input && input->cur && input->end - input->cur > 1 && input->cur[0] == '<' &&
           !strchr("!?/", input->cur[1]);
}

/* Refuses a tag with too many attributes before the parser has all of it, by counting "=" signs.
 * Values may contain those too, so this catches only tags far past the limit. */
static void check_long_tag(struct xml *xml, const char *chunk, size_t size)
{
    enum { MAX_EQUALS = 200 * LIMIT_XML_ATTRIBUTES };
    if (!is_inside_start_tag(xml) || memchr(chunk, '<', size))
        return;
    for (size_t i = 0; i < size; i++)
        xml->pending_equals += chunk[i] == '=';
    if (xml->pending_equals > MAX_EQUALS)
        fail_on_attribute_limit(xml);
}

bool xml_feed(struct xml *xml, const void *bytes, size_t size)
{
    for (size_t done = 0, chunk; done < size && !failed(xml->error); done += chunk) {
        size_t max = xml->has_root ? CHUNK_BYTES : PROLOG_CHUNK_BYTES;
        chunk = size - done < max ? size - done : max;
        if (parse(xml, (const char *)bytes + done, chunk))
            check_long_tag(xml, (const char *)bytes + done, chunk);
    }
    return !failed(xml->error);
}

bool xml_finish(struct xml *xml)
{
    xml->finishing = true;
    return parse(xml, NULL, 0) && ((xml->has_root && !xml->depth) || fail_as_truncated(xml));
}

bool xml_assume_open(struct xml *xml, const char *name)
{
    char *tag = format_text("<%s>", name);
    xml->assumed_tags++;
    bool fed = xml_feed(xml, tag, strlen(tag));
    free(tag);
    return fed;
}

bool xml_is_between_tags(struct xml *xml)
{
    static const char probe[] = "<" PROBE_TAG "/>";
    xml->saw_probe = false;
    xml->is_probing = true;
    bool fed = xml_feed(xml, probe, sizeof probe - 1);
    xml->is_probing = false;
    return fed && xml->saw_probe;
}

bool xml_finish_fragment(struct xml *xml)
{
    if (failed(xml->error))
        return false;
    /* If the text ends inside a tag, the probe causes a syntax error. Drop it, since the real cause
     * is truncation. */
    struct error *error = xml->error;
    struct error ignored = {0};
    xml->error = &ignored;
    bool is_between_tags = xml_is_between_tags(xml);
    xml->error = error;
    return (is_between_tags && xml->depth == 1) || fail_as_truncated(xml);
}

struct xml_text xml_attribute(const struct xml_element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++)
        if (strcmp(xml_attribute_name(element, i), name) == 0)
            return xml_attribute_value(element, i);
    return (struct xml_text){0};
}
