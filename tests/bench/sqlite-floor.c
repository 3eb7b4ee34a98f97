/* The least that any reader of an Nsight export must do: fetch the columns that it needs. */
#include <sqlite3.h>
#include <stdio.h>

static const char *const queries[] = {
    "SELECT start, end, eventType, text, globalTid, textId, domainId FROM NVTX_EVENTS",
    "SELECT start, end, eventClass, globalTid, correlationId, nameId FROM "
    "CUPTI_ACTIVITY_KIND_RUNTIME",
    "SELECT start, end, deviceId, streamId, correlationId, globalPid, demangledName FROM "
    "CUPTI_ACTIVITY_KIND_KERNEL",
};

int main(int count, char **arguments)
{
    sqlite3 *database;
    if (count != 2 ||
        sqlite3_open_v2(arguments[1], &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL))
        return 1;
    unsigned long long sum = 0;
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        sqlite3_stmt *rows;
        if (sqlite3_prepare_v2(database, queries[i], -1, &rows, NULL))
            return 1;
        int columns = sqlite3_column_count(rows);
        while (sqlite3_step(rows) == SQLITE_ROW)
            for (int column = 0; column < columns; column++)
                sum += (unsigned long long)sqlite3_column_int64(rows, column);
        sqlite3_finalize(rows);
    }
    printf("%llu\n", sum);
    return sqlite3_close(database);
}
