#include "load/folded/lines.h"

#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

bool split_weight(const char *text, size_t *size, double *weight)
{
    const char *end = text + trimmed_size(text, *size);
    const char *word = end;
    while (word > text && !is_blank(word[-1]))
        word--;
    const char *at = word;
    if (word == text || *word == '-' || *word == '+' || !scan_real(&at, weight) || at != end ||
        *weight > (double)UINT64_MAX)
        return false;
    *size = trimmed_size(text, (size_t)(word - text));
    return true;
}

bool has_several_frames(const char *stack, size_t size)
{
    const char *separator = memchr(stack, ';', size);
    return separator && separator + 1 < stack + size && !is_blank(separator[1]);
}

/* A thread may give itself a name that starts with #, as in "#1 burner". So a line with a weight is
 * a stack if a digit follows the #, or if no blank follows it and the line has several frames. */
bool is_comment_or_blank(const char *line)
{
    line = skip_blanks(line);
    if (*line != '#')
        return !*line;
    size_t size = strlen(line);
    double weight;
    return is_blank(line[1]) || !split_weight(line, &size, &weight) ||
           !(has_several_frames(line, size) || is_digit(line[1]));
}

static bool has_blank(const char *text, size_t size)
{
    return memchr(text, ' ', size) || memchr(text, '\t', size);
}

static bool has_letter(const char *text, size_t size)
{
    for (size_t at = 0; at < size; at++)
        if (isalpha((unsigned char)text[at]) || text[at] & 0x80)
            return true;
    return false;
}

/* Whether a frame looks like a name from a program, such as "_start", "a::b" or "f(int)". */
static bool looks_like_symbol(const char *frame, size_t size)
{
    return size && (strchr("#._<", *frame) || strchr(")]>", frame[size - 1]) ||
                    memmem(frame, size, "::", 2));
}

bool may_be_log_message(const char *stack, size_t size)
{
    double first_weight;
    if (!size || has_several_frames(stack, size))
        return false;
    split_weight(stack, &size, &first_weight); /* a line of a difference has two weights */
    if (!has_letter(stack, size) || strchr(":=,", stack[size - 1]))
        return true;
    return has_blank(stack, size) && !looks_like_symbol(stack, size);
}

/* Counts of the kinds of line at the start of a file. */
struct evidence {
    size_t paths;   /* stacks of several frames */
    size_t names;   /* stacks of one frame */
    size_t symbols; /* those of `names` that look like a symbol */
    size_t prose;   /* lines that end in a number, but may be log messages */
    size_t others;  /* lines without a weight or without a letter */
    size_t lines_after_first_path;
    bool has_zero, has_fraction; /* among the weights of the stacks of one frame */
    bool has_comment;
    struct names distinct; /* the different stacks of one frame */
};

/* Counts the line in `evidence`. `is_cut_off` means that the head of the file may end inside this
 * line, before its weight. Such a line is taken for a stack if it is too long to be prose. */
static void classify_line(struct evidence *evidence, const char *line, size_t size, bool is_cut_off)
{
    enum { LONGER_THAN_PROSE = 1 << 16 };
    double weight = 1;
    bool has_weight =
        split_weight(line, &size, &weight) || (is_cut_off && size > LONGER_THAN_PROSE);
    evidence->lines_after_first_path += evidence->paths > 0;
    if (!has_weight || !has_letter(line, size)) {
        evidence->others += has_weight || !is_cut_off;
    } else if (has_several_frames(line + 1, size - 1)) {
        /* The test skips the first byte, because a semicolon there may open a comment. */
        evidence->paths++;
    } else if (*line == ';' || may_be_log_message(line, size)) {
        evidence->prose++;
    } else {
        evidence->names++;
        evidence->has_zero |= weight == 0;
        evidence->has_fraction |= weight != floor(weight);
        names_add(&evidence->distinct, line, size);
        evidence->symbols += looks_like_symbol(line, size);
    }
}

static bool has_folded_file_name(const char *path)
{
    const char *name = path_basename(path);
    return strstr(name, ".folded") || strstr(name, ".collapsed");
}

bool starts_as_folded(const struct head *head)
{
    enum { MAX_STRAY_LINES_PER_STACK = 50, MAX_LATER_LINES_PER_STACK = 3 };
    /* The entities of HTML and XML end in a semicolon, so such a file could pass for stacks. */
    if (starts_with(head->text, "<!") || starts_with(head->text, "<?"))
        return false;
    struct evidence evidence = {0};
    struct head_lines lines = head_lines_open(head);
    size_t size;
    for (const char *line; (line = head_lines_next(&lines, &size));)
        if (!is_comment_or_blank(line))
            classify_line(&evidence, line, size, !lines.next);
        else
            evidence.has_comment |= *skip_blanks(line) == '#';
    head_lines_close(&lines);
    /* A file of settings has lines like "name 0" or "name 0.5". A fraction counts only together
     * with a comment, since proftree's own folded report of a flat profile has fractions too. */
    bool looks_like_settings = evidence.has_zero || (evidence.has_fraction && evidence.has_comment);
    bool most_names_differ = 2 * evidence.distinct.texts.count > evidence.names;
    bool is_flat_profile = !evidence.others && !looks_like_settings &&
                           evidence.names >= evidence.prose && most_names_differ;
    names_free(&evidence.distinct);

    size_t stray_lines = evidence.prose + evidence.others;
    /* Stacks of several frames identify the format, unless they are rare among the other lines. */
    if (evidence.paths)
        return evidence.lines_after_first_path <=
                   MAX_LATER_LINES_PER_STACK * (evidence.paths + evidence.names) + evidence.prose &&
               stray_lines <= MAX_STRAY_LINES_PER_STACK * evidence.paths;
    /* Without any callers the lines are like those of a log, a table or a file of settings. So one
     * more sign is needed: the shape of a flat profile, the file's name, or mostly symbols. */
    size_t stacks = evidence.names + evidence.prose;
    return !memchr(head->bytes.at, '\0', head->bytes.size) && stacks && stacks >= evidence.others &&
           (is_flat_profile || has_folded_file_name(head->path) ||
            2 * evidence.symbols >= stacks + evidence.others);
}
