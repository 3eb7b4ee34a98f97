#include "tests/support/shell.h"
#include "ui/cli/options.h"

#define BASH_FILE SOURCE_DIR "/data/proftree.bash"
#define ZSH_FILE SOURCE_DIR "/data/_proftree"

/* What bash offers, a line each, for the last of these words. */
static const char *offered(const char *words)
{
    static const char script[] =
        "compopt() { echo \"($2)\"; }\n"
        "source '" BASH_FILE "'\n"
        "COMP_WORDS=(proftree \"$@\") COMP_CWORD=$#\n"
        "_proftree proftree \"${COMP_WORDS[$#]}\" \"${COMP_WORDS[$#-1]}\"\n"
        "for word in \"${COMPREPLY[@]}\"; do echo \"$word\"; done\n";
    struct outcome bash = shell("bash '%s' %s", scratch_text("tab", script), words);
    cr_assert_eq(bash.status, 0);
    return bash.output;
}

static bool needs_value(const struct option_spec *option)
{
    return option->value && option->value[0] != '[';
}

Test(completions, bash_offers_every_option)
{
    const char *lines = offered("--");
    const struct option_spec *option;
    for (size_t i = 0; (option = option_spec(i)); i++) {
        const char *sign = needs_value(option) ? "=" : "";
        assert_contains(lines, keep(format_text("--%s%s\n", option->name, sign)));
    }
}

Test(completions, zsh_offers_every_option)
{
    const char *text = file_text(ZSH_FILE);
    const struct option_spec *option;
    for (size_t i = 0; (option = option_spec(i)); i++) {
        const char *sign = needs_value(option) ? "=" : option->value ? "=-" : "";
        assert_contains(text, keep(format_text("--%s%s[", option->name, sign)));
    }
}

Test(completions, bash_offers_the_values_of_an_option)
{
    cr_assert_str_eq(offered("--view = call"), "callers\ncallees\n");
    cr_assert_str_eq(offered("--view f"), "flat\n");
    cr_assert_str_eq(offered("--report ="),
                     "text\ncsv\njson\nfolded\npprof\nmarkdown\nsvg\nhtml\n");
    cr_assert_str_eq(offered("--gr"), "(nospace)\n--group-by=\n");
}

Test(completions, bash_offers_files_only_where_a_file_belongs)
{
    cr_assert_str_eq(offered("--report t"), "(default)\n");
    cr_assert_str_eq(offered("--view = flat t"), "(default)\n");
    cr_assert_str_eq(offered("--baseline = t"), "(default)\n");
    cr_assert_str_eq(offered("--depth ="), "");
}
