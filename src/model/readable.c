#include "model/readable.h"

#include "base/memory.h"
#include "base/scan.h"

#include <string.h>
#include <strings.h>

#define LOWER_CASE_NAME_CHARS "abcdefghijklmnopqrstuvwxyz0123456789_"

static bool is_fortran(const char *file)
{
    static const char *const suffixes[] = {".f",   ".for", ".ftn", ".f77",
                                           ".f90", ".f95", ".f03", ".f08"};
    const char *dot = strrchr(file, '.');
    for (size_t i = 0; dot && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(dot, suffixes[i]) == 0)
            return true;
    return false;
}

/* If the name consists of a module, `separator`, a procedure and `ending`, returns
 * "module::procedure". Otherwise returns NULL. A compiler's suffix such as ".part.0" is kept. */
static char *decode_module_procedure(const char *name, const char *separator, const char *ending)
{
    const char *at = strstr(name, separator);
    if (!at || at == name || name + strspn(name, LOWER_CASE_NAME_CHARS) < at)
        return NULL;
    const char *procedure = at + strlen(separator);
    size_t size = strspn(procedure, LOWER_CASE_NAME_CHARS);
    const char *rest = procedure + size;
    if (size <= strlen(ending) || (*rest && !strchr(". ", *rest)) ||
        !starts_with(rest - strlen(ending), ending))
        return NULL;
    return format_text("%.*s::%.*s%s", (int)(at - name), name, (int)(size - strlen(ending)),
                       procedure, rest);
}

/* Decodes a name of the GNU, LLVM or Intel compiler. Returns NULL for any other. Intel's "_mp_"
 * can occur in a C name too, so it is not decoded if the file is known not to be Fortran. */
static char *demangle_fortran(const char *name, const char *file)
{
    char *found = starts_with(name, "__")      ? decode_module_procedure(name + 2, "_MOD_", "")
                  : starts_with(name, "_QM")   ? decode_module_procedure(name + 3, "P", "")
                  : !*file || is_fortran(file) ? decode_module_procedure(name, "_mp_", "_")
                                               : NULL;
    size_t size = strspn(name, LOWER_CASE_NAME_CHARS);
    /* Outside a module, a Fortran compiler appends an underscore to the name. */
    if (!found && size > 1 && name[size - 1] == '_' && name[size - 2] != '_' &&
        (!name[size] || name[size] == '.') && is_fortran(file))
        return format_text("%.*s%s", (int)size - 1, name, name + size);
    return found;
}

/* Finds the "::h" and 16 hexadecimal digits that end a Rust symbol, or returns NULL. A space or a
 * dot may follow them; strchr matches the end of the name too. */
static const char *find_rust_hash(const char *name)
{
    enum { DIGITS = 16 };
    for (const char *at = name; (at = strstr(at, "::h")); at++)
        if (strspn(at + 3, "0123456789abcdef") == DIGITS && strchr(" .", at[3 + DIGITS]))
            return at;
    return NULL;
}

/* Reads an escape such as $LT$ or $u20$, and returns its character. Returns 0 if there is none. */
static char scan_rust_escape(const char **at)
{
    static const struct {
        const char *code;
        char meaning;
    } escapes[] = {{"$LT$", '<'}, {"$GT$", '>'}, {"$LP$", '('}, {"$RP$", ')'},
                   {"$C$", ','},  {"$RF$", '&'}, {"$BP$", '*'}, {"$SP$", '@'}};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (scan_literal(at, escapes[i].code))
            return escapes[i].meaning;
    const char *end = *at;
    uint64_t code;
    if (!scan_literal(&end, "$u") || !scan_hex(&end, &code) || !scan_literal(&end, "$") ||
        code < ' ' || code > '~')
        return 0;
    *at = end;
    return (char)code;
}

static char *demangle_rust(const char *name, const char *end)
{
    char *text = allocate(strlen(name) + 1, 1);
    char *out = text;
    for (const char *at = name; at < end;) {
        /* A path component cannot start with $, so the compiler has put an underscore before it. */
        at += starts_with(at, "_$") && (at == name || at[-1] == ':');
        char escaped = scan_rust_escape(&at);
        if (escaped)
            *out++ = escaped;
        else if (scan_literal(&at, ".."))
            out = stpcpy(out, "::");
        else
            *out++ = *at++;
    }
    return text;
}

char *readable_name(const char *name, const char *file)
{
    const char *hash = find_rust_hash(name);
    /* A Rust name whose hash was stripped is still recognised by its escapes for "<" and "{". */
    if (hash || strstr(name, "$LT$") || strstr(name, "$u7b$"))
        return demangle_rust(name, hash ? hash : name + strlen(name));
    const char *default_version = strstr(name, "@@");
    if (default_version && default_version > name)
        return format_text("%.*s", (int)(default_version - name), name);
    char *fortran = demangle_fortran(name, file);
    return fortran ? fortran : format_text("%s", name);
}
