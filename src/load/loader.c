#include "load/loader.h"

#include "base/error.h"
#include "base/progress.h"
#include "base/scan.h"
#include "model/profile.h"

#include <string.h>

char *load_line(struct load *load, struct input *input, size_t *size)
{
    if (profile_within_limits(load->profile))
        return input_line(input, size);
    input_fail(input, "%s", load->profile->exceeded);
    return NULL;
}

const char *head_next_line(const char *line)
{
    const char *newline = strchr(line, '\n');
    return newline && newline[1] ? newline + 1 : NULL;
}

struct head head_of(const struct load *load, struct input *input)
{
    struct head head = {input_peek(input), NULL, input->path, load->options};
    head.text = (const char *)head.bytes.at;
    scan_literal(&head.text, "\xef\xbb\xbf");
    return head;
}

bool load_goes_on(const struct load *load, const char *phase, size_t done, size_t all)
{
    return !failed(load->error) && progress_goes_on(load->options->progress, phase,
                                                    (double)done / (double)all, load->error);
}

void load_solve(const struct load *load, enum arc_costs costs)
{
    graph_solve(load->profile, costs,
                &(struct pace){load->options->progress, "solving", load->error, .fraction = -1});
}
