/* How TAU's files are found and read, and which are refused. */
#include "tests/support/ask.h"
#include "tests/support/loaded.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER(count) #count " templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl\n"
#define MAIN "\"main\" 1 0 7 7 0 GROUP=\"TAU_USER\"\n"
#define ONE_TIMER HEADER(1) MAIN "0 aggregates\n"

#define XML_START                                                                                  \
    "<profile_xml><thread id='t' node='0' context='0' thread='0'/><definitions thread='t'>"        \
    "<metric id='0'><name>TIME</name></metric><event id='0'><name>main</name></event>"             \
    "</definitions></profile_xml>\n"
#define XML_ROWS(rows)                                                                             \
    "<profile_xml><profile thread='t'><interval_data metrics='0'>\n" rows                          \
    "</interval_data></profile></profile_xml>\n"

static const char *refusal_of(const char *text)
{
    return refusal("%s", scratch_text("profile.0.0.0", text));
}

Test(tau_files, text_as_users_save_it)
{
    const char *path =
        scratch_text("copy of rank", "\xef\xbb\xbf"
                                     "Job 12 started\r\n\r\n"
                                     "2 templated_functions_MULTI_TIME \r\n"
                                     "# Name Calls Subrs Excl Incl\r\n\r\n"
                                     "\"say \"hi\" GROUP=\"x\" now\" 1 0 7 7 0 GROUP=\"U\"\r\n"
                                     "\"caf\xe9\" 1 0 2 2 0\r\n"
                                     "0 aggregates\r\nJob ended");
    const struct answer *flat = ask("--view=flat '%s'", path);
    cr_assert_str_empty(flat->warnings);
    assert_near(total(flat, "TIME"), 9);
    assert_near(exclusive(flat, "say \"hi\" GROUP=\"x\" now", "TIME"), 7);
}

Test(tau_files, old_counters_have_a_plain_name)
{
    const char *path = scratch_text("profile.0.0.0", "1 templated_functions_hw_counters\n#\n" MAIN);
    assert_near(total(ask("%s", path), "Hardware Counter"), 7);
    assert_contains(ask("%s", path)->warnings, "truncated after the timers");
}

Test(tau_files, cut_text_is_refused)
{
    assert_contains(refusal_of("1 templated_functions\n"), "truncated in the header");
    assert_contains(refusal_of(HEADER(2) MAIN), "truncated after 1 of 2 entries");
    assert_contains(refusal_of(HEADER(2) MAIN "0 aggregates\n"), "truncated after 1 of 2 entries");
    assert_contains(refusal_of(HEADER(1) "\"main\" 1 0 70 7"), "truncated in an entry");
    assert_contains(refusal_of(HEADER(1) "\"main\" 1 0 7 7 0 GROUP=\"TAU_P"),
                    "truncated in an entry");
    assert_contains(refusal_of(HEADER(1) MAIN "0 aggr"), "truncated");
    assert_contains(refusal_of(ONE_TIMER "2 userevents\n\"e\" 1 1 1 1 1\n"), "1 of 2 user events");
}

Test(tau_files, damaged_text_is_refused)
{
    assert_contains(refusal_of("1 templated_functions\n" MAIN), "expected the line");
    assert_contains(refusal_of("0 templated_functions\r#\r0 aggregates\r"), "a bare CR");
    assert_contains(refusal_of(HEADER(1) "\"main\" 1 0 nan 7 0\n"), "profile.0.0.0:3: expected");
    assert_contains(refusal_of(HEADER(1) "\"main\" 1 0 7 7,5 0\n"), "four finite numbers");
    assert_contains(refusal_of(HEADER(1) MAIN MAIN), "more entries");
    assert_contains(refusal_of(ONE_TIMER ONE_TIMER), "a second profile");
    assert_contains(refusal_of(ONE_TIMER "1 userevents\n\"e\" 1 1\n"), "five numbers");
}

Test(tau_files, two_runs_are_not_added)
{
    assert_contains(refusal("tau/cut tau/cut-three"), "the same thread and metric");
}

Test(tau_files, a_missing_metric_is_named)
{
    scratch_text("MULTI__A/profile.0.0.0", "0 templated_functions_MULTI_A\n#\n0 aggregates\n");
    scratch_text("MULTI__TIME/profile.0.0.0", ONE_TIMER);
    scratch_text("MULTI__TIME/profile.3.0.0", ONE_TIMER);
    const struct answer *answer = ask("%s", scratch_folder());
    assert_contains(answer->warnings, "rank 3 has no values of A");
    assert_near(calls(answer, "main"), 1);
}

Test(tau_files, an_unreadable_rank_is_named)
{
    scratch_text("profile.0.0.0", ONE_TIMER);
    scratch_text("profile.0.0.0.bak", ONE_TIMER);
    const char *other = scratch_text("profile.1.0.0", "");
    assert_contains(ask("%s", scratch_folder())->warnings, "profile.1.0.0: the file is empty");

    cr_assert(unlink(other) == 0 && mkfifo(other, 0600) == 0);
    assert_contains(ask("%s", scratch_folder())->warnings, "profile.1.0.0 is left out");
    assert_near(total(ask("%s", scratch_folder()), "TIME"), 7);

    cr_assert(unlink(other) == 0 && symlink("absent", other) == 0);
    assert_contains(refusal("%s", scratch_folder()), "profile.1.0.0");
}

Test(tau_files, xml_with_two_metrics_and_snapshots)
{
    const struct answer *tree = ask("tau/xml");
    cr_assert_eq(tree->threads, 2);
    assert_near(total(tree, "TIME"), 46);
    assert_near(total(tree, "PAPI_FP_INS"), 909);
    assert_near(calls(tree, "main > f(A<int>&)"), 2);
    assert_near(inclusive(tree, "main > g", "TIME"), 5);
    assert_near(total(ask("--thread=0 tau/xml"), "TIME"), 6);
    assert_contains(tree->facts, "Message size: count 2,");
    assert_contains(tree->facts, "Metadata: Executable: /bin/wave");
}

Test(tau_files, xml_with_a_banner_and_nuls)
{
    static const char text[] = "Job <12> & more\n" XML_START "\0\0" XML_ROWS("0 1 0 7 7\n") "\0";
    scratch_bytes("snapshot.0.0.0", text, sizeof text - 1);
    assert_near(total(ask("%s", scratch_folder()), "TIME"), 7);
}

Test(tau_files, damaged_xml_is_refused)
{
    assert_contains(refusal_of(XML_START), "truncated");
    assert_contains(refusal_of(XML_START "<profile_xml><profile thread='t'>"), "truncated");
    assert_contains(refusal_of(XML_START XML_ROWS("0 1 0 7 7\n0 1 0 7\n")),
                    ":4: expected a row of 5");
    assert_contains(refusal_of(XML_START XML_ROWS("9 1 0 7 7\n")), "event 9 is not defined");
    assert_contains(refusal_of(XML_ROWS("")), "undeclared thread");
    assert_contains(refusal_of("<profile_xml><thread node='x'/>"), "a number as its node");
    assert_contains(
        refusal_of(XML_START "<profile_xml><profile thread='t'><interval_data metrics='1'>"),
        "defined metrics");
}

#define WITH_METADATA(attributes)                                                                  \
    "1 templated_functions_MULTI_TIME\n# Name <metadata>" attributes "</metadata>\n" MAIN          \
    "0 aggregates\n"
#define ATTRIBUTE(name, value)                                                                     \
    "<attribute><name>" name "</name><value>" value "</value></attribute>"

Test(tau_files, a_process_without_a_node_number_opens_but_is_no_rank)
{
    scratch_text("profile.-1.0.0", ONE_TIMER);
    scratch_text("profile.-1.0.1", ONE_TIMER);
    assert_near(total(ask("%s", scratch_folder()), "TIME"), 14);
    scratch_text("profile.0.0.0", ONE_TIMER);
    const struct answer *tree = ask("%s", scratch_folder());
    assert_near(total(tree, "TIME"), 7);
    assert_contains(tree->warnings, "/profile.-1.0.0 (tau)");

    char *xml = keep(format_text("<profile_xml><thread id='t' node='-1' %s",
                                 strstr(XML_START XML_ROWS("0 1 0 7 7\n"), "context")));
    assert_near(total(ask("%s", scratch_text("merged", xml)), "TIME"), 7);
}

Test(tau_files, stray_bytes_in_xml_cost_only_themselves)
{
    const char *path = scratch_text(
        "tauprofile.xml",
        XML_START "<profile_xml><metadata>" ATTRIBUTE(
            "CWD",
            "a\xe9 b\x1b c\xef\xbf\xbf") "</metadata></profile_xml>" XML_ROWS("0 1 0 7 7\n"));
    assert_near(total(ask("%s", path), "TIME"), 7);
    assert_contains(ask("%s", path)->facts, "CWD: a\xef\xbf\xbd b\xef\xbf\xbd c\xef\xbf\xbd");
}

Test(tau_files, no_character_is_torn_in_a_long_file)
{
    enum { EUROS = 20000 };
    char *value = keep(allocate(3 * EUROS + 1, 1));
    for (char *at = value; at < value + (size_t)3 * EUROS;)
        at = stpcpy(at, "\xe2\x82\xac");
    char *xml =
        keep(format_text(XML_START "<profile_xml><metadata>" ATTRIBUTE(
                             "Sum", "%s") "</metadata></profile_xml>" XML_ROWS("0 1 0 7 7\n"),
                         value));
    assert_contains(ask("%s", scratch_text("tauprofile.xml", xml))->facts, value);
}

Test(tau_files, a_packed_profile_gets_its_remedy)
{
    assert_contains(refusal("%s", scratch_bytes("run.ppk", "\0P\0P\0K\0\0\0\2", 10)),
                    "paraprof --dump");
}

Test(tau_files, metadata_tells_hosts_and_programs)
{
    scratch_text("profile.0.0.0",
                 WITH_METADATA(ATTRIBUTE("Hostname", "n1") ATTRIBUTE("Executable", "/x/heat")));
    scratch_text("profile.0.0.1", ONE_TIMER);
    scratch_text("profile.1.0.0",
                 WITH_METADATA(ATTRIBUTE("Node Name", "n2") ATTRIBUTE("Executable", "/x/wave")));
    scratch_text("profile.2.0.0", ONE_TIMER);
    struct profile *profile = loaded(scratch_folder());
    cr_assert_str_eq(profile_thread(profile, 1).node, "n1");
    cr_assert_str_eq(profile_thread(profile, 2).node, "n2");
    cr_assert_null(profile_thread(profile, 3).node);
    assert_contains(profile->warnings.items[0], "different programs are added up: heat in ");
    profile_free(profile);
}

Test(tau_files, a_merged_rank_without_a_host_has_that_of_rank_0)
{
#define THREAD(id, node, attributes)                                                               \
    "<thread id='" id "' node='" node "' context='0' thread='0'><metadata>" attributes             \
    "</metadata></thread><profile thread='" id                                                     \
    "'><interval_data metrics='0'>0 1 0 7 7</interval_data></profile>"
    struct profile *profile = loaded(scratch_text(
        "tauprofile.xml",
        "<profile_xml><definitions thread='*'><metric id='0'><name>TIME</name></metric>"
        "<event id='0'><name>main</name></event></definitions>" THREAD("a", "0",
                                                                       ATTRIBUTE("Hostname", "n1"))
            THREAD("b", "1", "") THREAD("c", "2", ATTRIBUTE("Hostname", "n2")) "</profile_xml>"));
    cr_assert_str_eq(profile_thread(profile, 1).node, "n1");
    cr_assert_str_eq(profile_thread(profile, 2).node, "n2");
    profile_free(profile);
}

Test(tau_files, the_period_is_the_cost_of_a_mean_sample)
{
    struct profile *profile = loaded(scratch_text(
        "profile.0.0.0", HEADER(4) MAIN "\"main => [CONTEXT] main => [SAMPLE] f\" 3 0 4 4 0\n"
                                        "\"main => [CONTEXT] main => [SAMPLE] g\" 1 0 2 2 0\n"
                                        "\"[SAMPLE] g\" 1 0 2 2 0\n0 aggregates\n"));
    assert_near(loaded_metric(profile, "TIME (sampled)")->period, 1.5);
    assert_near(loaded_metric(profile, "TIME")->period, 0);
    profile_free(profile);
}
