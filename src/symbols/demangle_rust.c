/* The functions follow the grammar in the chapter "v0 Symbol Format" of the rustc book. */
#include "symbols/demangle_rust.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 300 };

struct parser {
    const char *start, *at, *end; /* back-references are offsets from `start` */
    ARRAY(char) text;
    /* Bytes read and written so far; limited, since each back-reference can double the output. */
    size_t work;
    unsigned depth;
    uint64_t lifetimes;     /* the number of lifetimes in scope */
    bool is_silent, failed; /* while `is_silent` is set, input is parsed but not printed */
};

struct identifier {
    const char *at;
    size_t size;
    bool is_punycode;
};

static void count_work(struct parser *parser, size_t bytes)
{
    parser->work += bytes;
    parser->failed |= parser->work > LIMIT_NAME_BYTES;
}

/* Consumes one character, or returns 0 after a failure. No rule accepts 0, so parsing ends. */
static char next_char(struct parser *parser)
{
    count_work(parser, 1);
    parser->failed |= parser->at == parser->end;
    if (parser->failed)
        return '\0';
    return *parser->at++;
}

static bool accept_char(struct parser *parser, char wanted)
{
    return !parser->failed && *parser->at == wanted && next_char(parser);
}

static void put_bytes(struct parser *parser, const char *text, size_t size)
{
    count_work(parser, size);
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
    if (parser->failed || accept_char(parser, 'E'))
        return false;
    put(parser, (*count)++ ? separator : "");
    return true;
}

/* A lone "_" means 0, so digits before the "_" mean their value plus 1. */
static uint64_t parse_base_62(struct parser *parser)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (accept_char(parser, '_'))
        return 0;
    uint64_t value = 0;
    while (!parser->failed && !accept_char(parser, '_')) {
        const char *digit = memchr(digits, next_char(parser), sizeof digits - 1);
        parser->failed |= !digit;
        value = value * 62 + (digit ? (uint64_t)(digit - digits) : 0);
    }
    return value + 1;
}

/* Returns the number after the tag plus 1, or 0 if the tag is absent. */
static uint64_t parse_optional_number(struct parser *parser, char tag)
{
    return accept_char(parser, tag) ? parse_base_62(parser) + 1 : 0;
}

static struct identifier parse_identifier(struct parser *parser)
{
    bool is_punycode = accept_char(parser, 'u');
    uint64_t size = 0;
    parser->failed |= !accept_char(parser, '0') && !scan_decimal(&parser->at, &size);
    accept_char(parser, '_');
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

/* Lifetimes are numbered from the innermost, which is 1, and named from the outermost. Number 0 is
 * the erased lifetime, '_. */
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

static void parse_binder(struct parser *parser)
{
    uint64_t count = parse_optional_number(parser, 'G');
    for (uint64_t i = 0; i < count && !parser->failed; i++) {
        put(parser, i ? ", " : "for<");
        parser->lifetimes++;
        put_lifetime(parser, 1);
    }
    put(parser, count ? "> " : "");
}

/* A rule of the grammar that can be nested, or be replaced by a back-reference. */
typedef void rule(struct parser *parser);
static rule parse_value_path, parse_type_path, parse_type, parse_constant;

/* Parses with a rule, after following any back-reference (B), which points to earlier input. */
static void apply_rule(struct parser *parser, rule *parse_rule)
{
    parser->failed |= ++parser->depth > MAX_DEPTH;
    const char *resume_at = NULL;
    while (accept_char(parser, 'B')) {
        size_t position = (size_t)(parser->at - 1 - parser->start);
        uint64_t target = parse_base_62(parser);
        resume_at = resume_at ? resume_at : parser->at;
        parser->failed |= target >= position;
        if (!parser->failed)
            parser->at = parser->start + target;
    }
    /* The target of a back-reference is parsed only in order to print it. */
    if (!parser->failed && !(resume_at && parser->is_silent))
        parse_rule(parser);
    parser->at = resume_at ? resume_at : parser->at;
    parser->depth--;
}

static void skip_path(struct parser *parser)
{
    bool was_silent = parser->is_silent;
    parser->is_silent = true;
    apply_rule(parser, parse_type_path);
    parser->is_silent = was_silent;
}

static void parse_nested_path(struct parser *parser, rule *outer)
{
    char name_space = next_char(parser);
    apply_rule(parser, outer);
    uint64_t number = parse_optional_number(parser, 's');
    struct identifier name = parse_identifier(parser);
    if (name_space >= 'a' && name_space <= 'z') {
        put(parser, name.size ? "::" : "");
        put_identifier(parser, name);
        return;
    }
    parser->failed |= name_space < 'A' || name_space > 'Z';
    put(parser, "::{");
    put(parser, name_space == 'C'   ? "closure"
                : name_space == 'S' ? "shim"
                                    : (char[]){name_space, '\0'});
    put(parser, name.size ? ":" : "");
    put_identifier(parser, name);
    put(parser, "#");
    put_number(parser, number);
    put(parser, "}");
}

static void parse_generic_arguments(struct parser *parser)
{
    put(parser, "<");
    for (size_t count = 0; next_item(parser, &count, ", ");) {
        if (accept_char(parser, 'L'))
            put_lifetime(parser, parse_base_62(parser));
        else
            apply_rule(parser, accept_char(parser, 'K') ? parse_constant : parse_type);
    }
    put(parser, ">");
}

static void parse_path(struct parser *parser, rule *outer)
{
    char tag = next_char(parser);
    switch (tag) {
    case 'C':
        parse_optional_number(parser, 's');
        put_identifier(parser, parse_identifier(parser));
        break;
    case 'N':
        parse_nested_path(parser, outer);
        break;
    case 'M':
    case 'X':
    case 'Y':
        /* The path of the module that holds an impl is parsed but not printed. */
        if (tag != 'Y') {
            parse_optional_number(parser, 's');
            skip_path(parser);
        }
        put(parser, "<");
        apply_rule(parser, parse_type);
        if (tag != 'M') {
            put(parser, " as ");
            apply_rule(parser, parse_type_path);
        }
        put(parser, ">");
        break;
    case 'I':
        apply_rule(parser, outer);
        put(parser, outer == parse_value_path ? "::" : "");
        parse_generic_arguments(parser);
        break;
    default:
        parser->failed = true;
    }
}

static void parse_value_path(struct parser *parser)
{
    parse_path(parser, parse_value_path);
}

static void parse_type_path(struct parser *parser)
{
    parse_path(parser, parse_type_path);
}

static size_t parse_type_list(struct parser *parser)
{
    size_t count = 0;
    while (next_item(parser, &count, ", "))
        apply_rule(parser, parse_type);
    return count;
}

static void parse_function_type(struct parser *parser)
{
    parse_binder(parser);
    put(parser, accept_char(parser, 'U') ? "unsafe " : "");
    if (accept_char(parser, 'K')) {
        struct identifier abi = accept_char(parser, 'C') ? (struct identifier){"C", 1, false}
                                                         : parse_identifier(parser);
        put(parser, "extern \"");
        for (size_t i = 0; i < abi.size; i++)
            put_bytes(parser, abi.at[i] == '_' ? "-" : abi.at + i, 1);
        put(parser, "\" ");
    }
    put(parser, "fn(");
    parse_type_list(parser);
    put(parser, ")");
    if (!accept_char(parser, 'u')) {
        put(parser, " -> ");
        apply_rule(parser, parse_type);
    }
}

/* A trait's associated types join its generic arguments, inside the same brackets. */
static void parse_trait_with_bindings(struct parser *parser)
{
    apply_rule(parser, parse_type_path);
    while (accept_char(parser, 'p')) {
        bool has_arguments =
            !parser->is_silent && parser->text.count && array_last(&parser->text) == '>';
        parser->text.count -= has_arguments;
        put(parser, has_arguments ? ", " : "<");
        put_identifier(parser, parse_identifier(parser));
        put(parser, " = ");
        apply_rule(parser, parse_type);
        put(parser, ">");
    }
}

static void parse_trait_object(struct parser *parser)
{
    uint64_t outer_lifetimes = parser->lifetimes;
    put(parser, "dyn ");
    parse_binder(parser);
    for (size_t count = 0; next_item(parser, &count, " + ");)
        parse_trait_with_bindings(parser);
    parser->lifetimes = outer_lifetimes;
    uint64_t lifetime_plus_one = parse_optional_number(parser, 'L');
    if (lifetime_plus_one > 1) {
        put(parser, " + ");
        put_lifetime(parser, lifetime_plus_one - 1);
    }
}

static void parse_reference_type(struct parser *parser, bool is_mutable)
{
    put(parser, "&");
    uint64_t lifetime_plus_one = parse_optional_number(parser, 'L');
    if (lifetime_plus_one > 1) {
        put_lifetime(parser, lifetime_plus_one - 1);
        put(parser, " ");
    }
    put(parser, is_mutable ? "mut " : "");
    apply_rule(parser, parse_type);
}

static void parse_type(struct parser *parser)
{
    /* By the type's letter, from a to z. */
    static const char *const basic_types[] = {"i8",   "bool",  "char",  "f64", "str", "f32", NULL,
                                              "u8",   "isize", "usize", NULL,  "i32", "u32", "i128",
                                              "u128", "_",     NULL,    NULL,  "i16", "u16", "()",
                                              "...",  NULL,    "i64",   "u64", "!"};
    uint64_t outer_lifetimes = parser->lifetimes;
    char tag = *parser->at;
    if (tag >= 'a' && tag <= 'z' && basic_types[tag - 'a']) {
        next_char(parser);
        put(parser, basic_types[tag - 'a']);
    } else if (accept_char(parser, 'R') || accept_char(parser, 'Q')) {
        parse_reference_type(parser, tag == 'Q');
    } else if (accept_char(parser, 'P') || accept_char(parser, 'O')) {
        put(parser, tag == 'P' ? "*const " : "*mut ");
        apply_rule(parser, parse_type);
    } else if (accept_char(parser, 'A') || accept_char(parser, 'S')) {
        put(parser, "[");
        apply_rule(parser, parse_type);
        if (tag == 'A') {
            put(parser, "; ");
            apply_rule(parser, parse_constant);
        }
        put(parser, "]");
    } else if (accept_char(parser, 'T')) {
        put(parser, "(");
        put(parser, parse_type_list(parser) == 1 ? ",)" : ")");
    } else if (accept_char(parser, 'F')) {
        parse_function_type(parser);
    } else if (accept_char(parser, 'D')) {
        parse_trait_object(parser);
    } else {
        parse_type_path(parser);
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
static void parse_constant(struct parser *parser)
{
    char tag = next_char(parser);
    if (tag == 'p') {
        put(parser, "_");
        return;
    }
    parser->failed |= !strchr("abchijlmnostxy", tag);
    put(parser, accept_char(parser, 'n') ? "-" : "");
    const char *digits = parser->at;
    size_t size = strspn(digits, "0123456789abcdef");
    parser->at += size;
    parser->failed |= !accept_char(parser, '_');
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
    apply_rule(&parser, parse_value_path);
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
