#include "view/syntax.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "classify/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct language {
    const char *file_patterns;
    const char *line_comment;
    const char *quotes;
    /* The delimiters of a comment or string that may span several lines, or NULL. */
    const char *block_start, *block_end;
    enum syntax block_kind;
    bool has_escapes;
    bool has_fixed_form; /* as in old Fortran, C, c or * in the first column starts a comment */
};

static const struct language languages[] = {
    {"*.c *.h *.cc *.cpp *.cxx *.C *.hh *.hpp *.hxx *.tcc *.inl *.cu *.cuh *.hip *.cl *.upc *.go "
     "*.rs *.java *.js *.mjs *.ts *.chpl",
     "//", "\"'", "/*", "*/", SYNTAX_COMMENT, .has_escapes = true},
    {"*.py *.pyx *.jl", "#", "\"'", "\"\"\"", "\"\"\"", SYNTAX_STRING, .has_escapes = true},
    {"*.sh *.R *.rb *.pl", "#", "\"'", .has_escapes = true},
    {"*.f90 *.F90 *.f95 *.F95 *.f03 *.F03 *.f08 *.F08", "!", .quotes = "\"'"},
    {"*.f *.F *.for *.FOR *.f77 *.fdv", "!", "\"'", .has_fixed_form = true},
};

/* Returns the size of a string literal, or 0 if it does not close on its line. That rules out most
 * apostrophes and Rust's lifetimes. */
static size_t string_size(const struct language *language, const char *start)
{
    const char *at = start + 1;
    for (; *at && *at != '\n' && *at != *start; at++)
        at += language->has_escapes && *at == '\\' && at[1];
    bool is_lifetime = *start == '\'' && *language->line_comment == '/' && at - start > 2 &&
                       (start[-1] == '&' || start[-1] == '<');
    return *at == *start && !is_lifetime ? (size_t)(at + 1 - start) : 0;
}

/* Returns the size of the token that starts here, which is at least one byte. */
static size_t next_token(const struct language *language, const char *at, enum syntax *kind)
{
    bool is_fixed_comment = language->has_fixed_form && at[-1] == '\n' && *at && strchr("Cc*", *at);
    if (is_fixed_comment || starts_with(at, language->line_comment)) {
        /* Fortran's directives, such as !$omp, look like comments but are code. */
        bool is_directive = *language->line_comment == '!' &&
                            (at[1] == '$' || strncasecmp(at + 1, "dvm$", strlen("dvm$")) == 0);
        *kind = is_directive ? SYNTAX_CODE : SYNTAX_COMMENT;
        return strcspn(at, "\n");
    }
    if (language->block_start && starts_with(at, language->block_start)) {
        const char *end = strstr(at + strlen(language->block_start), language->block_end);
        *kind = language->block_kind;
        return end ? (size_t)(end - at) + strlen(language->block_end) : strlen(at);
    }
    /* C++ writes a thousand as 1'000. */
    bool is_in_number = *at == '\'' && isdigit((unsigned char)at[-1]);
    size_t size =
        *at && strchr(language->quotes, *at) && !is_in_number ? string_size(language, at) : 0;
    *kind = size ? SYNTAX_STRING : SYNTAX_CODE;
    return size ? size : 1;
}

uint8_t *syntax_classify(const char *path, const char *text, size_t size)
{
    uint8_t *kinds = allocate(size + 1, 1);
    const struct language *language = languages;
    while (language < languages + COUNT_OF(languages) &&
           !words_match(language->file_patterns, path_basename(path)))
        language++;
    if (language == languages + COUNT_OF(languages))
        return kinds;
    /* A newline before the text lets every token look at the byte before it. */
    char *copy = allocate(size + 2, 1);
    *copy = '\n';
    memcpy(copy + 1, text, size);
    for (size_t at = 0; at < size;) {
        enum syntax kind;
        size_t token_size = next_token(language, copy + 1 + at, &kind);
        memset(kinds + at, (int)kind, token_size);
        at += token_size;
    }
    free(copy);
    return kinds;
}
