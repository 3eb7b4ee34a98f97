#include "base/path.h"
#include "tests/support/ask.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

/* Each test runs in a process of its own. */
static char *folder;
static ARRAY(void *) kept;

_Noreturn void out_of_memory(void)
{
    abort();
}

void *keep(void *block)
{
    array_push(&kept, block);
    return block;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    if (!folder) {
        folder = path_join(getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp", "proftree-test-XXXXXX");
        cr_assert_not_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    return folder;
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size)
{
    char *path = keep(path_join(scratch_folder(), name));
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot write %s", path);
    cr_assert(!size || fwrite(bytes, size, 1, file) == 1);
    cr_assert_eq(fclose(file), 0);
    return path;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_bytes(name, text, strlen(text));
}
