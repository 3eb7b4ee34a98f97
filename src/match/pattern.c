#include "match/pattern.h"

#include "base/memory.h"
#include "base/scan.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* PCRE2 before 10.34 cannot match invalid UTF-8, so there all names are matched as bytes. */
#ifdef PCRE2_MATCH_INVALID_UTF
#define UTF_OPTIONS (PCRE2_UTF | PCRE2_MATCH_INVALID_UTF)
#else
#define UTF_OPTIONS 0
#endif

/* This limit is enough for any real pattern, and stops one like `^(a+)+$` much sooner than PCRE2's
 * default of 10 million does. */
enum { MATCH_LIMIT = 1000000 };

static bool is_case_sensitive(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (*at >= 'A' && *at <= 'Z')
            return true;
        if (*at == '\\' && at[1] && *++at == 'Q')
            return true;
    }
    return false;
}

/* Skips a prefix such as "file:", unless a second colon follows: `file::open` is a C++ name. */
static bool scan_field_prefix(const char **at, const char *prefix)
{
    return starts_with(*at, prefix) && (*at)[strlen(prefix)] != ':' && scan_literal(at, prefix);
}

static void compile(struct pattern *pattern)
{
    int code;
    size_t offset;
    uint32_t options = UTF_OPTIONS | (pattern->caseless ? PCRE2_CASELESS : 0);
    pattern->code = pcre2_compile((PCRE2_SPTR)pattern->body, PCRE2_ZERO_TERMINATED, options, &code,
                                  &offset, NULL);
    if (!pattern->code) {
        PCRE2_UCHAR cause[120];
        pcre2_get_error_message(code, cause, sizeof cause);
        fail(&pattern->syntax_error, "bad pattern at character %zu: %s", offset,
             (const char *)cause);
        return;
    }
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
    pattern->match = pcre2_match_data_create(1, NULL);
    pattern->limits = pcre2_match_context_create(NULL);
    if (!pattern->match || !pattern->limits)
        out_of_memory();
    pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
}

struct pattern *pattern_new(const char *text)
{
    struct pattern *pattern = allocate(1, sizeof *pattern);
    pattern->body = pattern->text = format_text("%s", text);
    pattern->field = scan_field_prefix(&pattern->body, "module:") ? FIELD_MODULE
                     : scan_field_prefix(&pattern->body, "file:") ? FIELD_FILE
                                                                  : FIELD_NAME;
    pattern->caseless = !is_case_sensitive(pattern->body);
    pattern->is_address = scan_literal(&text, "0x") && scan_hex(&text, &pattern->address) && !*text;
    compile(pattern);
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern->text);
    free(pattern);
}

static bool find_regex(struct pattern *pattern, const char *subject, struct extent *found)
{
    if (!pattern->code || failed(&pattern->limit_error))
        return false;
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0,
                             pattern->match, pattern->limits);
    if (result < PCRE2_ERROR_NOMATCH)
        return fail(&pattern->limit_error, "runaway pattern: it takes too long on %.60s", subject);
    const size_t *bounds = pcre2_get_ovector_pointer(pattern->match);
    if (result != PCRE2_ERROR_NOMATCH)
        *found = (struct extent){bounds[0], bounds[1]};
    return result != PCRE2_ERROR_NOMATCH;
}

bool pattern_find(struct pattern *pattern, const char *subject, struct extent *found)
{
    struct extent unused;
    found = found ? found : &unused;
    const char *literal_match = (pattern->caseless ? strcasestr : strstr)(subject, pattern->body);
    if (!literal_match)
        return find_regex(pattern, subject, found);
    found->start = (size_t)(literal_match - subject);
    found->end = found->start + strlen(pattern->body);
    return true;
}

char *pattern_for_name(const char *name)
{
    char *text = format_text("^\\Q");
    /* A \E in the name would end the quoting. */
    for (const char *end; (end = strstr(name, "\\E")); name = end + 2) {
        char *longer = format_text("%s%.*s\\E\\\\E\\Q", text, (int)(end - name), name);
        free(text);
        text = longer;
    }
    char *whole = format_text("%s%s\\E$", text, name);
    free(text);
    return whole;
}
