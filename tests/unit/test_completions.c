#include "tests/support/ask.h"
#include "ui/options.h"

#include <stdio.h>

#define BASH_FILE SOURCE_DIR "/data/proftree.bash"
#define ZSH_FILE SOURCE_DIR "/data/_proftree"

static const char *read_all(FILE *in)
{
    cr_assert_not_null(in);
    char *text = NULL;
    size_t size = 0;
    bool empty = getdelim(&text, &size, '\0', in) < 0;
    keep(text);
    return empty ? "" : text;
}

/* What bash offers, a line each, for the last of these words. */
static const char *offered(const char *words)
{
    static const char script[] =
        "compopt() { echo \"($2)\"; }\n"
        "source '" BASH_FILE "'\n"
        "COMP_WORDS=(proftree \"$@\") COMP_CWORD=$#\n"
        "_proftree proftree \"${COMP_WORDS[$#]}\" \"${COMP_WORDS[$#-1]}\"\n"
        "for word in \"${COMPREPLY[@]}\"; do echo \"$word\"; done\n";
    FILE *bash = popen(keep(format_text("bash '%s' %s", scratch_text("tab", script), words)), "r");
    const char *lines = read_all(bash);
    cr_assert_eq(pclose(bash), 0);
    return lines;
}

static bool needs_value(const struct option_help *option)
{
    return option->value && option->value[0] != '[';
}

Test(completions, bash_offers_every_option)
{
    const char *lines = offered("--");
    const struct option_help *option;
    for (size_t i = 0; (option = option_help(i)); i++) {
        const char *sign = needs_value(option) ? "=" : "";
        assert_contains(lines, keep(format_text("--%s%s\n", option->name, sign)));
    }
}

Test(completions, zsh_offers_every_option)
{
    FILE *file = fopen(ZSH_FILE, "r");
    const char *text = read_all(file);
    fclose(file);
    const struct option_help *option;
    for (size_t i = 0; (option = option_help(i)); i++) {
        const char *sign = needs_value(option) ? "=" : option->value ? "=-" : "";
        assert_contains(text, keep(format_text("--%s%s[", option->name, sign)));
    }
}

Test(completions, bash_offers_the_values_of_an_option)
{
    cr_assert_str_eq(offered("--view = call"), "callers\ncallees\n");
    cr_assert_str_eq(offered("--view f"), "flat\n");
    cr_assert_str_eq(offered("--report ="), "text\ncsv\njson\nfolded\n");
    cr_assert_str_eq(offered("--gr"), "(nospace)\n--group-by=\n");
}

Test(completions, bash_offers_files_only_where_a_file_belongs)
{
    cr_assert_str_eq(offered("--report t"), "(default)\n");
    cr_assert_str_eq(offered("--view = flat t"), "(default)\n");
    cr_assert_str_eq(offered("--baseline = t"), "(default)\n");
    cr_assert_str_eq(offered("--depth ="), "");
}
