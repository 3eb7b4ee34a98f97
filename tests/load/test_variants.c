/* Every text format, saved as users save it, gives the clean file's result. */
#include "tests/support/fixtures.h"
#include "tests/support/shell.h"

#define BANNER                                                                                     \
    "==== Job 4711 started on node07 ====\\n\\nLoading module gcc/12.2\\nsrun: job step "          \
    "created\\n\\n"

enum text_kind {
    PLAIN = 1,
    XML = 2,
    NUMBERED = 4, /* another file refers to its lines by number */
    ANY = PLAIN | XML | NUMBERED,
};

static const struct sample {
    const char *folder, *file;
    enum text_kind kind;
    const char *word; /* in the name of a row */
} samples[] = {
    {"caliper/ranks", "profile.cali", PLAIN, "relax"},
    {"callgrind/calls", "callgrind.out.41", PLAIN, "small"},
    {"callgrind/cachegrind", "cachegrind.out.45", PLAIN, "main"},
    {"callgrind/converter", "script.callgrind", PLAIN, "len"},
    {"dvm-trace/intervals", "heat0_0.ptr", PLAIN, "heat"},
    {"dvm-trace/two-ranks", "grid2_2.ptr", PLAIN, "grid"},
    {"gmon/listed-bsd44", "symbols.txt", PLAIN, "solve"},
    {"gpgpu-sim/cuda-lines", "app.1.sm_70.ptx", NUMBERED, "math_functions"},
    {"gpgpu-sim/no-ptx", "gpgpu_inst_stats.txt", PLAIN, "ptx"},
    {"gpgpu-sim/cuda-lines", "gpgpu_inst_stats.txt", PLAIN, "sm_70"},
    {"hpctoolkit-xml/raw", "experiment.xml", XML, "work"},
    {"hpctoolkit-xml/ranks", "experiment.xml", XML, "main"},
    {"stacks/differential", "change.folded", PLAIN, "main"},
    {"stacks/folded", "run.folded", PLAIN, "solve"},
    {"stacks/perf", "run.perf", PLAIN, "solve"},
    {"stacks/perf-symbols", "symbols.txt", PLAIN, "schedule"},
    {"tau/whole", "profile.10.0.0", PLAIN, "MPI_Send"},
    {"tau/xml", "tauprofile.xml", XML, "main"},
};

/* Copies the case to a folder of this name and runs a command there, in which $f is the sample's
 * file and $c the clean one. Returns the arguments that open the copy. */
static const char *varied(const struct sample *sample, const char *name, const char *command)
{
    const char *copy = keep(path_join(scratch_folder(), name));
    struct outcome made = shell("rm -rf '%s' && cp -R '%s/%s' '%s' && cd '%s' && export LC_ALL=C "
                                "&& f='%s' && c='%s/%s/'$f && %s",
                                copy, FIXTURES, sample->folder, copy, copy, sample->file, FIXTURES,
                                sample->folder, command);
    cr_assert_eq(made.status, 0, "%s", command);
    if (shell("ls '%s'/symbols.txt* 2>&1", copy).status != 0)
        return keep(format_text("'%s'", copy));
    const char *listing = shell("printf %%s '%s'/symbols.txt*", copy).output;
    return keep(format_text("'%s' '--symbols=%s'", copy, listing));
}

static const char *result_of(const char *arguments)
{
    return keep(format_text("%s%s", printed("--report=csv %s", arguments),
                            printed("--report=csv --view=flat --group-by=line %s", arguments)));
}

static void check_same_result(unsigned kinds, const char *folder, const char *command)
{
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        if (!(sample->kind & kinds))
            continue;
        const char *clean = result_of(varied(sample, "clean", "true"));
        cr_expect_str_eq(result_of(varied(sample, folder, command)), clean, "%s/%s", sample->folder,
                         sample->file);
    }
}

Test(variants, crlf)
{
    check_same_result(ANY, "run", "sed 's/$/\\r/' \"$c\" >$f");
}

Test(variants, a_byte_order_mark)
{
    check_same_result(ANY, "run", "{ printf '\\357\\273\\277'; cat \"$c\"; } >$f");
}

Test(variants, blank_lines_before)
{
    check_same_result(PLAIN, "run", "{ printf '\\n \\n\\n'; cat \"$c\"; } >$f");
}

Test(variants, blank_lines_after)
{
    check_same_result(ANY, "run", "printf '\\n \\n\\n' >>$f");
}

Test(variants, a_job_scripts_banner)
{
    check_same_result(PLAIN, "run", "{ printf '" BANNER "'; cat \"$c\"; } >$f");
}

Test(variants, no_final_newline)
{
    check_same_result(ANY, "run", "printf %s \"$(cat \"$c\")\" >$f");
}

Test(variants, gzip_with_or_without_its_suffix)
{
    check_same_result(ANY, "run", "gzip $f");
    check_same_result(ANY, "run", "gzip <\"$c\" >$f");
}

Test(variants, a_gzipped_copy_beside_its_file_does_not_count_again)
{
    check_same_result(ANY, "run", "gzip <$f >$f.gz && rm -f symbols.txt.gz");
    const struct sample *sample = &(struct sample){"stacks/folded", .file = "run.folded"};
    assert_contains(ask("%s", varied(sample, "run", "gzip <$f >$f.gz"))->warnings,
                    "run.folded.gz: left out, since run.folded is there too");
}

Test(variants, a_file_that_is_given_twice_is_told)
{
    assert_contains(ask("stacks/folded ./stacks/folded/run.folded")->warnings,
                    "one file is given twice: ./stacks/folded/run.folded and stacks/folded/run");
}

Test(variants, gzip_files_joined_and_padded)
{
    check_same_result(
        ANY, "run",
        "{ head -c 30 \"$c\" | gzip; tail -c +31 \"$c\" | gzip; printf '\\0\\0\\0'; } >$f");
}

Test(variants, all_at_once)
{
    check_same_result(PLAIN, "run",
                      "{ printf '\\357\\273\\277" BANNER "%s' \"$(cat \"$c\")\"; } | "
                      "sed '$!s/$/\\r/' | gzip >$f");
}

Test(variants, blanks_accents_and_wildcards_in_the_path)
{
    check_same_result(ANY, "mein Lauf [\xc3\xa9t\xc3\xa9] *\xe9", "true");
}

Test(variants, a_symbolic_link)
{
    check_same_result(ANY, "run", "ln -sf \"$c\" $f");
}

Test(variants, a_latin_1_byte_changes_only_its_name)
{
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        if (sample->kind == XML)
            continue;
        const struct answer *clean = ask("%s", varied(sample, "clean", "true"));
        char *command = keep(format_text("sed -i 's/%s/&\xe9/g' $f", sample->word));
        const char *arguments = varied(sample, "run", command);
        const struct answer *answer = ask("%s", arguments);
        cr_expect_eq(answer->metrics.items[0].total, clean->metrics.items[0].total, "%s",
                     sample->folder);
        assert_contains(result_of(arguments), keep(format_text("%s\uFFFD", sample->word)));
    }
}

Test(variants, xml_names_the_line_and_the_cause)
{
    const struct sample *sample =
        &(struct sample){"hpctoolkit-xml/raw", "experiment.xml", .kind = XML};
    assert_contains(refusal("%s", varied(sample, "run", "sed -i 's/work/w\xf6rk/' $f")),
                    "experiment.xml:12: malformed XML: a byte that is not UTF-8");
    assert_contains(refusal("%s", varied(sample, "run", "sed -i '1i Job started' $f")),
                    "experiment.xml:1: malformed XML: text before the first tag");
    assert_contains(
        refusal("%s", varied(sample, "run", "sed -i '1s/^/\\n<?xml version=\"1.0\"?>/' $f")),
        "experiment.xml:2: malformed XML: nothing may come before the <?xml");
    sample = &(struct sample){"tau/xml", "tauprofile.xml", .kind = XML};
    assert_contains(refusal("%s", varied(sample, "run", "sed -i 's/main/m<in/' $f")),
                    "tauprofile.xml:5: malformed XML");
}

Test(variants, colour_codes_are_named_where_they_stop_the_reading)
{
    const struct sample *sample = &(struct sample){"tau/phases", "profile.0.0.0", .kind = PLAIN};
    for (int line = 1; line <= 3; line++) {
        char *command = keep(format_text("sed -i '%ds/.*/\033[1m&\033[0m/' $f", line));
        assert_contains(refusal("%s", varied(sample, "run", command)), "terminal colour codes");
    }
}

Test(variants, a_read_only_directory_opens_and_stays_as_it_is)
{
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        const char *arguments = varied(sample, "run", "chmod -R a-w .");
        const char *listing = keep(format_text("ls -lRa --full-time '%s/run'", scratch_folder()));
        const char *before = shell("%s", listing).output;
        const char *result = result_of(arguments);
        cr_expect_str_eq(shell("%s", listing).output, before);
        shell("chmod -R u+w '%s'", scratch_folder());
        cr_expect_str_eq(result, result_of(varied(sample, "clean", "true")));
    }
}

Test(variants, an_unreadable_rank_file_is_named)
{
    static const struct sample ranks[] = {
        {"callgrind/threads", .file = "callgrind.out.44-10"},
        {"dvm-trace/two-ranks", .file = "grid10_10.ptr"},
        {"gmon/ranks", .file = "run.10"},
        {"hpctoolkit-xml/ranks", .file = "1.my-app-000010-000-7f0101-4242-0.metric-db"},
        {"tau/whole", .file = "profile.10.0.0"},
    };
    static const char *const harms[] = {"ln -sf nowhere $f", ": >$f", "echo 'Killed.' >$f"};
    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        for (size_t harm = 0; harm < COUNT_OF(harms); harm++) {
            const char *arguments = varied(&ranks[i], "run", harms[harm]);
            const char *told = shell("'%s' --report %s 2>&1 >/dev/null", PROGRAM, arguments).output;
            cr_expect(strstr(told, ranks[i].file), "%s after %s: %s", ranks[i].folder, harms[harm],
                      told);
        }
}

Test(variants, a_german_locale)
{
    /* Few machines have it installed, but many have its source. */
    const char *german = keep(format_text("LOCPATH='%s' LC_ALL=de_DE.UTF-8", scratch_folder()));
    shell("localedef -i de_DE -f UTF-8 '%s/de_DE.UTF-8' 2>&1", scratch_folder());
    if (strcmp(shell("%s locale decimal_point 2>&1", german).output, ",\n") != 0)
        cr_skip_test("localedef cannot make de_DE.UTF-8 (Debian: locales)");

    static const char *const reports[] = {"text", "json"};
    const path_list *cases = fixture_cases();
    array_each (arguments, cases) {
        /* Starting the program is slow under the sanitizers, so one case stands for its format. */
        if (arguments > cases->items &&
            strncmp(arguments[-1], *arguments, strcspn(*arguments, "/") + 1) == 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(reports); i++) {
            const char *run =
                keep(format_text("'%s' --report=%s %s 2>&1", PROGRAM, reports[i], *arguments));
            struct outcome got = shell("cd '%s' && %s %s", FIXTURES, german, run);
            cr_expect_eq(got.status, 0, "%s", run);
            cr_expect_str_eq(got.output,
                             shell("cd '%s' && LC_ALL=C.UTF-8 %s", FIXTURES, run).output);
        }
    }
}
