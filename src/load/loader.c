#include "load/loader.h"

#include "base/error.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/scan.h"
#include "model/profile.h"

#include <stdio.h>
#include <string.h>

char *load_line(struct load *load, struct input *input, size_t *size)
{
    if (profile_is_ok(load->profile))
        return input_read_line(input, size);
    input_fail(input, "%s", load->profile->error.text);
    return NULL;
}

bool file_starts_as(const char *path, bool (*matches)(struct bytes head))
{
    FILE *file = path_is_regular(path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    unsigned char head[8];
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    return matches((struct bytes){head, size});
}

const char *head_next_line(const char *line)
{
    const char *newline = strchr(line, '\n');
    return newline && newline[1] ? newline + 1 : NULL;
}

struct head peek_head(const struct load *load, struct input *input)
{
    struct head head = {input_peek(input), NULL, input->path, load->options};
    head.text = (const char *)head.bytes.at;
    scan_literal(&head.text, "\xef\xbb\xbf");
    return head;
}
