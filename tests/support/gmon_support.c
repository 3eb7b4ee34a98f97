#include "tests/support/gmon_support.h"

#include "tests/support/shell.h"

#include <string.h>

void gmon_put(gmon_file *file, uint64_t value, size_t width)
{
    for (; width; width--, value >>= 8)
        array_push(file, (unsigned char)value);
}

static void put_padded(gmon_file *file, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        gmon_put(file, i < strlen(text) ? (unsigned char)text[i] : 0, 1);
}

gmon_file gmon_start(uint32_t version)
{
    gmon_file file = {0};
    put_padded(&file, "gmon", 4);
    gmon_put(&file, version, 4);
    gmon_put(&file, 0, 12);
    return file;
}

void gmon_put_histogram(gmon_file *file, uint64_t low, uint64_t high, uint32_t bins, uint32_t rate,
                        const char *dimension)
{
    gmon_put(file, 0, 1);
    gmon_put(file, low, 8);
    gmon_put(file, high, 8);
    gmon_put(file, bins, 4);
    gmon_put(file, rate, 4);
    put_padded(file, dimension, 16);
}

void gmon_put_arc(gmon_file *file, uint64_t from, uint64_t self, uint32_t count)
{
    gmon_put(file, 1, 1);
    gmon_put(file, from, 8);
    gmon_put(file, self, 8);
    gmon_put(file, count, 4);
}

const char *gmon_save(gmon_file *file, const char *name)
{
    const char *path = scratch_bytes(name, file->items, file->count);
    array_free(file);
    return path;
}

bool gmon_shell(const char *format, ...)
{
    return shell("CASES='%s/gmon' && cd '%s' && { %s; }", FIXTURES, scratch_folder(),
                 FORMATTED(format))
               .status == 0;
}

void check_usual_run(const char *arguments)
{
    static const struct {
        const char *name;
        double exclusive, inclusive, calls;
    } rows[] = {
        {"main", 0.1, 1.0, NAN},
        {"solve", 0.2, 0.8, 2},
        {"step", 0.3, 0.6, 6},
        {"leaf", 0.4, 0.4, 4},
    };
    const struct answer *flat = ask("--view=flat %s", arguments);
    cr_assert_str_eq(flat->format, "gmon");
    cr_assert_str_empty(flat->warnings, "%s: %s", arguments, flat->warnings);
    cr_assert_eq(flat->rows.count, COUNT_OF(rows), "%s", arguments);
    assert_near(total(flat, "time"), 1);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_near(exclusive(flat, rows[i].name, "time"), rows[i].exclusive);
        assert_near(inclusive(flat, rows[i].name, "time"), rows[i].inclusive);
        assert_near(calls(flat, rows[i].name), rows[i].calls);
    }
}
