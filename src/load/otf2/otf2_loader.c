#include "load/otf2/otf2_loader.h"

#include "base/bytes.h"
#include "load/otf2/archive.h"
#include "load/text.h"

#include <string.h>

/* A trace's anchor file starts with the byte 3, a byte order mark, and "OTF2". */
static bool probe(const struct head *head)
{
    const unsigned char *at = head->bytes.at;
    return head->bytes.size > 2 + sizeof "OTF2" && *at == 3 &&
           memcmp(at + 2, "OTF2", sizeof "OTF2") == 0;
}

static void find(const struct directory *directory, path_list *files)
{
    list_files_matching(files, directory, "*.otf2");
}

const struct loader otf2_loader = {"otf2", probe, otf2_load_archive, .find = find};
