#include "load/text.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "model/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct text text_open(struct load *load, struct input *input)
{
    input_open(input);
    input->allows_truncation = true;
    return (struct text){.load = load, .input = input};
}

char *text_line(struct text *text, size_t *size)
{
    char *line = load_line(text->load, text->input, size);
    return text->input->is_truncated && text->input->line_lacks_newline ? NULL : line;
}

void text_skip(struct text *text, uint64_t line)
{
    if (!text->skipped_count++ || line < text->first_skipped_line)
        text->first_skipped_line = line;
}

bool text_close(struct text *text, const char *expected)
{
    struct profile *profile = text->load->profile;
    struct input *input = text->input;
    if (text->skipped_count == 1)
        profile_warn(profile, "%s:%" PRIu64 ": skipped a line that is not %s", input->name,
                     text->first_skipped_line, expected);
    if (text->skipped_count > 1)
        profile_warn(profile, "%s:%" PRIu64 ": skipped a line that is not %s, and %" PRIu64 " more",
                     input->name, text->first_skipped_line, expected, text->skipped_count - 1);
    if (text->is_truncated || input->is_truncated)
        profile_warn_incomplete(profile,
                                "%s:%" PRIu64 ": the file is truncated; what it holds is shown",
                                input->name, input->line);
    input_close(input);
    return !failed(input->error);
}

struct head_lines head_lines_open(const struct head *head)
{
    char *copy = duplicate(head->text, strlen(head->text) + 1, 1);
    return (struct head_lines){copy, copy};
}

char *head_lines_next(struct head_lines *lines, size_t *size_out)
{
    if (!lines->next || !*lines->next)
        return NULL;
    char *line = strsep(&lines->next, "\n");
    size_t size = strlen(line);
    while (size && line[size - 1] == '\r')
        line[--size] = '\0';
    if (size_out)
        *size_out = size;
    return line;
}

void head_lines_close(struct head_lines *lines)
{
    free(lines->copy);
}

size_t list_files_matching(path_list *files, const struct directory *directory, const char *pattern)
{
    path_list entries = {0};
    directory_list_matching(&entries, directory, pattern);
    if (!ends_with(pattern, "*")) {
        char *gzipped = format_text("%s.gz", pattern);
        directory_list_matching(&entries, directory, gzipped);
        path_list_sort(&entries);
        free(gzipped);
    }
    size_t old_count = files->count;
    array_each (path, &entries)
        if (path_is_regular(*path) || access(*path, F_OK) != 0)
            array_push(files, format_text("%s", *path));
    string_list_free(&entries);
    return files->count - old_count;
}

void list_files_starting_as(path_list *files, const struct directory *directory,
                            const char *pattern, bool (*matches)(const struct head *head))
{
    path_list candidates = {0};
    list_files_matching(&candidates, directory, pattern);
    array_each (path, &candidates) {
        struct error ignored = {0};
        struct input input = input_for_path(*path, &ignored, NULL);
        struct head head = peek_head(&(struct load){0}, &input);
        if (matches(&head))
            array_push(files, format_text("%s", *path));
        input_close(&input);
    }
    string_list_free(&candidates);
}
