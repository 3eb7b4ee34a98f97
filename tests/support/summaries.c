#include "tests/support/summaries.h"

#include "base/scan.h"
#include "base/text.h"
#include "tests/support/planted.h"

const char *summary_of(const char *arguments)
{
    return printed("--view=summary --report=json %s", arguments);
}

const char *summary_for(const char *lines)
{
    return summary_of(planted("run", lines));
}

const char *finding(const char *summary, unsigned position)
{
    const char *at = strstr(summary, "{\"kind\"");
    for (; at && position; position--)
        at = strstr(at + 1, "{\"kind\"");
    return at ? keep(format_text("%.*s", (int)strcspn(at, "\n"), at)) : "";
}

const char *kinds(const char *summary)
{
    const char *all = "";
    for (unsigned at = 0; *finding(summary, at); at++) {
        const char *kind = finding(summary, at) + strlen("{\"kind\": \"");
        all = keep(format_text("%s%.*s ", all, (int)strcspn(kind, "\""), kind));
    }
    return all;
}

double number(const char *json, const char *key)
{
    const char *quoted = keep(format_text("\"%s\": ", key));
    assert_contains(json, quoted);
    return strtod(strstr(json, quoted) + strlen(quoted), NULL);
}

static double share_in(const char *summary, const char *list, const char *name)
{
    const char *start = strstr(summary, list);
    const char *entry = strstr(start, keep(format_text("{\"name\": \"%s\"", name)));
    return entry && entry < strchr(start, ']') ? number(entry, "share") : 0;
}

double part(const char *summary, const char *name)
{
    return share_in(summary, "\"account\": ", name);
}

double activity(const char *summary, const char *name)
{
    return share_in(summary, "\"activities\": ", name);
}

/* No fixture has a quote in a name. */
const char *command_in(const char *line)
{
    const char *list = strstr(line, "\"command\": [");
    if (!list)
        return NULL;
    char *command = keep(format_text("%s", list + strlen("\"command\": [")));
    strstr(command, "\"]}")[1] = '\0';
    char *out = command;
    for (const char *at = command; *at; at++) {
        at += starts_with(at, ", \"") || *at == '\\';
        *out++ = (char)(*at == '"' ? '\'' : *at);
    }
    *out = '\0';
    return command;
}
