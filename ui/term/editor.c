#include "ui/term/editor.h"

#include "base/array.h"
#include "base/memory.h"
#include "ui/term/terminal.h"

#include <stdlib.h>
#include <string.h>

bool editor_open(const char *path, uint32_t line, struct error *error)
{
    const char *command = getenv("EDITOR");
    string_list words = {0};
    for (const char *at = command ? command : ""; *(at += strspn(at, " \t"));
         at += strcspn(at, " \t"))
        array_push(&words, format_text("%.*s", (int)strcspn(at, " \t"), at));
    if (!words.count)
        array_push(&words, format_text("vi"));
    array_push(&words, format_text("+%u", line ? line : 1));
    /* A name that starts with - or + must not be mistaken for an option. */
    array_push(&words, format_text("%s%s", *path == '/' ? "" : "./", path));
    array_push(&words, NULL);
    bool done = terminal_run(words.items, error);
    string_list_free(&words);
    return done;
}
