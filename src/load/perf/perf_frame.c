/* After the event, perf prints these in turn, each only if asked to:
 *
 *   branch flags, a tracepoint's arguments, data address [symbol (module)], data source, weight,
 *   latencies, cgroup, THE INSTRUCTION or its stack, registers, branches, instruction bytes,
 *   physical address, page sizes, IPC
 *
 * What follows the instruction is called the trailer here. */
#include "load/perf/perf_frame.h"

#include "base/memory.h"
#include "base/scan.h"

#include <string.h>

/* Removes a trailing " (...)" from the text, and returns what was inside. Returns an empty span
 * if the text does not end that way. */
static struct span cut_parenthesized(struct span *text)
{
    size_t depth = 0;
    for (size_t at = text->size; at-- > 1;) {
        depth += text->at[at] == ')';
        if (!depth)
            break;
        if (text->at[at] == '(' && !--depth && is_blank(text->at[at - 1])) {
            struct span inside = span_between(text->at + at + 1, span_end(*text) - 1);
            text->size = trimmed_size(text->at, at);
            return inside;
        }
    }
    return (struct span){"", 0};
}

/* Removes a trailing offset such as "+0x1f" from the name. */
static bool cut_offset(struct span *name, uint64_t *offset)
{
    struct span cut = *name;
    /* This loop is faster than cut_trailing, which matters since it runs twice per frame. */
    while (cut.size && (is_digit(span_end(cut)[-1]) || (unsigned)(span_end(cut)[-1] - 'a') < 6))
        cut.size--;
    const char *digits = span_end(cut);
    if (cut.size == name->size || !cut_suffix(&cut, "+0x"))
        return false;
    *name = cut;
    return scan_hex(&digits, offset);
}

static bool parse_frame(struct span text, struct perf_frame *frame)
{
    const char *address = skip_blanks(text.at);
    const char *at = address;
    *frame = (struct perf_frame){.indent = (size_t)(address - text.at)};
    if (!scan_hex(&at, &frame->address) || (*at && !is_blank(*at)) || at > span_end(text))
        return false;
    frame->aligned = frame->indent && at - text.at >= PERF_ADDRESS_WIDTH;

    struct span rest = span_trimmed(span_between(at, span_end(text)));
    uint64_t offset_in_module;
    frame->module = cut_parenthesized(&rest);
    cut_offset(&frame->module, &offset_in_module);
    frame->inlined = span_equals(frame->module, "inlined");
    if (frame->inlined)
        frame->module.size = 0;
    frame->symbol = span_between(rest.size ? skip_blanks(at) : at, span_end(rest));
    frame->has_offset = cut_offset(&frame->symbol, &frame->offset);
    return true;
}

bool perf_parse_frame(const char *line, struct perf_frame *frame)
{
    return parse_frame((struct span){line, strlen(line)}, frame);
}

/* Matches FROM/TO/P/-/-/CYCLES, where the letter says how the branch was predicted. */
static bool is_branch(struct span word)
{
    static const char *const flags[] = {"/P/-/", "/M/-/", "/-/-/",  "/P/X/",
                                        "/M/X/", "/-/X/", "/PN/-/", "/MN/-/"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (memmem(word.at, word.size, flags[i], strlen(flags[i])))
            return true;
    return false;
}

static bool starts_trailer(struct span word)
{
    return span_equals(word, "insn:") || span_equals(word, "ilen:") || span_equals(word, "IPC:") ||
           (starts_with(word.at, "ABI:") && is_digit(word.at[strlen("ABI:")])) ||
           (memchr(word.at, '/', word.size) && is_branch(word));
}

static bool is_page_size(struct span word)
{
    return span_equals(word, "N/A") ||
           (cut_trailing(&word, "BKMG") == 1 && span_is_all(word, DECIMAL_DIGITS));
}

/* Whether the word is a number that is right-aligned in a field of perf's address width. */
static bool is_padded_number(const char *previous_end, struct span word)
{
    return span_end(word) - previous_end >= PERF_ADDRESS_WIDTH && span_is_all(word, HEX_DIGITS);
}

/* Removes the trailer, except for the physical address, which looks like any other address. */
static struct span without_trailer(const char *text)
{
    struct span word = first_word(text);
    while (word.size && !starts_trailer(word))
        word = first_word(span_end(word));
    struct span kept = span_trimmed(span_between(text, word.at));
    for (struct span before = kept; is_page_size(cut_word(&before));)
        kept = before;
    return kept;
}

/* Drops what follows the last "(/module)" or "([module])". That is never part of a frame, so
 * fields that a newer perf adds are ignored too. */
static struct span up_to_module(struct span text)
{
    const char *end = NULL;
    size_t depth = 0;
    for (const char *at = text.at + 1; at < span_end(text); at++) {
        if (*at == '(' && (depth || (is_blank(at[-1]) && (at[1] == '/' || at[1] == '['))))
            depth++;
        else if (*at == ')' && depth && !--depth)
            end = at + 1;
    }
    return end && !depth ? span_between(text.at, end) : text;
}

/* Looks for the instruction's address. A data address may be followed by a symbol too, so the last
 * number with a symbol is taken. If no number has a symbol, the last one that starts `fields` or
 * has an extra blank before its field is taken, since the physical address has no such blank. A
 * word that starts with | describes a data source, and is not a symbol. */
bool perf_find_frame(const char *fields, struct perf_frame *frame)
{
    struct span text = up_to_module(without_trailer(fields));
    struct span with_symbol = {0};
    struct span bare = {0};
    const char *previous_end = fields;
    for (struct span word = first_word(fields), next; word.at < span_end(text); word = next) {
        next = first_word(span_end(word));
        bool is_first = previous_end == fields && span_is_all(word, HEX_DIGITS);
        bool ends_field = next.at >= span_end(text) || is_padded_number(span_end(word), next);
        bool is_number = is_first || is_padded_number(previous_end, word);
        if (!is_number) {
            if (with_symbol.at && ends_field && !with_symbol.size)
                with_symbol.size = (size_t)(span_end(word) - with_symbol.at);
        } else if (!ends_field && *next.at != '|') {
            with_symbol = (struct span){previous_end, 0};
        } else if (is_first || span_end(word) - previous_end > PERF_ADDRESS_WIDTH) {
            bare = span_between(previous_end, span_end(word));
        }
        previous_end = span_end(word);
    }
    return with_symbol.size ? parse_frame(with_symbol, frame)
                            : bare.size && parse_frame(bare, frame);
}

bool perf_fields_are_known(const char *fields)
{
    struct perf_frame frame;
    return !without_trailer(fields).size || perf_find_frame(fields, &frame);
}

bool perf_parse_source(const char *line, struct perf_source *source)
{
    if (!scan_literal(&line, "  ") || is_blank(*line))
        return false;
    struct span text = without_trailer(line);
    *source = (struct perf_source){.inlined = cut_suffix(&text, " (inlined)")};
    struct span stripped = text;
    if (starts_with(cut_parenthesized(&stripped).at, "discriminator "))
        text = stripped;
    /* If the line is unknown, perf prints "file:?" or "module[address]". */
    if (cut_suffix(&text, ":?"))
        return true;
    if (cut_suffix(&text, "]"))
        return cut_trailing(&text, HEX_DIGITS) && cut_suffix(&text, "[");

    uint64_t number;
    size_t digits = cut_trailing(&text, DECIMAL_DIGITS);
    if (!span_is_number((struct span){span_end(text), digits}, &number) || !cut_suffix(&text, ":"))
        return false;
    if (text.size && !span_equals(text, "??") && number <= UINT32_MAX) {
        source->file = text;
        source->line = (uint32_t)number;
    }
    return true;
}

bool perf_is_trailer(const char *line)
{
    /* The source text of -F +srccode. */
    if (*line == '|')
        return is_digit(line[1]);
    /* The instructions of -F +brstackinsn, each after its address. */
    if (*line == '\t') {
        const char *at = skip_blanks(line);
        uint64_t address;
        return is_digit(line[1]) && scan_hex(&at, &address) && *at == '\t' &&
               starts_trailer(first_word(at));
    }
    return *line == ' ' && !without_trailer(line).size;
}
