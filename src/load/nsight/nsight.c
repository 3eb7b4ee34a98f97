#include "load/nsight/nsight.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "load/nsight/exports.h"
#include "load/nsight/report.h"
#include "load/text.h"

#include <stdlib.h>
#include <string.h>

static bool has_text(struct bytes bytes, const char *text)
{
    return memmem(bytes.at, bytes.size, text, strlen(text)) != NULL;
}

/* Every export has the table StringIds. If the schema does not fit in the first page, the probe may
 * not see it, so then any database is accepted unless it looks like rocprofv3's. */
static bool is_export(struct bytes head)
{
    /* The byte at this offset is LEAF if the whole schema is in the database's first page. */
    enum { PAGE_TYPE_AT = 100, LEAF = 13 };
    if (!bytes_start_with(head, "SQLite format 3") || head.size <= PAGE_TYPE_AT)
        return false;
    return has_text(head, "StringIds") ||
           (head.at[PAGE_TYPE_AT] != LEAF && !has_text(head, "rocpd_"));
}

static bool probe(const struct head *head)
{
    return is_export(head->bytes) || nsight_is_report(head->bytes);
}

static bool holds_export(const char *path)
{
    struct error ignored = {0};
    struct input input = input_for_path(path, &ignored, NULL);
    bool holds = is_export(input_peek(&input));
    input_close(&input);
    return holds;
}

/* Lists the exports and the reports. Of a report and its export, the loader reads only one. */
static void find(const struct directory *directory, path_list *files)
{
    path_list databases = {0};
    list_files_matching(&databases, directory, "*.sqlite");
    array_each (path, &databases)
        if (holds_export(*path))
            array_push(files, format_text("%s", *path));
    string_list_free(&databases);
    if (!list_files_matching(files, directory, "*.nsys-rep"))
        list_files_matching(files, directory, "*.qdrep");
}

const struct loader nsight_loader = {"nsight-systems", probe, nsight_load_exports, .find = find};
