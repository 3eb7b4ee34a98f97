#include "load/nsight/database.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "load/nsight/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool fail_with_sqlite_error(const struct database *database)
{
    int code = sqlite3_errcode(database->handle);
    if (code == SQLITE_NOMEM)
        out_of_memory();
    return fail(database->load->error, "%s: %s%s", database->name,
                code == SQLITE_CORRUPT ? "truncated or damaged: " : "",
                sqlite3_errmsg(database->handle));
}

/* With "immutable=1", SQLite takes no locks and creates no journal beside the file. */
static bool open_path(struct database *database, const char *path)
{
    struct text_stream uri;
    FILE *out = text_stream_open(&uri);
    fputs(*path == '/' ? "file://" : "file:./", out);
    for (; *path; path++)
        fprintf(out, strchr("%?#", *path) ? "%%%02x" : "%c", *path);
    fputs("?immutable=1", out);
    char *text = text_stream_close(&uri);
    int code = sqlite3_open_v2(text, &database->handle,
                               SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    free(text);
    if (code != SQLITE_OK)
        return fail_with_sqlite_error(database);
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, LIMIT_LINE_BYTES);
    return true;
}

static bool fail_temporary_file(const struct database *database, const char *path)
{
    return fail(database->load->error, "%s: needs a temporary file, but %s: %s; set TMPDIR",
                database->name, path, strerror(errno));
}

static bool copy_input(struct database *database, struct input *input, const char *path)
{
    enum { BLOCK_BYTES = 256 << 10 };
    FILE *copy = fopen(path, "wbe");
    if (!copy)
        return fail_temporary_file(database, path);
    char *block = allocate(BLOCK_BYTES, 1);
    bool is_copied = true;
    for (size_t size; is_copied && (size = input_read(input, block, BLOCK_BYTES));)
        is_copied = fwrite(block, 1, size, copy) == size;
    free(block);
    is_copied &= fclose(copy) == 0;
    return is_copied ? !failed(database->load->error) : fail_temporary_file(database, path);
}

/* SQLite needs a plain file, so this writes the report's export, or a copy of the input, to a
 * temporary one. That file is removed as soon as SQLite has it open. */
static bool open_temporary(struct database *database, struct input *input, bool is_report)
{
    const char *base = getenv("TMPDIR");
    char *folder = path_join(base && *base ? base : "/tmp", "proftree-XXXXXX");
    bool is_open = mkdtemp(folder) || fail_temporary_file(database, folder);
    if (is_open) {
        char *path = path_join(folder, "export.sqlite");
        is_open = is_report ? nsight_export(database->load, input, path)
                            : copy_input(database, input, path);
        is_open = is_open && open_path(database, path);
        unlink(path);
        rmdir(folder);
        free(path);
    }
    free(folder);
    return is_open;
}

static bool is_uncompressed_sqlite(struct bytes head)
{
    return bytes_start_with(head, "SQLite");
}

bool database_open(struct database *database, const struct load *load, struct input *input)
{
    *database = (struct database){
        load, input->name,
        .meter = {load->options->progress, "reading", load->error, .fraction = -1}};
    bool is_report = nsight_is_report(input_peek(input));
    char *export_path = nsight_export_path(input->path);
    bool is_open;
    if (input->is_regular_file && file_starts_as(input->path, is_uncompressed_sqlite))
        is_open = open_path(database, input->path);
    else if (input->is_regular_file && is_report &&
             nsight_export_is_fresh(input->path, export_path))
        is_open = open_path(database, export_path);
    else
        is_open = open_temporary(database, input, is_report);
    free(export_path);
    input_close(input);
    return is_open;
}

void database_close(struct database *database)
{
    sqlite3_close(database->handle);
}

/* Frees `query`. Returns NULL on failure, or if the load has failed already. */
static sqlite3_stmt *prepare(struct database *database, char *query)
{
    sqlite3_stmt *rows = NULL;
    if (!failed(database->load->error) &&
        sqlite3_prepare_v2(database->handle, query, -1, &rows, NULL) != SQLITE_OK)
        fail_with_sqlite_error(database);
    free(query);
    return rows;
}

/* Views are not accepted, since a view could run an endless query. */
static bool has_table(struct database *database, const char *table)
{
    sqlite3_stmt *rows = prepare(
        database, format_text("SELECT 1 FROM sqlite_master WHERE type = 'table' AND rootpage > 0 "
                              "AND name = '%s' COLLATE NOCASE",
                              table));
    bool found = false;
    while (database_next(database, rows))
        found = true;
    return found;
}

static bool has_column(struct database *database, const char *table, const char *column)
{
    sqlite3_stmt *rows = prepare(database, format_text("PRAGMA table_info(%s)", table));
    bool found = false;
    while (database_next(database, rows))
        found |= sqlite3_stricmp(row_text(rows, 1), column) == 0;
    return found;
}

sqlite3_stmt *database_select(struct database *database, const char *table, const char *columns)
{
    if (!has_table(database, table))
        return NULL;
    struct text_stream query;
    FILE *out = text_stream_open(&query);
    char *list = format_text("%s", columns);
    fputs("SELECT", out);
    for (char *rest = list, *column; (column = strsep(&rest, " "));)
        fprintf(out, " %s%s", has_column(database, table, column) ? column : "NULL",
                rest ? "," : "");
    fprintf(out, " FROM %s", table);
    free(list);
    return prepare(database, text_stream_close(&query));
}

bool database_next(struct database *database, sqlite3_stmt *rows)
{
    if (!rows)
        return false;
    int code = meter_step(&database->meter, 1) ? sqlite3_step(rows) : SQLITE_DONE;
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE)
        fail_with_sqlite_error(database);
    sqlite3_finalize(rows);
    return false;
}
