#include "tests/support/shell.h"

#include <stdio.h>
#include <sys/wait.h>

static const char *read_all(FILE *in)
{
    cr_assert_not_null(in);
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', in) >= 0)
        return keep(text);
    free(text);
    return "";
}

struct outcome shell(const char *format, ...)
{
    FILE *in = popen(FORMATTED(format), "r"); /* NOLINT(cert-env33-c): a shell is the point */
    const char *output = read_all(in);
    int status = pclose(in);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

const char *file_text(const char *path)
{
    FILE *in = fopen(path, "r");
    const char *text = read_all(in);
    fclose(in);
    return text;
}
