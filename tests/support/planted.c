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

static const char *plant(const char *name, const char *lines, bool is_in_time)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    char *rest = keep(format_text("%s", lines));
    unsigned microseconds = 0;
    const char *last_thread = "";
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        char *command = strsep(&line, " ");
        const char *thread = strsep(&command, "=");
        if (is_in_time && strcmp(thread, last_thread) != 0)
            microseconds = 0;
        last_thread = thread;
        long count = strtol(strsep(&line, " "), NULL, 10);
        bool is_pause = strcmp(line, "-") == 0;
        microseconds += is_pause ? 1000 * (unsigned)count : 0;
        for (long left = is_pause ? 0 : count; left > 0; left--) {
            fprintf(out, "%s %s %u.%06u: 1000000 cpu-clock: \n", command ? command : "app", thread,
                    1 + microseconds / 1000000, microseconds % 1000000);
            microseconds += is_in_time ? 1000 : 1;
            put_stack(out, line);
        }
    }
    return scratch_text(name, keep(text_stream_close(&text)));
}

const char *planted(const char *name, const char *lines)
{
    return plant(name, lines, false);
}

const char *planted_in_time(const char *name, const char *lines)
{
    return plant(name, lines, true);
}
