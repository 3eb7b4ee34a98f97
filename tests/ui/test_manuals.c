/* The manuals, held against the program. */
#include "base/limits.h"
#include "base/scan.h"
#include "tests/support/recording.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"

TestSuite(manuals, .fini = screen_close);

/* Without the few roff escapes that the pages use. */
static char *plain_page(const char *name)
{
    char *text =
        keep(format_text("%s", file_text(keep(format_text("%s/man/%s", SOURCE_DIR, name)))));
    char *out = text;
    for (const char *at = text; *at;) {
        if (scan_literal(&at, "\\-"))
            *out++ = '-';
        else if (scan_literal(&at, "\\(aq"))
            *out++ = '\'';
        else if (scan_literal(&at, "\\(ga"))
            *out++ = '`';
        else
            *out++ = *at++;
    }
    *out = '\0';
    return text;
}

/* The words of the tags in a section's list, each between blanks. */
static const char *tags_in(const char *section)
{
    const char *start = strstr(plain_page("proftree.1"), section);
    const char *end = strstr(start, "\n.SH ");
    const char *tags = "";
    for (const char *at = start; (at = strstr(at + 1, "\n.TP\n")) && at < end;)
        tags = keep(format_text("%s %.*s ", tags, (int)strcspn(at + 5, "\n"), at + 5));
    return tags;
}

Test(manuals, the_reference_has_every_action_with_its_keys)
{
    const char *page = plain_page("proftree.1");
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        const struct binding *binding = &bindings[action];
        const char *keys =
            keep(format_text("%s%s%s", action_key_name(action).text, binding->keys[1] ? ", " : "",
                             name_of_key(binding->keys[1]).text));
        assert_contains(page, keep(format_text("\n.AC \"%s\" \"%s\"\n", keys, binding->name)));
    }
}

Test(manuals, the_reference_has_every_option)
{
    const char *tags = tags_in(".SH OPTIONS");
    const struct option_spec *option;
    for (size_t i = 0; (option = option_spec(i)); i++)
        assert_contains(tags,
                        keep(format_text(" --%s%c", option->name,
                                         option->value && *option->value != '[' ? '=' : ' ')));
}

Test(manuals, the_usage_fits_80_columns)
{
    struct text_stream usage;
    options_print_help(text_stream_open(&usage));
    char *text = keep(text_stream_close(&usage));
    assert_contains(text, "\nSeveral runs:\n  --baseline=PATH ");
    for (const char *line; (line = strsep(&text, "\n"));)
        cr_assert_leq(strlen(line), 80, "%s", line);
}

static const char *with_commas(unsigned number)
{
    const char *rest = "";
    for (; number >= 1000; number /= 1000)
        rest = keep(format_text(",%03u%s", number % 1000, rest));
    return keep(format_text(" %u%s ", number, rest));
}

Test(manuals, the_reference_states_the_limits)
{
    const char *limits = strstr(plain_page("proftree.1"), ".SH LIMITS");
    static const unsigned figures[] = {LIMIT_DEPTH,
                                       LIMIT_SCOPES,
                                       LIMIT_METRICS,
                                       LIMIT_THREADS,
                                       LIMIT_WRITTEN_FRAMES,
                                       LIMIT_LINE_BYTES >> 20,
                                       LIMIT_NAME_BYTES >> 20,
                                       LIMIT_UNPACKED_BYTES >> 20};
    char *words = keep(format_text("%s", limits));
    for (char *end = words; (end = strchr(end, '\n'));)
        *end = ' ';
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        assert_contains(words, with_commas(figures[i]));
}

static const char *first_word(const char *text)
{
    return keep(format_text("%.*s", (int)strcspn(text, " "), text));
}

Test(manuals, the_tutorial_shows_what_its_keys_do)
{
    const char *folder = example_folder();
    set_working_folder(folder);
    setenv("NO_COLOR", "1", true);
    setenv("OMP_NUM_THREADS", "2", true);
    setenv("OMP_WAIT_POLICY", "passive", true);
    char *page = plain_page("proftree-tutorial.7");
    bool in_example = false;
    bool lacks_profile = false; /* since the kernel forbids recording */
    int lines_seen = 0;
    for (const char *line; (line = strsep(&page, "\n"));) {
        if (strcmp(line, ".EX") == 0 || strcmp(line, ".EE") == 0) {
            in_example = line[2] == 'X';
        } else if (starts_with(line, "$ proftree ") && strstr(line, "--run")) {
            if (can_record())
                assert_contains(
                    shell("cd '%s' && '%s'%s 2>&1", folder, PROGRAM, line + strlen("$ proftree"))
                        .output,
                    "conductivity");
        } else if (scan_literal(&line, "$ proftree ")) {
            lacks_profile = ends_with(line, "recording") && !can_record();
            if (!lacks_profile)
                screen_open_overview("%s", line);
        } else if (lacks_profile) {
            continue;
        } else if (scan_literal(&line, "$ ")) {
            cr_assert_eq(shell("cd '%s' && %s", folder, line).status, 0, "%s failed", line);
        } else if (scan_literal(&line, ".KY ")) {
            press(first_word(line));
        } else if (scan_literal(&line, ".TY ")) {
            type(first_word(line));
            press("Enter");
        } else if (in_example) {
            assert_shows(line);
            lines_seen++;
        }
    }
    cr_assert_gt(lines_seen, 40);
}
