#include "symbols/line_table.h"
#include "tests/support/ask.h"

/* Version 3, big-endian, with instructions of 4 bytes. Each row is one operation. */
/* clang-format off */
static const unsigned char section[] = {
    0, 0, 0, 58, 0, 3, 0, 0, 0, 19,
    4, 1, 0xfb, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0,
    0, 5, 2, 0, 0, 0x10, 0, /* address 0x1000 */
    3, 0xe3, 0,             /* line + 99 */
    1,                      /* a row */
    5, 0x81, 1,             /* a column */
    4, 2,                   /* file 2 */
    13 + 2 * 14 + 3,        /* a row at address + 8, line - 2 */
    8,                      /* address + 68 */
    3, 0x7f,                /* line - 1 */
    9, 0, 4,                /* address + 4 */
    1,
    2, 1,                   /* address + 4 */
    0, 1, 1,                /* the end of the sequence */
    1,
    0, 1, 1,
};
/* clang-format on */

Test(line_table, each_operation_moves_its_register)
{
    static const struct line_row rows[] = {
        {0x1000, 1, 100}, {0x1008, 2, 98}, {0x1050, 2, 97}, {0, 1, 1}};
    struct line_table table =
        line_table_decode((struct bytes){section, sizeof section}, 0, ENDIAN_BIG);
    cr_assert_eq(table.rows.count, COUNT_OF(rows));
    cr_assert_arr_eq(table.rows.items, rows, sizeof rows);
    cr_assert_eq(table.sequences.count, 2);
    cr_assert_eq(table.sequences.items[0].end, 0x1054);
    cr_assert_eq(table.sequences.items[1].first_row, 3);
    line_table_free(&table);
}

Test(line_table, damage_gives_no_rows_but_its_own)
{
    for (size_t at = 0; at < sizeof section; at++) {
        unsigned char *copy = keep(duplicate(section, sizeof section, 1));
        cr_assert_eq(line_table_decode((struct bytes){copy, at}, 0, ENDIAN_BIG).rows.count, 0);
        for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
            copy[at] = (unsigned char)byte;
            struct line_table table =
                line_table_decode((struct bytes){copy, sizeof section}, 0, ENDIAN_BIG);
            array_each (sequence, &table.sequences)
                cr_assert_leq(sequence->first_row + sequence->row_count, table.rows.count);
            line_table_free(&table);
        }
    }
}
