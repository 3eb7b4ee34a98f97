#include "load/gpgpu/ptx.h"

#include "base/error.h"
#include "base/index.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/scan.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STATEMENT_BYTES = 400 };

enum stage {
    OUTSIDE,     /* outside any function */
    BEFORE_NAME, /* after .entry or .func */
    BEFORE_BODY, /* until "{", or the ";" of a prototype */
    IN_BODY,
};

/* While parsing, a place's `file` is the number from .loc. It becomes a name at the end. */
struct parser {
    struct ptx *ptx;
    struct input *input;
    struct map files; /* from number to name */
    bool in_comment;

    enum stage stage;
    size_t parentheses, braces; /* how many are open */
    struct ptx_function function;
    struct place place;    /* from the latest .loc */
    ARRAY(char) statement; /* as far as it has been read */
};

/* Blanks out comments in place. */
static void remove_comments(struct parser *parser, char *line)
{
    bool quoted = false;
    for (char *at = line; *at; at++) {
        if (parser->in_comment) {
            parser->in_comment = !starts_with(at, "*/");
            memset(at, ' ', parser->in_comment ? 1 : 2);
        } else if (*at == '"') {
            quoted = !quoted;
        } else if (!quoted && starts_with(at, "//")) {
            *at = '\0';
            return;
        } else if (!quoted && starts_with(at, "/*")) {
            parser->in_comment = true;
            memset(at, ' ', 2);
        }
    }
}

static bool scan_operand(const char **at, uint32_t *operand)
{
    uint64_t value;
    if (!is_blank(**at))
        return false;
    *at = skip_blanks(*at);
    if (!scan_decimal(at, &value) || value > UINT32_MAX)
        return false;
    *operand = (uint32_t)value;
    return true;
}

static bool read_file_directive(struct parser *parser, const char *at)
{
    uint32_t number;
    if (!scan_literal(&at, ".file") || !scan_operand(&at, &number))
        return false;
    at = skip_blanks(at);
    if (scan_literal(&at, "\""))
        map_put(&parser->files, number, names_add(&parser->ptx->names, at, strcspn(at, "\"")));
    return true;
}

static bool read_loc_directive(struct parser *parser, const char *at)
{
    struct place place;
    if (!scan_literal(&at, ".loc") || !scan_operand(&at, &place.file) ||
        !scan_operand(&at, &place.line))
        return false;
    parser->place = place;
    if (parser->stage == IN_BODY && !array_last(&parser->ptx->functions).place.line)
        array_last(&parser->ptx->functions).place = place;
    return true;
}

static bool is_word(const char *at, size_t size, const char *word)
{
    return size == strlen(word) && starts_with(at, word);
}

static void read_outer_word(struct parser *parser, const char *at, size_t size)
{
    if (is_word(at, size, ".entry") || is_word(at, size, ".func")) {
        parser->stage = BEFORE_NAME;
        parser->parentheses = 0;
    } else if (is_word(at, size, ".section")) {
        parser->stage = OUTSIDE;
    } else if (parser->stage == BEFORE_NAME && !parser->parentheses && *at != '.') {
        parser->function = (struct ptx_function){names_add(&parser->ptx->names, at, size),
                                                 .line = parser->input->line};
        parser->stage = BEFORE_BODY;
    }
}

static void read_outer_punctuation(struct parser *parser, char c)
{
    if (c == '(') {
        parser->parentheses++;
    } else if (c == ')') {
        parser->parentheses -= parser->parentheses > 0;
    } else if (c == '{' && parser->stage == BEFORE_BODY) {
        array_push(&parser->ptx->functions, parser->function);
        parser->stage = IN_BODY;
        parser->braces = 1;
    } else if (c == '=' || (c == ';' && !parser->parentheses)) {
        /* This was a declaration. A { after the = opens an initializer, and not a body. */
        parser->stage = OUTSIDE;
    }
}

/* Reads on until a body opens or the line ends, and returns where it stopped. */
static const char *read_outside(struct parser *parser, const char *at)
{
    while (*at && parser->stage != IN_BODY) {
        size_t size = strcspn(at, " \t(){}=;");
        if (size)
            read_outer_word(parser, at, size);
        else
            read_outer_punctuation(parser, *at);
        at += size ? size : 1;
    }
    return at;
}

/* Returns the brace that closes the function's body, or else the end of the line. */
static const char *find_body_end(struct parser *parser, const char *at)
{
    for (; *at; at++) {
        parser->braces += *at == '{';
        if (*at == '}' && !--parser->braces)
            break;
    }
    return at;
}

/* Appends a line to the current statement, and reduces each run of blanks to one. */
static void extend_statement(struct parser *parser, const char *at, const char *end)
{
    for (bool after_blank = true; at < end && parser->statement.count < MAX_STATEMENT_BYTES; at++) {
        if (!is_blank(*at)) {
            if (after_blank && parser->statement.count)
                array_push(&parser->statement, ' ');
            array_push(&parser->statement, *at);
        }
        after_blank = is_blank(*at);
    }
}

/* Adds the statement as the instruction of the current line, unless that line has one already. A
 * statement of several lines belongs to its last, where the simulator counts it. */
static void add_instruction(struct parser *parser)
{
    struct ptx *ptx = parser->ptx;
    if (ptx->instructions.count && array_last(&ptx->instructions).line == parser->input->line)
        return;
    if (ptx->instructions.count >= LIMIT_SCOPES)
        input_fail(parser->input, "past the limit of %d instructions", LIMIT_SCOPES);
    name_id text = names_add(&ptx->names, parser->statement.items, parser->statement.count);
    array_push(&ptx->instructions,
               (struct ptx_instruction){parser->input->line, (uint32_t)ptx->functions.count - 1,
                                        parser->place, text});
}

/* Reads on until the function's body or the line ends, and returns where it stopped. */
static const char *read_body(struct parser *parser, const char *at, bool is_directive)
{
    const char *end = find_body_end(parser, at);
    size_t size = trimmed_size(at, (size_t)(end - at));
    bool ends_statement = memchr(at, ';', size) != NULL;
    bool is_label_or_brace = size && !ends_statement && strchr(":{}", at[size - 1]);
    if (!is_directive)
        extend_statement(parser, at, end);
    if (ends_statement && !is_directive)
        add_instruction(parser);
    bool ends_body = *end != '\0';
    if (ends_statement || is_label_or_brace || ends_body)
        parser->statement.count = 0;
    if (ends_body) {
        parser->stage = OUTSIDE;
        parser->place = (struct place){0};
    }
    return end;
}

static void read_line(struct parser *parser, const char *line)
{
    if (read_file_directive(parser, line) || read_loc_directive(parser, line))
        return;
    for (const char *at = line; *at;)
        at = parser->stage == IN_BODY ? read_body(parser, at, *line == '.')
                                      : read_outside(parser, at);
}

static void resolve_file(const struct parser *parser, struct place *place)
{
    name_id file = map_get(&parser->files, place->file);
    *place = place->line && file != NO_ID ? (struct place){file, place->line} : (struct place){0};
}

bool ptx_read(struct ptx *ptx, struct input *input)
{
    struct parser parser = {ptx, .input = input};
    for (char *line; (line = input_read_line(input, NULL));) {
        remove_comments(&parser, line);
        read_line(&parser, skip_blanks(line));
    }
    array_each (function, &ptx->functions)
        resolve_file(&parser, &function->place);
    array_each (instruction, &ptx->instructions)
        resolve_file(&parser, &instruction->place);
    map_free(&parser.files);
    array_free(&parser.statement);
    input_close(input);
    return !failed(input->error);
}

void ptx_free(struct ptx *ptx)
{
    names_free(&ptx->names);
    array_free(&ptx->functions);
    array_free(&ptx->instructions);
}

static int by_line(const void *line, const void *instruction)
{
    return COMPARE(*(const uint64_t *)line, ((const struct ptx_instruction *)instruction)->line);
}

const struct ptx_instruction *ptx_instruction_at(const struct ptx *ptx, uint64_t line)
{
    if (!ptx->instructions.count)
        return NULL;
    return bsearch(&line, ptx->instructions.items, ptx->instructions.count,
                   sizeof *ptx->instructions.items, by_line);
}
