#include "tests/support/planted.h"

#include "base/scan.h"
#include "base/text.h"
#include "tests/support/ask.h"

static void put_frame(FILE *out, char *frame)
{
    char *module = strchr(frame, '@');
    if (module)
        *module++ = '\0';
    char *line = strrchr(frame, ':');
    line = line && is_digit(line[1]) ? line : NULL;
    if (line)
        *line++ = '\0';
    fprintf(out, "\t%lx %s (%s%s)\n", 0x1000 + (line ? strtoul(line, NULL, 10) : 0), frame,
            module ? "/usr/lib/" : "/home/app", module ? module : "");
    if (line)
        fprintf(out, "  app.c:%s\n", line);
}

static void put_stack(FILE *out, const char *stack)
{
    char *frames = format_text("%s", stack);
    for (char *last; (last = strrchr(frames, ';')); *last = '\0')
        put_frame(out, last + 1);
    put_frame(out, frames);
    putc('\n', out);
    free(frames);
}

const char *planted(const char *name, const char *lines)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    char *rest = keep(format_text("%s", lines));
    unsigned microseconds = 0;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        char *command = strsep(&line, " ");
        const char *thread = strsep(&command, "=");
        for (long left = strtol(strsep(&line, " "), NULL, 10); left > 0; left--) {
            fprintf(out, "%s %s 1.%06u: 1000000 cpu-clock: \n", command ? command : "app", thread,
                    microseconds++);
            put_stack(out, line);
        }
    }
    return scratch_text(name, keep(text_stream_close(&text)));
}
