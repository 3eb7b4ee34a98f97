#include "base/bytes.h"
#include "load/load.h"
#include "tests/support/ask.h"

#define RANKS "hpctoolkit-db/ranks"
#define TIME "CPUTIME (sec)"
#define MAIN "<program root> > main"
#define OUTER MAIN " > solve > loop at heat.c:31"
#define INNER OUTER " > loop at heat.c:33"

static void check_tree(const char *database)
{
    const struct answer *tree = ask("%s", database);
    cr_assert_str_eq(tree->format, "hpctoolkit-db");
    cr_assert_eq(tree->threads, 3);
    assert_near(total(tree, TIME), 64);
    assert_near(inclusive(tree, MAIN, TIME), 61);
    assert_near(exclusive(tree, MAIN, TIME), 1);
    assert_near(exclusive(tree, MAIN " > solve", TIME), 40);
    assert_near(inclusive(tree, OUTER, TIME), 60);
    assert_near(exclusive(tree, OUTER, TIME), 8);
    assert_near(exclusive(tree, INNER, TIME), 32);
    assert_near(inclusive(tree, INNER " > heat.c:34", TIME), 32);
    assert_near(exclusive(tree, INNER " > norm", TIME), 4);
    assert_near(inclusive(tree, "<partial unwind> > libc.so.6@0x11a6", TIME), 3);
    assert_near(calls(tree, MAIN), NAN);
    cr_assert_str_eq(row_at(tree, INNER " > norm")->kind, "inlined");
    cr_assert_str_eq(row_at(tree, "<program root>")->kind, "entry");
    cr_assert_null(row_at(tree, MAIN " > heat.c:12"));
}

Test(hpctoolkit_db, callees_are_lifted_out_of_lines)
{
    check_tree(RANKS);
}

Test(hpctoolkit_db, any_file_opens_the_database)
{
    check_tree(RANKS "/profile.db");
    check_tree(RANKS "/cct.db " RANKS "/meta.db");
}

Test(hpctoolkit_db, a_later_minor_version_has_longer_records)
{
    check_tree("hpctoolkit-db/later-minor");
}

Test(hpctoolkit_db, missing_sums_come_from_the_threads)
{
    check_tree("hpctoolkit-db/no-sums");
}

Test(hpctoolkit_db, flat_view_and_lines)
{
    const struct answer *flat = ask("--view=flat " RANKS);
    assert_near(inclusive(flat, "solve", TIME), 60);
    assert_near(exclusive(flat, "solve", TIME), 56);
    assert_near(exclusive(flat, "norm", TIME), 4);
    cr_assert_str_eq(row_at(flat, "solve")->module, "/bin/heat");

    const struct answer *lines = ask("--view=flat --group-by=line " RANKS);
    assert_near(exclusive(lines, "heat.c:30", TIME), 16);
    assert_near(exclusive(lines, "heat.c:34", TIME), 32);
    cr_assert_null(row_at(ask(RANKS), OUTER " > solve > heat.c:30"));
}

Test(hpctoolkit_db, empty_metrics_are_left_out)
{
    const struct answer *tree = ask(RANKS);
    cr_assert_eq(tree->metrics.count, 2);
    cr_assert_str_eq(tree->metrics.items[0].unit, "sec");
    assert_near(total(tree, "cycles"), 500);
    assert_contains(ask("hpctoolkit-db/empty")->caveats, "nothing was measured");
}

Test(hpctoolkit_db, threads_are_sorted_by_their_ids)
{
    assert_near(exclusive(ask("--thread=0 " RANKS), OUTER, TIME), 2);
    assert_near(total(ask("--thread=0 " RANKS), TIME), 31);
    assert_near(total(ask("--thread=1 " RANKS), TIME), 0);
    assert_near(inclusive(ask("--thread=2 " RANKS), INNER, TIME), 24);
}

static void check_across(const struct profile *profile, uint32_t thread)
{
    const struct threads *threads = &profile->threads;
    struct error error = {0};
    struct values values = {0};
    cr_assert(threads->reader->read_thread(threads->state, thread, &values, &error));
    for (uint32_t slot = 0; slot < profile->tree.count; slot++) {
        for (uint32_t column = 0; column < column_count(profile->metrics.count); column++) {
            double sums[3] = {0};
            cr_assert(threads->reader->add_per_thread(threads->state, slot, column, sums, &error));
            assert_near(sums[thread], values_get(&values, slot, column));
            assert_near(sums[0] + sums[1] + sums[2], values_get(&profile->values, slot, column));
        }
    }
    values_free(&values);
}

Test(hpctoolkit_db, a_row_across_threads_with_and_without_cct_db)
{
    const char *paths[] = {FIXTURES "/" RANKS, FIXTURES "/hpctoolkit-db/later-minor"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct error error = {0};
        struct profile *profile = load_profile(&paths[i], 1, &(struct load_options){0}, &error);
        cr_assert_not_null(profile, "%s", error.text);
        for (uint32_t thread = 0; thread < profile->threads.count; thread++)
            check_across(profile, thread);
        const char *label = profile_thread(profile, 2).label;
        cr_assert_str_eq(label, "NODE 0 RANK 10 THREAD 0");
        profile_free(profile);
    }
}

Test(hpctoolkit_db, statistics_hold_for_one_context)
{
    const struct answer *tree = ask("hpctoolkit-db/statistics");
    assert_near(inclusive(tree, INNER, TIME), 36);
    assert_near(inclusive(tree, INNER, TIME ": Min"), 12);
    assert_near(inclusive(tree, INNER, TIME ": Max"), 24);
    assert_near(inclusive(tree, INNER, TIME ": Mean"), 18);
    assert_near(inclusive(tree, INNER, TIME ": StdDev"), 6);
    assert_near(inclusive(tree, INNER, TIME ": CfVar"), 1.0 / 3);
    assert_near(exclusive(tree, OUTER, TIME ": Min"), NAN);
    assert_near(exclusive(ask("--view=flat hpctoolkit-db/statistics"), "solve", TIME ": Max"), NAN);
}

Test(hpctoolkit_db, gpu_ratios_come_from_their_parts)
{
    const struct answer *flat = ask("--view=flat hpctoolkit-db/gpu");
    assert_near(exclusive(flat, "<gpu kernel>", "GKER:FGP_ACT"), 32);
    assert_near(exclusive(flat, "<gpu kernel>", "GKER:LMEM (B)"), 250);
    assert_near(exclusive(flat, "<gpu kernel>", "GKER:OCC_THR"), 50);
    assert_near(exclusive(flat, "<gpu kernel>", "GSAMP:UTIL"), 100);
    assert_near(exclusive(flat, "main", "GKER:FGP_ACT"), NAN);
    array_each (metric, &flat->metrics)
        cr_assert_null(strstr(metric->name, "BLKS"));
}

Test(hpctoolkit_db, odd_contexts_keep_their_cost)
{
    const struct answer *tree = ask("hpctoolkit-db/odd");
    assert_near(total(tree, "events"), 255);
    assert_near(exclusive(tree, "<thread root> > main", "events"), 1 + 2 + 16);
    assert_near(exclusive(tree, "<thread root> > main > heat.c:11", "events"), 1 + 2);
    assert_near(exclusive(tree, "<thread root> > main > solve", "events"), 4);
    assert_near(exclusive(tree, "<thread root> > main > nested", "events"), 8);
    assert_near(exclusive(tree, "<thread root> > <unknown procedure>", "events"), 32 + 64);
    assert_near(exclusive(tree, "entry 7 > solve", "events"), 128);
    cr_assert_null(row_at(tree, "<thread root> > main > heat.c:13"));
}

Test(hpctoolkit_db, rounding_makes_no_cost)
{
    cr_assert_null(row_at(ask("--view=flat --group-by=line hpctoolkit-db/rounded"), "heat.c:10"));
}

/* A copy of one of the database's files, to be damaged. */
struct copy {
    const char *name;
    unsigned char at[8192];
    size_t size;
};

static struct copy copy_of(const char *name)
{
    struct copy copy = {.name = name};
    char *path = format_text(FIXTURES "/" RANKS "/%s", name);
    struct bytes bytes;
    cr_assert(bytes_map(&bytes, path, &(struct error){0}) && bytes.size <= sizeof copy.at);
    memcpy(copy.at, bytes.at, copy.size = bytes.size);
    bytes_unmap(&bytes);
    free(path);
    return copy;
}

/* The pointer at an offset. */
static size_t follow(const struct copy *copy, size_t offset)
{
    return read_unsigned(copy->at + offset, 8, ENDIAN_LITTLE);
}

static const char *database_with(const struct copy *changed)
{
    const char *names[] = {"meta.db", "profile.db", "cct.db"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct copy copy = strcmp(names[i], changed->name) == 0 ? *changed : copy_of(names[i]);
        scratch_bytes(copy.name, copy.at, copy.size);
    }
    return scratch_folder();
}

static void check_refused(struct copy copy, size_t offset, const char *bytes, const char *cause)
{
    for (; *bytes; bytes++)
        copy.at[offset++] = (unsigned char)*bytes;
    const char *message = refusal("%s", database_with(&copy));
    assert_contains(message, copy.name);
    assert_contains(message, cause);
}

Test(hpctoolkit_db, damage_to_meta_db_is_refused)
{
    struct copy meta = copy_of("meta.db");
    size_t metrics = follow(&meta, 0x38);
    size_t entry = follow(&meta, follow(&meta, 0x48));
    size_t context = follow(&meta, entry + 8);
    check_refused(meta, 0x0e, "\5", "version 5.0");
    check_refused(meta, meta.size - 1, "x", "truncated");
    check_refused(meta, metrics + 0x0c, "\x18", "24 bytes instead of 32");
    check_refused(meta, metrics + 0x0b, "\1", "do not fit");
    check_refused(meta, entry + 0x0f, "\1", "leads out of the file");
    check_refused(meta, context + 0x17, "\x7f", "overruns its parent");
    check_refused(meta, context + 0x14, "\7", "its flags ask for 5");
    memcpy(meta.at + context, meta.at + entry, 16);
    check_refused(meta, 0, "", "occurs twice");
}

Test(hpctoolkit_db, damage_to_profile_db_is_refused)
{
    struct copy profile = copy_of("profile.db");
    size_t summary = follow(&profile, follow(&profile, 0x18));
    check_refused(profile, 0x0a, "trce", "not the profile.db");
    check_refused(profile, follow(&profile, summary + 0x08) + 8, "\xff\x7f", "is not a valid cost");
    check_refused(profile, follow(&profile, summary + 0x18) + 12 + 2, "\1", "out of order");
    check_refused(profile, 0, "\x1f\x8b", "gunzip");
    profile.size /= 2;
    check_refused(profile, 0, "", "truncated");
}

Test(hpctoolkit_db, a_cut_cct_db_is_only_named)
{
    struct copy cct = copy_of("cct.db");
    cct.size--;
    const struct answer *tree = ask("%s", database_with(&cct));
    assert_contains(tree->warnings, "cct.db");
    assert_near(total(tree, TIME), 64);
}

Test(hpctoolkit_db, incomplete_and_mixed_databases_are_refused)
{
    struct copy meta = copy_of("meta.db");
    assert_contains(refusal("%s", scratch_bytes("meta.db", meta.at, meta.size)), "profile.db");
    assert_contains(refusal(RANKS " hpctoolkit-db/gpu"), "a second database");
}
