/* The Markdown, SVG and HTML reports. */
#include "tests/support/ask.h"
#include "tests/support/fixtures.h"
#include "tests/support/planted.h"

#include <libxml/parser.h>

static void assert_is_xml(const char *text, const char *what)
{
    xmlDoc *document = xmlReadMemory(text, (int)strlen(text), NULL, NULL, XML_PARSE_NONET);
    cr_assert_not_null(document, "%s: %s", what, text);
    xmlFreeDoc(document);
}

static size_t count(const char *text, const char *part)
{
    size_t found = 0;
    for (; (text = strstr(text, part)); text++)
        found++;
    return found;
}

Test(sharing, every_fixture_gives_a_sound_picture_page_and_table)
{
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        const char *arguments = keep(format_text("%s --baseline=%s", *each, fixture_folder(*each)));
        assert_is_xml(printed("--report=svg %s", *each), *each);
        assert_is_xml(printed("--report=svg --view=callers %s", arguments), *each);
        const char *page = printed("--report=html %s", *each);
        cr_assert_eq(count(page, "<details"), count(page, "</details>"), "%s", *each);
        cr_assert_eq(count(page, "<div"), count(page, "</div>"), "%s", *each);
        assert_contains(printed("--report=markdown %s", arguments), "| **Total** |\n");
        assert_contains(printed("--report=markdown --view=summary %s", *each), "summary: ");
    }
}

static const char *hostile_names(void)
{
    return scratch_text("run.folded",
                        "main;</text><script>alert(1)</script>&\"\033\xff\xef\xbf\xbf 500\n"
                        "main;a|b`c``[x](www.example.org)@team *d* 400\n");
}

Test(sharing, a_profiles_text_stays_text_in_svg_and_html)
{
    assert_is_xml(printed("--report=svg %s", hostile_names()), "the flame graph");
    const char *page = printed("--report=html %s", hostile_names());
    assert_contains(page, "&#60;script&#62;alert(1)");
    static const char *const absent[] = {"<script", "\033", "src=", "href=", "url(", "@import"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        cr_assert_null(strstr(page, absent[i]), "%s is in the page", absent[i]);
}

Test(sharing, a_profiles_text_stays_text_in_markdown)
{
    assert_contains(printed("--report=markdown --view=flat %s", hostile_names()),
                    "| ``` a\\|b`c``[x](www.example.org)@team *d* ``` |\n");
    assert_contains(printed("--report=markdown --view=summary %s", hostile_names()),
                    "\n``` a|b`c``[x](www.example.org)@team ``` `*d*` takes 400 samples");
}

Test(sharing, a_box_is_as_wide_as_its_cost_and_a_package_has_its_own_hue)
{
    const char *picture =
        printed("--report=svg %s",
                scratch_text("go.folded", "main.run;sort.Ints 75\nmain.run;net/http.Get 25\n"));
    assert_contains(picture,
                    "<title>sort.Ints: 75 75.0%</title><rect x=\"10\" y=\"73\" width=\"884\"");
    assert_contains(picture,
                    "<title>net/http.Get: 25 25.0%</title><rect x=\"895\" y=\"73\" width=\"294\"");
    for (const char *fill = picture; (fill = strstr(fill + 1, "fill=\"#"));)
        cr_assert_eq(count(picture, keep(format_text("%.14s", fill))), 1, "%s", picture);
}

Test(sharing, the_timeline_is_a_picture_too)
{
    const char *path = planted_in_time("run", "1/1 300 main;relax\n1/1 100 main;save\n");
    const char *picture = printed("--report=svg --view=timeline %s", path);
    assert_is_xml(picture, "the timeline");
    assert_contains(picture, "<title>relax</title><rect x=\"171\" y=\"37\" width=\"76");
    assert_contains(printed("--report=markdown --view=timeline %s", path), "\n    r  relax\n");
    assert_contains(refusal("--report=svg --view=flat stacks/folded"), "not of the flat view");
}

Test(sharing, the_page_has_the_hot_lines_and_follows_hiding)
{
    scratch_text("run/w.c", "void work(void)\n{\n    a(\"<b>\"); /* slow */\n}\n");
    const char *path =
        scratch_text("run/callgrind.out", "events: Ir\nfl=w.c\nfn=work\n3 900\nfn=idle\n9 100\n");
    const char *page = printed("--report=html %s", path);
    assert_contains(page, "<span class=string>&#34;&#60;b&#62;&#34;</span>");
    assert_contains(page, "<span class=comment>/* slow */</span>");
    assert_contains(page, "<span class=name>idle</span>");
    cr_assert_null(strstr(printed("--report=html --hide=idle %s", path), "<span class=name>idle"));
}
