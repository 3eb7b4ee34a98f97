/* The file formats and the sharing of bins, with listings for symbols. */
#include "load/load.h"
#include "tests/support/gmon_support.h"
#include "tests/support/loaded.h"

#define USUAL_LISTING "--symbols=gmon/stripped/symbols.txt"

/* One histogram, with these bins. */
static const struct answer *flat_of(const char *listing, uint64_t low, uint64_t high,
                                    const uint16_t *bins, uint32_t count)
{
    gmon_file file = gmon_start(1);
    gmon_put_histogram(&file, low, high, count, 1, "seconds");
    for (uint32_t i = 0; i < count; i++)
        gmon_put(&file, bins[i], 2);
    return ask("--view=flat --symbols=%s %s", scratch_text("listing", listing),
               gmon_save(&file, "gmon.out"));
}

static const char *refusal_of(gmon_file *file)
{
    return refusal(USUAL_LISTING " %s", gmon_save(file, "gmon.out"));
}

Test(gmon_records, a_listing_is_enough_to_tell_the_layout)
{
    check_usual_run(USUAL_LISTING " gmon/x86-64/gmon.out");
    check_usual_run(USUAL_LISTING " gmon/s390x/gmon.out");
    check_usual_run(USUAL_LISTING " gmon/i386/gmon.out");
    check_usual_run("--symbols=gmon/listed-32-big/symbols.txt gmon/listed-32-big");
    check_usual_run("--symbols=gmon/listed-bsd44/symbols.txt gmon/listed-bsd44");
    check_usual_run("--symbols=gmon/listed-bsd-old/symbols.txt gmon/listed-bsd-old");
    check_usual_run(USUAL_LISTING " gmon/bsd-old/gmon.out");
}

Test(gmon_records, a_kernel_has_modules_and_its_last_symbol_has_time)
{
    const struct answer *flat = ask("--view=flat --symbols=gmon/kernel/symbols.txt gmon/kernel");
    assert_near(total(flat, "time"), 1);
    assert_near(exclusive(flat, "entry", "time"), 0.2);
    assert_near(inclusive(flat, "entry", "time"), 0.4);
    assert_near(exclusive(flat, "copy.part.0", "time"), 0.3);
    assert_near(exclusive(flat, "<unknown>", "time"), 0.05);

    const struct answer *modules = ask(
        "--view=flat --group-by=module --depth=1 --symbols=gmon/kernel/symbols.txt gmon/kernel");
    assert_near(exclusive(modules, "disk > probe", "time"), 0.25);
    assert_near(exclusive(modules, "net > probe", "time"), 0.2);
    assert_near(calls(modules, "net > probe"), 3e9);
}

Test(gmon_records, bins_have_the_edges_that_glibc_sorted_by)
{
    /* 100 bytes get 28 bins, and the scale is 36700: bin 14 is unit 26 alone, which
     * is the first of `second`. Even edges would put it at unit 25. */
    uint16_t bins[28] = {[14] = 8};
    const struct answer *flat = flat_of("1000 T first\n1034 T second\n", 0x1000, 0x1064, bins, 28);
    assert_near(exclusive(flat, "second", "time"), 8);
    cr_assert_null(row_at(flat, "first"));
}

Test(gmon_records, a_bin_is_shared_by_units_and_padding_gets_none)
{
    const struct answer *flat = flat_of("1000 03 T first\n1008 T second\n100b T third\n", 0x1000,
                                        0x1010, (uint16_t[]){60}, 1);
    assert_near(exclusive(flat, "first", "time"), 20);
    assert_near(exclusive(flat, "second", "time"), 10);
    assert_near(exclusive(flat, "third", "time"), 30);
    assert_near(total(flat, "time"), 60);
}

Test(gmon_records, a_bin_of_one_byte_goes_to_its_address)
{
    const struct answer *flat =
        flat_of("1000 T first\n1003 T second\n", 0x1000, 0x1010, (uint16_t[16]){1, 2, 4, 8}, 16);
    assert_near(exclusive(flat, "first", "time"), 7);
    assert_near(exclusive(flat, "second", "time"), 8);
}

Test(gmon_records, histograms_add_up_each_by_its_own_edges_rate_and_dimension)
{
    gmon_file file = gmon_start(1);
    gmon_put_histogram(&file, 0x1000, 0x1040, 1, 1, "seconds");
    gmon_put(&file, 65535, 2);
    gmon_put_histogram(&file, 0x1020, 0x1060, 1, 10, "seconds");
    gmon_put(&file, 40, 2);
    gmon_put_histogram(&file, 0x1000, 0x1040, 1, 1, "cache misses");
    gmon_put(&file, 9, 2);
    const struct answer *flat = ask("--view=flat " USUAL_LISTING " %s", gmon_save(&file, "a"));
    assert_near(exclusive(flat, "main", "time"), 65537);
    assert_near(exclusive(flat, "solve", "time"), 2);
    assert_near(exclusive(flat, "main", "cache misses"), 9);
    cr_assert_str_eq(flat->metrics.items[1].unit, "cache misses");
}

Test(gmon_records, what_the_file_cannot_know_is_said)
{
    gmon_file file = gmon_start(1);
    gmon_put_arc(&file, 0x1010, 0x1048, 7);
    const struct answer *no_samples = ask(USUAL_LISTING " %s", gmon_save(&file, "a"));
    assert_contains(no_samples->caveats, "No samples");
    assert_near(total(no_samples, "time"), 0);
    assert_near(calls(no_samples, "main > solve"), 7);

    const struct answer *no_arcs = flat_of("1000 T main\n", 0x1000, 0x1010, (uint16_t[]){4}, 1);
    assert_contains(printed("--report " USUAL_LISTING " %s", scratch_folder()), "compile with -pg");
    assert_contains(no_arcs->caveats, "Only 4 samples: expect an error of 50%");
    assert_contains(no_arcs->caveats, "shared libraries");
    assert_contains(ask(USUAL_LISTING " gmon/x86-64")->caveats, "by their number of calls");

    file = gmon_start(1);
    assert_contains(ask(USUAL_LISTING " %s", gmon_save(&file, "b"))->warnings, "no records");
}

Test(gmon_records, a_call_into_no_procedure_is_a_warning)
{
    gmon_file file = gmon_start(1);
    gmon_put_arc(&file, 0x1010, 0x1048, 1);
    gmon_put_arc(&file, 0x1010, 0x9000, 2);
    const struct answer *tree = ask(USUAL_LISTING " %s", gmon_save(&file, "a"));
    assert_contains(tree->warnings, "1 of 2 arcs lead to no procedure");
    assert_near(calls(tree, "main > <unknown>"), 2);
}

Test(gmon_records, the_listing_of_another_program_is_refused)
{
    assert_contains(refusal(USUAL_LISTING " gmon/kernel/gmon.out"),
                    "gmon/kernel/gmon.out does not match gmon/stripped/symbols.txt");
    gmon_file file = gmon_start(1);
    gmon_put_arc(&file, 0x8000, 0x9000, 1);
    assert_contains(refusal_of(&file), "does not match");
}

Test(gmon_records, a_cut_is_named_with_the_start_of_its_record)
{
    static const struct {
        const char *name;
        unsigned size;
        const char *message;
    } cuts[] = {
        {"x86-64", 4, "byte 0: truncated: the file ends inside its header"},
        {"x86-64", 30, "byte 20: truncated: the file ends inside a histogram"},
        {"x86-64", 100, "byte 20: truncated: the file ends inside a histogram"},
        {"x86-64", 340, "byte 338: truncated: the file ends inside an arc"},
        {"ppc", 330, "byte 322: truncated: the file ends inside an arc"},
        {"lines", 350, "byte 317: truncated: the file ends inside a record of basic blocks"},
        {"bsd44", 100, "byte 0: truncated: the file ends inside a histogram"},
        {"bsd44", 300, "byte 296: truncated: the file ends inside an arc"},
        {"bsd-old", 100, "a truncated one in the old BSD format"},
    };
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        cr_assert(gmon_shell("head -c %u \"$CASES\"/%s/gmon.out >cut", cuts[i].size, cuts[i].name));
        assert_contains(refusal(USUAL_LISTING " %s/cut", scratch_folder()), cuts[i].message);
    }
}

Test(gmon_records, other_versions_are_refused)
{
    gmon_file file = gmon_start(2);
    assert_contains(refusal_of(&file), "version 2 is unknown");
    file = gmon_start(0x1ffff);
    assert_contains(refusal_of(&file), "sprof");

    file = gmon_start(0);
    gmon_put_arc(&file, 0x1010, 0x1048, 7);
    gmon_put(&file, 2, 5);
    assert_contains(refusal_of(&file), "byte 41: the basic blocks of gmon version 0");
}

Test(gmon_records, impossible_records_are_refused)
{
    gmon_file file = gmon_start(1);
    gmon_put(&file, 7, 1);
    assert_contains(refusal_of(&file), "byte 20: a record of the unknown type 7");
    file = gmon_start(1);
    gmon_put_histogram(&file, 0x1000, 0x1100, 0, 0, "seconds");
    assert_contains(refusal_of(&file), "rate of 0");
    file = gmon_start(1);
    gmon_put_histogram(&file, 0x1100, 0x1000, 0, 100, "seconds");
    assert_contains(refusal_of(&file), "before its start");
    file = gmon_start(1);
    gmon_put_histogram(&file, 0x1000, 0x1100, UINT32_MAX, 100, "seconds");
    assert_contains(refusal_of(&file), "truncated");
}

Test(gmon_records, wide_bins_of_freebsd_are_refused)
{
    gmon_file file = {0};
    gmon_put(&file, 0x1000, 8);
    gmon_put(&file, 0x1100, 8);
    const uint32_t size_version_rate_bits[] = {40, 0x51879, 100, 64, 0, 0};
    for (size_t i = 0; i < COUNT_OF(size_version_rate_bits); i++)
        gmon_put(&file, size_version_rate_bits[i], 4);
    assert_contains(refusal_of(&file), "bins of 64 bits");
}

Test(gmon_records, a_file_alone_says_what_is_missing)
{
    cr_assert(
        gmon_shell("cp \"$CASES\"/i386/gmon.out . && cp \"$CASES\"/bsd-old/gmon.out old.gmon"));
    assert_contains(refusal("%s/gmon.out", scratch_folder()), "--symbols=LISTING");
    assert_contains(refusal("%s/old.gmon", scratch_folder()), "--symbols=LISTING");
}

Test(gmon_records, a_directory_gives_one_run_and_names_a_lost_rank)
{
    cr_assert(gmon_shell("for name in gmon.out.7 gmon.out.8 gmon.sum; do "
                         "cp \"$CASES\"/x86-64/gmon.out $name; done; gzip gmon.out.8"));
    const struct answer *tree = ask(USUAL_LISTING " %s", scratch_folder());
    cr_assert_eq(tree->threads, 2);
    assert_near(total(tree, "time"), 2);
    scratch_text("gmon.out.9", "");
    assert_contains(ask(USUAL_LISTING " %s", scratch_folder())->warnings,
                    "gmon.out.9: the file is empty");

    scratch_text("gmon.out.6", "");
    assert_near(total(ask(USUAL_LISTING " --rank=2 %s", scratch_folder()), "time"), 1);
    cr_assert(gmon_shell("cp gmon.sum gmon.out; touch -d '1 hour ago' gmon.out"));
    cr_assert_eq(ask(USUAL_LISTING " %s", scratch_folder())->threads, 2);
}

static const char *one_bin(const char *name, uint64_t low, uint32_t rate, uint16_t samples)
{
    gmon_file file = gmon_start(1);
    gmon_put_histogram(&file, low, low + 0x100, 1, rate, "seconds");
    gmon_put(&file, samples, 2);
    return gmon_save(&file, name);
}

#define THREE_PROCEDURES                                                                           \
    "0000000000000f00 T _init\n0000000000001000 T main\n0000000000001100 T "                       \
    "solve\n0000000000001200 T etext\n0000000000004000 W data_start\n"

Test(gmon_records, code_outside_every_histogram_is_told)
{
    const char *listing = scratch_text("nm", THREE_PROCEDURES);
    const char *upper = one_bin("upper", 0x1100, 100, 1);
    assert_contains(ask("--symbols=%s %s", listing, upper)->warnings,
                    "main lies outside every histogram");
    cr_assert_str_empty(
        ask("--symbols=%s %s %s", listing, upper, one_bin("lower", 0x1000, 100, 1))->warnings);
}

Test(gmon_records, the_period_is_that_of_the_mean_sample)
{
    const char *paths[] = {one_bin("a", 0x1000, 100, 1), one_bin("b", 0x1100, 1000, 3)};
    struct load_options options = {.symbols = scratch_text("nm", THREE_PROCEDURES)};
    struct error error = {0};
    struct profile *profile = load_profile(paths, COUNT_OF(paths), &options, &error);
    assert_near(loaded_metric(profile, "time")->period, 0.013 / 4);
    profile_free(profile);
}
