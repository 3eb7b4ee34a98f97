#include "symbols/brief_name.h"

#include "base/memory.h"
#include "base/scan.h"
#include "symbols/demangle.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Whether the text after a ")" has only qualifiers such as const, so that the parenthesis closes
 * the parameters. "::local" and a lambda's "#1}" are not qualifiers. */
static bool is_qualifiers(const char *text)
{
    return !text[strspn(text, " &abcdefghijklmnopqrstuvwxyz")];
}

static void cut_parameters(char *name)
{
    char *at = strrchr(name, ')');
    if (!at || !is_qualifiers(at + 1))
        return;
    for (size_t depth = 0; at > name; at--) {
        depth += *at == ')';
        if (*at == '(' && !--depth) {
            *at = '\0';
            return;
        }
    }
}

static bool is_operator_at(const char *name, const char *at)
{
    if (!starts_with(at, "operator") || (at > name && at[-1] != ':' && at[-1] != ' '))
        return false;
    char next = at[strlen("operator")];
    return !isalnum((unsigned char)next) && next != '_';
}

/* Returns the name without its return type, which only a template has. The type ends at the last
 * blank outside brackets. Blanks in an operator, or in the `f() const::` before a local class, do
 * not count. */
static const char *after_return_type(const char *name)
{
    const char *start = name;
    size_t depth = 0;
    for (const char *at = name; *at && (depth || !is_operator_at(name, at)); at++) {
        /* The < and > in an operator's name or in an arrow are not brackets. */
        if (is_operator_at(name, at))
            at += strlen("operator") + strspn(at + strlen("operator"), "<>-=") - 1;
        else if (starts_with(at, "->"))
            at++;
        else if (strchr("<([{", *at))
            depth++;
        else if (strchr(">)]}", *at) && depth)
            depth--;
        else if (*at == ' ' && !depth && !starts_with(at, " const::") && !starts_with(at, " &"))
            start = at + 1;
    }
    return start;
}

char *demangle_briefly(const char *name)
{
    char *demangled = demangle(name);
    if (!starts_with(name, "_Z") || starts_with(demangled, "_Z"))
        return demangled;
    const char *version = name + strcspn(name, "@");
    demangled[strlen(demangled) - strlen(version)] = '\0';
    char *clone = strstr(demangled, " [clone ");
    if (clone)
        *clone = '\0';
    /* Special names start with _ZT or _ZG, such as those of thunks and guard variables. They
     * contain another name, whose parameters perf keeps. */
    bool is_special_name = name[2] == 'T' || name[2] == 'G';
    if (!is_special_name)
        cut_parameters(demangled);
    bool is_template = !is_special_name && ends_with(demangled, ">");
    char *brief =
        format_text("%s%s", is_template ? after_return_type(demangled) : demangled, version);
    free(demangled);
    return brief;
}
