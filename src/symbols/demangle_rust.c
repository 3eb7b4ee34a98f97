/* The functions follow the grammar in the chapter "v0 Symbol Format" of the rustc book. */
#include "symbols/demangle_rust.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST = 300 };

struct parser {
    const char *start, *at, *end; /* back-references are offsets from `start` */
    ARRAY(char) text;
    /* Bytes read and written so far; limited, since each back-reference can double the output. */
    size_t work;
    unsigned depth;
    uint64_t lifetimes; /* the number of lifetimes in scope */
    bool is_silent, failed;
};

struct identifier {
    const char *at;
    size_t size;
    bool is_punycode;
};

static void spend(struct parser *parser, size_t bytes)
{
    parser->work += bytes;
    parser->failed |= parser->work > LIMIT_NAME_BYTES;
}

/* Returns 0 after a failure. No rule accepts that, so parsing ends. */
static char take(struct parser *parser)
{
    spend(parser, 1);
    parser->failed |= parser->at == parser->end;
    if (parser->failed)
        return '\0';
    return *parser->at++;
}

static bool eat(struct parser *parser, char wanted)
{
    return !parser->failed && *parser->at == wanted && take(parser);
}

static void put_bytes(struct parser *parser, const char *text, size_t size)
{
    spend(parser, size);
    for (size_t i = 0; i < size && !parser->is_silent && !parser->failed; i++)
        array_push(&parser->text, text[i]);
}

static void put(struct parser *parser, const char *text)
{
    put_bytes(parser, text, strlen(text));
}

static void put_number(struct parser *parser, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    put(parser, digits);
}

/* Whether a list that ends in E has another item. If so, it counts the item and prints the
 * separator. */
static bool next_item(struct parser *parser, size_t *count, const char *separator)
{
    if (parser->failed || eat(parser, 'E'))
        return false;
    put(parser, (*count)++ ? separator : "");
    return true;
}

static uint64_t base_62(struct parser *parser)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (eat(parser, '_'))
        return 0;
    uint64_t value = 0;
    while (!parser->failed && !eat(parser, '_')) {
        const char *digit = memchr(digits, take(parser), sizeof digits - 1);
        parser->failed |= !digit;
        value = value * 62 + (digit ? (uint64_t)(digit - digits) : 0);
    }
    return value + 1;
}

static uint64_t optional_number(struct parser *parser, char tag)
{
    return eat(parser, tag) ? base_62(parser) + 1 : 0;
}

static struct identifier identifier(struct parser *parser)
{
    bool is_punycode = eat(parser, 'u');
    uint64_t size = 0;
    parser->failed |= !eat(parser, '0') && !scan_decimal(&parser->at, &size);
    eat(parser, '_');
    parser->failed |= size > (size_t)(parser->end - parser->at);
    struct identifier name = {parser->at, parser->failed ? 0 : (size_t)size, is_punycode};
    parser->at += name.size;
    return name;
}

static void put_identifier(struct parser *parser, struct identifier name)
{
    put(parser, name.is_punycode ? "punycode{" : "");
    put_bytes(parser, name.at, name.size);
    put(parser, name.is_punycode ? "}" : "");
}

/* Lifetimes are numbered from the innermost, and named from the outermost. */
static void put_lifetime(struct parser *parser, uint64_t number)
{
    parser->failed |= number > parser->lifetimes;
    uint64_t position = parser->lifetimes - number;
    bool has_letter = number && position < 26;
    put(parser, "'");
    put_bytes(parser, has_letter ? &"abcdefghijklmnopqrstuvwxyz"[position] : "_", 1);
    if (number && !has_letter)
        put_number(parser, position);
}

static void binder(struct parser *parser)
{
    uint64_t count = optional_number(parser, 'G');
    for (uint64_t i = 0; i < count && !parser->failed; i++) {
        put(parser, i ? ", " : "for<");
        parser->lifetimes++;
        put_lifetime(parser, 1);
    }
    put(parser, count ? "> " : "");
}

/* A rule of the grammar that can be nested, or be replaced by a back-reference. */
typedef void rule(struct parser *parser);
static rule value_path, type_path, type, constant;

static void parse(struct parser *parser, rule *what)
{
    parser->failed |= ++parser->depth > DEEPEST;
    const char *after = NULL;
    while (eat(parser, 'B')) {
        size_t position = (size_t)(parser->at - 1 - parser->start);
        uint64_t target = base_62(parser);
        after = after ? after : parser->at;
        parser->failed |= target >= position;
        if (!parser->failed)
            parser->at = parser->start + target;
    }
    if (!parser->failed && !(after && parser->is_silent))
        what(parser);
    parser->at = after ? after : parser->at;
    parser->depth--;
}

static void skip_path(struct parser *parser)
{
    bool was_silent = parser->is_silent;
    parser->is_silent = true;
    parse(parser, type_path);
    parser->is_silent = was_silent;
}

static void nested_path(struct parser *parser, rule *outer)
{
    char space = take(parser);
    parse(parser, outer);
    uint64_t number = optional_number(parser, 's');
    struct identifier name = identifier(parser);
    if (space >= 'a' && space <= 'z') {
        put(parser, name.size ? "::" : "");
        put_identifier(parser, name);
        return;
    }
    parser->failed |= space < 'A' || space > 'Z';
    put(parser, "::{");
    put(parser, space == 'C' ? "closure" : space == 'S' ? "shim" : (char[]){space, '\0'});
    put(parser, name.size ? ":" : "");
    put_identifier(parser, name);
    put(parser, "#");
    put_number(parser, number);
    put(parser, "}");
}

static void generic_arguments(struct parser *parser)
{
    put(parser, "<");
    for (size_t count = 0; next_item(parser, &count, ", ");) {
        if (eat(parser, 'L'))
            put_lifetime(parser, base_62(parser));
        else
            parse(parser, eat(parser, 'K') ? constant : type);
    }
    put(parser, ">");
}

static void path(struct parser *parser, rule *outer)
{
    char tag = take(parser);
    switch (tag) {
    case 'C':
        optional_number(parser, 's');
        put_identifier(parser, identifier(parser));
        break;
    case 'N':
        nested_path(parser, outer);
        break;
    case 'M':
    case 'X':
    case 'Y':
        /* The path of the module that holds an impl is parsed but not printed. */
        if (tag != 'Y') {
            optional_number(parser, 's');
            skip_path(parser);
        }
        put(parser, "<");
        parse(parser, type);
        if (tag != 'M') {
            put(parser, " as ");
            parse(parser, type_path);
        }
        put(parser, ">");
        break;
    case 'I':
        parse(parser, outer);
        put(parser, outer == value_path ? "::" : "");
        generic_arguments(parser);
        break;
    default:
        parser->failed = true;
    }
}

static void value_path(struct parser *parser)
{
    path(parser, value_path);
}

static void type_path(struct parser *parser)
{
    path(parser, type_path);
}

static size_t type_list(struct parser *parser)
{
    size_t count = 0;
    while (next_item(parser, &count, ", "))
        parse(parser, type);
    return count;
}

static void function_type(struct parser *parser)
{
    binder(parser);
    put(parser, eat(parser, 'U') ? "unsafe " : "");
    if (eat(parser, 'K')) {
        struct identifier abi =
            eat(parser, 'C') ? (struct identifier){"C", 1, false} : identifier(parser);
        put(parser, "extern \"");
        for (size_t i = 0; i < abi.size; i++)
            put_bytes(parser, abi.at[i] == '_' ? "-" : abi.at + i, 1);
        put(parser, "\" ");
    }
    put(parser, "fn(");
    type_list(parser);
    put(parser, ")");
    if (!eat(parser, 'u')) {
        put(parser, " -> ");
        parse(parser, type);
    }
}

/* A trait's associated types join its generic arguments, inside the same brackets. */
static void trait_with_bindings(struct parser *parser)
{
    parse(parser, type_path);
    while (eat(parser, 'p')) {
        bool reopens = !parser->is_silent && parser->text.count && array_last(&parser->text) == '>';
        parser->text.count -= reopens;
        put(parser, reopens ? ", " : "<");
        put_identifier(parser, identifier(parser));
        put(parser, " = ");
        parse(parser, type);
        put(parser, ">");
    }
}

static void trait_object(struct parser *parser)
{
    uint64_t outer_lifetimes = parser->lifetimes;
    put(parser, "dyn ");
    binder(parser);
    for (size_t count = 0; next_item(parser, &count, " + ");)
        trait_with_bindings(parser);
    parser->lifetimes = outer_lifetimes;
    uint64_t lifetime = optional_number(parser, 'L');
    if (lifetime > 1) {
        put(parser, " + ");
        put_lifetime(parser, lifetime - 1);
    }
}

static void reference_type(struct parser *parser, bool is_mutable)
{
    put(parser, "&");
    uint64_t lifetime = optional_number(parser, 'L');
    if (lifetime > 1) {
        put_lifetime(parser, lifetime - 1);
        put(parser, " ");
    }
    put(parser, is_mutable ? "mut " : "");
    parse(parser, type);
}

static void type(struct parser *parser)
{
    static const char *const basic[] = {"i8",   "bool",  "char",  "f64", "str", "f32", NULL,
                                        "u8",   "isize", "usize", NULL,  "i32", "u32", "i128",
                                        "u128", "_",     NULL,    NULL,  "i16", "u16", "()",
                                        "...",  NULL,    "i64",   "u64", "!"};
    uint64_t outer_lifetimes = parser->lifetimes;
    char tag = *parser->at;
    if (tag >= 'a' && tag <= 'z' && basic[tag - 'a']) {
        take(parser);
        put(parser, basic[tag - 'a']);
    } else if (eat(parser, 'R') || eat(parser, 'Q')) {
        reference_type(parser, tag == 'Q');
    } else if (eat(parser, 'P') || eat(parser, 'O')) {
        put(parser, tag == 'P' ? "*const " : "*mut ");
        parse(parser, type);
    } else if (eat(parser, 'A') || eat(parser, 'S')) {
        put(parser, "[");
        parse(parser, type);
        if (tag == 'A') {
            put(parser, "; ");
            parse(parser, constant);
        }
        put(parser, "]");
    } else if (eat(parser, 'T')) {
        put(parser, "(");
        put(parser, type_list(parser) == 1 ? ",)" : ")");
    } else if (eat(parser, 'F')) {
        function_type(parser);
    } else if (eat(parser, 'D')) {
        trait_object(parser);
    } else {
        type_path(parser);
    }
    parser->lifetimes = outer_lifetimes;
}

static void put_character(struct parser *parser, uint64_t code)
{
    char text[32];
    if (code >= ' ' && code <= '~')
        snprintf(text, sizeof text, "'%s%c'", code == '\'' || code == '\\' ? "\\" : "", (int)code);
    else
        snprintf(text, sizeof text, "'\\u{%" PRIx64 "}'", code);
    put(parser, text);
}

/* Parses a const generic argument. Stable Rust allows only integers, bool and char there. */
static void constant(struct parser *parser)
{
    char tag = take(parser);
    if (tag == 'p') {
        put(parser, "_");
        return;
    }
    parser->failed |= !strchr("abchijlmnostxy", tag);
    put(parser, eat(parser, 'n') ? "-" : "");
    const char *digits = parser->at;
    size_t size = strspn(digits, "0123456789abcdef");
    parser->at += size;
    parser->failed |= !eat(parser, '_');
    uint64_t value = 0;
    if (size && !scan_hex(&(const char *){digits}, &value)) {
        put(parser, "0x");
        put_bytes(parser, digits, size);
    } else if (tag == 'b') {
        put(parser, value ? "true" : "false");
    } else if (tag == 'c') {
        put_character(parser, value);
    } else {
        put_number(parser, value);
    }
}

char *demangle_rust(const char *name)
{
    if (!scan_literal(&name, "_R"))
        return NULL;
    struct parser parser = {name, name, .end = name + strcspn(name, ".$")};
    parse(&parser, value_path);
    /* Skip the name of the crate that instantiated a generic function. */
    if (parser.at < parser.end)
        skip_path(&parser);
    if (parser.failed || parser.at < parser.end || !parser.text.count) {
        array_free(&parser.text);
        return NULL;
    }
    array_push(&parser.text, '\0');
    return parser.text.items;
}
