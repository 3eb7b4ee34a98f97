#include "base/limits.h"
#include "tests/support/ask.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#define HEAD                                                                                       \
    "<HPCToolkitExperiment version='2.1'><SecCallPathProfile><SecHeader>"                          \
    "<MetricTable><Metric i='0' n='T'/></MetricTable>"                                             \
    "<ProcedureTable><Procedure i='1' n='f'/></ProcedureTable></SecHeader>"                        \
    "<SecCallPathProfileData>\n"
#define TAIL "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>\n"
#define COST "<S l='1'><M n='0' v='1'/></S>"
#define FRAME "<PF n='1'>" COST "</PF>\n"

static const char *const splits[] = {
    "--jobs=1",
    "--jobs=1 --piece-bytes=2",
    "--jobs=2 --piece-bytes=1",
    "--jobs=3 --piece-bytes=7",
    "--jobs=8 --piece-bytes=50",
    "--jobs=2 --piece-bytes=300",
};

/* The answer, which must not depend on how the file is split among threads. */
static const struct answer *ask_each_way(const char *path)
{
    const char *whole = printed("--report=json %s", path);
    for (size_t i = 0; i < COUNT_OF(splits); i++)
        cr_assert_str_eq(printed("--report=json %s %s", splits[i], path), whole, "%s", splits[i]);
    return ask("%s", path);
}

static const struct answer *ask_about(const char *text)
{
    return ask_each_way(scratch_text("a.xml", text));
}

static void assert_refused(const char *text, const char *part)
{
    const char *path = scratch_text("a.xml", text);
    const char *whole = refusal("%s", path);
    assert_contains(whole, part);
    for (size_t i = 0; i < COUNT_OF(splits); i++)
        cr_assert_str_eq(refusal("%s %s", splits[i], path), whole);
}

static const char *nested(size_t depth)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs(HEAD, out);
    for (size_t i = 0; i < depth; i++)
        fputs("<PF n='1'>", out);
    fputs(COST, out);
    for (size_t i = 0; i < depth; i++)
        fputs("</PF>", out);
    fputs(TAIL, out);
    fclose(out);
    const char *path = scratch_text("deep.xml", text);
    free(text);
    return path;
}

Test(hpctoolkit_xml_input, fixtures_read_the_same_in_pieces)
{
    static const char *const paths[] = {
        "hpctoolkit-xml/summed", "hpctoolkit-xml/raw",   "hpctoolkit-xml/statistics",
        "hpctoolkit-xml/flat",   "hpctoolkit-xml/ranks", "hpctoolkit-xml/version-4",
    };
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        cr_assert_gt(ask_each_way(paths[i])->rows.count, 0);
}

Test(hpctoolkit_xml_input, tags_in_comments_and_the_like_are_not_read)
{
    static const char text[] =
        HEAD FRAME "<!-- " FRAME FRAME " </PF> -->" FRAME "<![CDATA[" FRAME FRAME "]]>" FRAME
                   "<?note " FRAME FRAME "?>" FRAME "<New>" FRAME FRAME "</New>"
                   "<PF n='1' x='/>'><S><M n='0' v='1'>" FRAME "</M></S></PF >" FRAME TAIL;
    assert_near(total(ask_about(text), "T"), 6);
}

Test(hpctoolkit_xml_input, a_default_from_the_dtd_holds_in_every_piece)
{
    static const char text[] = "<!DOCTYPE x [<!ATTLIST M v CDATA '5'>]>\n" HEAD FRAME
                               "<PF n='1'><S><M n='0'/></S><S><M n='0'/></S></PF>" FRAME TAIL;
    assert_near(total(ask_about(text), "T"), 12);
}

Test(hpctoolkit_xml_input, a_declared_encoding_holds_in_every_piece)
{
    static const char text[] = "<?xml version='1.0' encoding='ISO-8859-1'?>\n" HEAD FRAME FRAME
                               "<PF n='caf\xe9'>" COST "</PF>" FRAME TAIL;
    assert_near(inclusive(ask_about(text), "caf\xc3\xa9", "T"), 1);
}

Test(hpctoolkit_xml_input, a_byte_order_mark_and_crlf_change_nothing)
{
    static const char text[] =
        "\xef\xbb\xbf<?xml version='1.0'?>\r\n" HEAD "\r\n\r\n<PF\r\nn='1'>" COST "</PF>\r\n" TAIL;
    assert_near(inclusive(ask_about(text), "f", "T"), 1);
}

Test(hpctoolkit_xml_input, gzip_is_read_and_found_in_a_directory)
{
    const char *path = scratch_text("experiment.xml.gz", "");
    gzFile file = gzopen(path, "wb");
    gzputs(file, HEAD FRAME FRAME TAIL);
    gzclose(file);
    assert_near(total(ask_each_way(scratch_folder()), "T"), 2);
}

Test(hpctoolkit_xml_input, only_the_first_section_is_read)
{
    static const char text[] = HEAD FRAME
        "</SecCallPathProfileData></"
        "SecCallPathProfile><SecCallPathProfile><SecCallPathProfileData>" FRAME FRAME TAIL;
    const struct answer *tree = ask_about(text);
    assert_near(total(tree, "T"), 1);
    assert_contains(tree->warnings, "only the first is shown");
}

Test(hpctoolkit_xml_input, errors_name_their_line)
{
    assert_refused(HEAD FRAME FRAME "<PF n='1'>\n<L>\n" COST "</PF></L>" FRAME TAIL,
                   "a.xml:6: malformed XML");
    assert_refused(HEAD FRAME FRAME "</PF>\n" FRAME TAIL, "a.xml:4: malformed XML");
    assert_refused(HEAD FRAME FRAME "\n<S><M n='0' v='x'/></S>" FRAME TAIL, "a.xml:5: v=\"x\"");
    assert_refused(HEAD FRAME FRAME "<PF n='caf\xe9 noir'/>" FRAME TAIL,
                   "a.xml:4: malformed XML: a byte that is not UTF-8");
    assert_refused(HEAD FRAME "<PF n='&nbsp;'/>" FRAME TAIL, "a.xml:3: malformed XML");
    assert_refused(HEAD FRAME TAIL "more", "a.xml:4: malformed XML");
    assert_refused("\n<?xml version='1.0'?>" HEAD TAIL, "a.xml:2: malformed XML: nothing may come");
    assert_refused("Job 12 started\n" HEAD TAIL, "a.xml:1: malformed XML: text before");
}

Test(hpctoolkit_xml_input, a_file_cut_anywhere_is_truncated)
{
    static const char text[] =
        "<!DOCTYPE hpc-experiment [ <!ATTLIST Pr a (1|0) '0'> ]>\n" HEAD FRAME
        "<!-- a > b --><PF n='f&amp;g'/>" TAIL;
    for (size_t size = strcspn(text, "["); size < strlen(text) - 1; size++)
        assert_contains(refusal("%s", scratch_bytes("cut.xml", text, size)), "truncated");
    assert_refused(HEAD FRAME FRAME "<PF n='1", "a.xml:4: truncated");
}

Test(hpctoolkit_xml_input, other_dialects_are_refused_by_name)
{
    assert_refused("<HPCToolkitExperiment version='3.0'/>", "version 3.0");
    assert_refused("<?xml version='1.0'?>\n<CSPROFILE version='1.0.2'/>", ":2: CSPROFILE is");
    assert_refused("<HPCVIEWER></HPCVIEWER>", "HPCVIEWER is");
    assert_refused("<HPCToolkitExperiment version='2.0'/>", "ends without any profile data");
    assert_contains(refusal("hpctoolkit-xml/raw hpctoolkit-xml/flat"), "a second experiment");
}

Test(hpctoolkit_xml_input, entities_are_never_expanded)
{
    assert_refused("<!DOCTYPE x [<!ENTITY a 'b'>]>" HEAD TAIL, "declares the XML entity a");
    char *text = format_text("<!DOCTYPE x [<!ENTITY a SYSTEM '%s'>]>" HEAD "&a;" TAIL,
                             scratch_text("frame.xml", FRAME));
    assert_refused(text, "declares the XML entity a");
    free(text);
}

Test(hpctoolkit_xml_input, an_external_dtd_is_not_read)
{
    char *text = format_text("<!DOCTYPE x SYSTEM '%s'>" HEAD "<S><M n='0'/></S>" TAIL,
                             scratch_text("a.dtd", "<!ATTLIST M v CDATA '5'>"));
    assert_refused(text, "<M> has no attribute v");
    free(text);
}

Test(hpctoolkit_xml_input, a_deep_stack_opens_and_a_deeper_one_names_the_limit)
{
    assert_near(inclusive(ask("--view=flat --jobs=2 %s", nested(100000)), "f", "T"), 1);
    assert_contains(refusal("--jobs=2 %s", nested(LIMIT_DEPTH)),
                    ":2: elements nest past the limit");
}
