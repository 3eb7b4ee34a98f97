#include "tests/fuzz/bundle.h"

#include "base/path.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

enum { LONGEST_NAME = 200 };

/* Cuts off what comes before the mark, or all if there is none, and steps over the mark. */
static struct bytes take_until(struct bytes *rest, const char *mark)
{
    const unsigned char *found = memmem(rest->at, rest->size, mark, strlen(mark));
    struct bytes taken = {rest->at, found ? (size_t)(found - rest->at) : rest->size};
    size_t used = taken.size + (found ? strlen(mark) : 0);
    *rest = (struct bytes){rest->at + used, rest->size - used};
    return taken;
}

static void write_file(const char *folder, struct bytes name, struct bytes content)
{
    if (name.size > LONGEST_NAME || memmem(name.at, name.size, "..", 2))
        return;
    char *path = format_text("%s/%.*s", folder, (int)name.size, name.at);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "wb");
    if (file) {
        fwrite(content.at, 1, content.size, file);
        fclose(file);
    }
    free(path);
}

char *bundle_unpack(struct bytes bundle)
{
    const char *temporary = getenv("TMPDIR");
    char *folder = path_join(temporary ? temporary : "/tmp", "proftree-fuzz-XXXXXX");
    if (!mkdtemp(folder))
        abort();
    take_until(&bundle, "\n==> ");
    while (bundle.size) {
        struct bytes name = take_until(&bundle, " <==\n");
        write_file(folder, name, take_until(&bundle, "\n==> "));
    }
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void bundle_remove(char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
