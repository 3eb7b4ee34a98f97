/* Read-only access to an SQLite file, which tolerates missing tables and columns. */
#pragma once

#include "load/loader.h"

#include <sqlite3.h>

struct database {
    const struct load *load;
    const char *name; /* for messages */
    sqlite3 *handle;
    struct progress_meter meter;
};

/* Opens an SQLite file, which may be gzipped. For a .nsys-rep, opens the export beside it, or runs
 * nsys to make a temporary one. Closes the input. Call database_close even after a failure. */
bool database_open(struct database *database, const struct load *load, struct input *input);
void database_close(struct database *database);

/* Selects the columns, whose names are separated by blanks. A column that the table lacks is null.
 * Returns NULL if the table is missing, or on failure. */
sqlite3_stmt *database_select(struct database *database, const char *table, const char *columns);
/* Moves to the next row. After the last row, on failure, or if the user stops the load, it frees
 * `rows` and returns false. `rows` may be NULL. */
bool database_next(struct database *database, sqlite3_stmt *rows);

#define NO_NUMBER INT64_MIN

/* Returns NO_NUMBER if the column is null, and usually if it is text. */
static inline int64_t row_number(sqlite3_stmt *row, int column)
{
    int64_t number = sqlite3_column_int64(row, column);
    /* A null reads as 0, so only a 0 needs the extra call for the type. */
    int type = number ? SQLITE_INTEGER : sqlite3_column_type(row, column);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT ? number : NO_NUMBER;
}

/* Returns "" if the column is null. */
static inline const char *row_text(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}
