#include "load/pprof/drop.h"

#include "base/memory.h"
#include "base/scan.h"
#include "load/pprof/fields.h"
#include "model/profile.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct drop_rule {
    struct proto *proto;
    pcre2_code *drop, *keep; /* the second may be NULL */
    pcre2_match_data *data;
    pcre2_match_context *context;
};

static pcre2_code *compile(const char *pattern)
{
    int error_code;
    size_t offset;
    return pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                         PCRE2_ANCHORED | PCRE2_ENDANCHORED, &error_code, &offset, NULL);
}

struct drop_rule *drop_rule_read(struct proto *proto)
{
    enum { MATCH_LIMIT = 100000 };
    const char *drop = proto_text_in(proto, proto->all, PROFILE_DROP_FRAMES);
    const char *keep = *drop ? proto_text_in(proto, proto->all, PROFILE_KEEP_FRAMES) : "";
    if (!*drop)
        return NULL;
    struct drop_rule *rule = allocate(1, sizeof *rule);
    *rule = (struct drop_rule){proto, compile(drop), *keep ? compile(keep) : NULL,
                               pcre2_match_data_create(1, NULL), pcre2_match_context_create(NULL)};
    if (!rule->data || !rule->context)
        out_of_memory();
    pcre2_set_match_limit(rule->context, MATCH_LIMIT);
    if (rule->drop && (rule->keep || !*keep))
        return rule;
    profile_warn(proto->profile, "%s: its %s is not a regular expression; no frame is dropped",
                 proto->input->name, rule->drop ? "keep_frames" : "drop_frames");
    drop_rule_free(rule);
    return NULL;
}

void drop_rule_free(struct drop_rule *rule)
{
    if (!rule)
        return;
    pcre2_code_free(rule->drop);
    pcre2_code_free(rule->keep);
    pcre2_match_data_free(rule->data);
    pcre2_match_context_free(rule->context);
    free(rule);
}

static size_t size_before_parameters(const char *name)
{
    const char *at = name;
    while (*at && *at != '(') {
        if (!scan_literal(&at, "operator()"))
            at++;
        scan_literal(&at, "(anonymous namespace)");
    }
    return (size_t)(at - name);
}

static bool matches(struct drop_rule *rule, const pcre2_code *code, const char *name, size_t size)
{
    int result = pcre2_match(code, (PCRE2_SPTR)name, size, 0, 0, rule->data, rule->context);
    if (result < PCRE2_ERROR_NOMATCH)
        proto_fail(rule->proto, "%s takes too long on this function's name",
                   code == rule->drop ? "drop_frames" : "keep_frames");
    return result >= 0;
}

/* As in pprof, a name is matched without its parameters, and without the leading dot that PowerPC's
 * first ELF ABI adds. */
bool drop_rule_matches(struct drop_rule *rule, const char *function)
{
    scan_literal(&function, ".");
    const char *rest = function;
    scan_literal(&rest, "(anonymous namespace)");
    size_t size = (size_t)(rest - function) + size_before_parameters(rest);
    return matches(rule, rule->drop, function, size) &&
           !(rule->keep && matches(rule, rule->keep, function, size));
}
