#include "classify/words.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"

#include <string.h>

static bool starts_with_word(const char *name, const char *word, size_t size)
{
    for (size_t at = 0; at < size; at++)
        if (name[at] != (word[at] == '~' ? ' ' : word[at]))
            return false;
    return true;
}

static bool word_matches(const char *word, size_t size, const char *name)
{
    bool has_leading_star = *word == '*';
    bool has_trailing_star = word[size - 1] == '*';
    size -= (size_t)has_leading_star + has_trailing_star;
    word += has_leading_star;
    do
        if (starts_with_word(name, word, size) && (has_trailing_star || !name[size]))
            return true;
    while (has_leading_star && *name++);
    return false;
}

bool words_match(const char *list, const char *name)
{
    for (const char *word = list; word && *word;) {
        const char *end = strchrnul(word, ' ');
        if ((*word == *name || *word == '*') && word_matches(word, (size_t)(end - word), name))
            return true;
        word = end + (*end == ' ');
    }
    return false;
}

char *words_bare_name(const char *name)
{
    if (*name == '<' || *name == '(' || starts_with(name, "operator "))
        return format_text("%s", name);
    size_t size = strcspn(name, "<(@[");
    /* The parentheses of a Go method hold its receiver: sync.(*Mutex).Lock. */
    if (size && starts_with(name + size - 1, ".(*"))
        return format_text("%s", name);
    size = trimmed_size(name, size);
    /* Only a signature has a return type to drop. A timer named "restart write" must stay whole,
     * or it would be taken for the C library's write. */
    const char *blank = name[size] == '(' || name[size] == '<' ? memrchr(name, ' ', size) : NULL;
    const char *start = blank ? blank + 1 : name;
    /* Drop the prefixes of glibc's internal aliases. In libc_start_main, libc_ is no such prefix.
     */
    scan_literal(&start, "__GI_");
    start += strspn(start, "_*&");
    if (!starts_with(start, "libc_start"))
        scan_literal(&start, "libc_");
    return format_text("%.*s", start < name + size ? (int)(name + size - start) : 0, start);
}

char *words_python_name(const char *name, const char *file)
{
    const char *extension = strstr(name, ".py");
    if (!extension && !ends_with(file, ".py"))
        return NULL;
    const char *after_file = extension ? strstr(extension, "): ") : NULL;
    const char *function = after_file ? after_file + strlen("): ") : name;
    const char *end = function + strcspn(function, " ");
    /* Drop a method's class. */
    const char *dot = memrchr(function, '.', (size_t)(end - function));
    function = dot ? dot + 1 : function;
    if (!extension)
        return format_text("%s:%.*s", path_basename(file), (int)(end - function), function);
    const char *start = extension;
    while (start > name && !strchr("/(", start[-1]))
        start--;
    return format_text("%.*s.py:%.*s", (int)(extension - start), start, (int)(end - function),
                       function);
}

bool words_is_nameless(const char *name)
{
    /* A word list cannot hold a literal ~, so that name is tested separately. */
    return !*name || words_match("[* <unknown* 0x* *@0x* UNRESOLVED* addr=* ??? ??", name) ||
           starts_with(name, "~unknown");
}
