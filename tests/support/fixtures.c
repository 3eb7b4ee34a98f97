#include "tests/support/fixtures.h"
#include "base/directory.h"

#include <unistd.h>

static void add_case(path_list *cases, const char *folder)
{
    const char *symbols = keep(path_join(folder, "symbols.txt"));
    if (path_is_regular(symbols))
        array_push(cases, format_text("%s --symbols=%s", folder, symbols));
#ifndef HAVE_ELFUTILS
    else if (strncmp(folder, "gmon/", 5) == 0)
        return;
#endif
#ifndef HAVE_SQLITE
    else if (strncmp(folder, "nsight-systems/", 15) == 0)
        return;
#endif
#ifndef HAVE_OTF2
    else if (strncmp(folder, "otf2/", 5) == 0)
        return;
#endif
#ifndef HAVE_ZSTD
    else if (strcmp(folder, "perf-data/zstd") == 0)
        return;
#endif
    else
        array_push(cases, format_text("%s", folder));
}

const path_list *fixture_cases(void)
{
    static path_list cases;
    cr_assert_eq(chdir(FIXTURES), 0);
    path_list formats = {0};
    path_list folders = {0};
    path_list_matching(&formats, ".", "*");
    array_each (format, &formats)
        path_list_matching(&folders, *format, "*");
    string_list_free(&cases);
    array_each (folder, &folders)
        if (path_is_directory(*folder) && !strstr(*folder, "__pycache__"))
            add_case(&cases, *folder);
    string_list_free(&formats);
    string_list_free(&folders);
    cr_assert_gt(cases.count, 20);
    return &cases;
}

const char *fixture_folder(const char *arguments)
{
    return keep(format_text("%.*s", (int)strcspn(arguments, " "), arguments));
}
