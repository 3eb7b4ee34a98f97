/* Whole screens, and what the keys do to them. */
#include "tests/support/screen.h"

#include <locale.h>
#include <unistd.h>

TestSuite(browsing, .fini = screen_close);

static const char *solver(void)
{
    return scratch_text(
        "solver", "main;step;relax 50\nmain;step;MPI_Wait 15\nmain;step;MPI_Wait;MPI_Test 10\n"
                  "main;output;MPI_Wait 5\nmain;output;operator[] 12\nmain;setup;relax 8\n");
}

static void open_small(void)
{
    screen_open_on("xterm-256color", 70, 13, solver());
}

Test(browsing, opens_on_the_hot_path)
{
    open_small();
    /* clang-format off */
    assert_screen(
        " solver  stacks                [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "                                      samples -----------------------\n"
        " Scope                                    vinclusive        exclusive\n"
        " Total                                    100 100.0% ######       100\n"
        " - main                                   100 100.0% ######\n"
        "   - step                                  75  75.0% ####=\n"
        ">      relax                               50  50.0% ###           50\n"
        "     + MPI_Wait                            25  25.0% #=            15\n"
        "   + output                                17  17.0% #\n"
        "   + setup                                  8   8.0% =\n"
        "\n"
        " relax\n"
        " / search  H hot path  c callers  s source  m metrics  ? help  q quit\n");
    /* clang-format on */
}

Test(browsing, uses_block_glyphs_in_a_utf8_locale_but_not_on_a_vt100)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        cr_skip_test("there is no C.UTF-8 locale");
    open_small();
    /* clang-format off */
    assert_screen(
        " solver  stacks                [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "                                      samples ───────────────────────\n"
        " Scope                                    ▼inclusive        exclusive\n"
        " Total                                    100 100.0% ██████       100\n"
        " ▾ main                                   100 100.0% ██████\n"
        "   ▾ step                                  75  75.0% ████▌\n"
        ">      relax                               50  50.0% ███           50\n"
        "     ▸ MPI_Wait                            25  25.0% █▌            15\n"
        "   ▸ output                                17  17.0% █\n"
        "   ▸ setup                                  8   8.0% ▌\n"
        "\n"
        " relax\n"
        " / search  H hot path  c callers  s source  m metrics  ? help  q quit\n");
    /* clang-format on */
    screen_open_on("vt100", 70, 13, solver());
    assert_shows(" - main ");
    cr_assert_null(strstr(screen_bytes(), "\xe2"));
}

Test(browsing, no_color_sends_no_colours)
{
    open_small();
    assert_contains(screen_bytes(), "\033[31m");
    setenv("NO_COLOR", "1", 1);
    open_small();
    cr_assert_null(strstr(screen_bytes(), "\033[31m"));
    assert_selected("relax");
}

Test(browsing, keys_move_and_fold)
{
    open_small();
    press("j l");
    assert_selected("- MPI_Wait");
    press("Right");
    assert_selected("MPI_Test");
    press("Left Left");
    assert_selected("+ MPI_Wait");
    press("End Enter G");
    assert_selected("relax");
    press("-");
    assert_selected("+ main");
    assert_lacks("step");
    press("*");
    assert_shows("operator[]");
    press("- H");
    assert_selected("relax");
    press("PageUp");
    assert_selected("main");
}

Test(browsing, the_selection_follows_the_procedure_through_the_views)
{
    open_small();
    press("Down 2");
    /* clang-format off */
    assert_screen(
        " solver  stacks                 1 Tree [2 Callers] 3 Callees  4 Flat\n"
        "                                      samples -----------------------\n"
        " Procedure, called by                     vinclusive        exclusive\n"
        " Total                                    100 100.0% ######       100\n"
        "   main                                   100 100.0% ######\n"
        " + step                                    75  75.0% ####=\n"
        " + relax                                   58  58.0% ###=          58\n"
        ">- MPI_Wait                                30  30.0% #=            20\n"
        "   + step                                  25  25.0% #=            15\n"
        "   + output                                 5   5.0% .              5\n"
        " + output                                  17  17.0% #\n"
        " MPI_Wait\n"
        " / search  H hot path  c callers  s source  m metrics  ? help  q quit\n");
    /* clang-format on */
    press("Down Down Tab");
    assert_shows("[3 Callees]");
    assert_selected("- output");
    press("4");
    assert_selected("output");
    press("g 1");
    assert_selected("      relax ");
}

Test(browsing, callers_zoom_and_back_return_to_the_same_screen)
{
    open_small();
    const char *first = screen_text();
    press("c");
    /* clang-format off */
    assert_screen(
        " solver  stacks                 1 Tree [2 Callers] 3 Callees  4 Flat\n"
        " zoom relax\n"
        "                                      samples -----------------------\n"
        " Procedure, called by                     vinclusive        exclusive\n"
        " Total                                    100 100.0% ######       100\n"
        ">- relax                                   58  58.0% ###=          58\n"
        "   + step                                  50  50.0% ###           50\n"
        "   + setup                                  8   8.0% =              8\n"
        "\n"
        "\n"
        "\n"
        " relax\n"
        " Backspace back  / search  H hot path  c callers  ? help  q quit\n");
    /* clang-format on */
    press("Down C");
    assert_shows("zoom step");
    assert_shows("MPI_Wait");
    press("Backspace");
    assert_shows("zoom relax");
    assert_selected("step");
    press("Backspace");
    assert_screen(first);
    press("Up z");
    assert_lacks("main");
    press("Backspace Down");
    assert_screen(first);
}

Test(browsing, sorting_keeps_the_folds_and_the_cursor)
{
    open_small();
    press("r");
    /* clang-format off */
    assert_screen(
        " solver  stacks                [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "                                      samples -----------------------\n"
        " Scope                                    ^inclusive        exclusive\n"
        " Total                                    100 100.0% ######       100\n"
        " - main                                   100 100.0% ######\n"
        "   + setup                                  8   8.0% =\n"
        "   + output                                17  17.0% #\n"
        "   - step                                  75  75.0% ####=\n"
        "     + MPI_Wait                            25  25.0% #=            15\n"
        ">      relax                               50  50.0% ###           50\n"
        "\n"
        " relax\n"
        " / search  H hot path  c callers  s source  m metrics  ? help  q quit\n");
    /* clang-format on */
    press("<");
    assert_shows("^Scope");
    assert_selected("relax");
    press("4 > >");
    assert_shows("vinclusive");
}

Test(browsing, search_reaches_closed_rows_and_counts_each_cost_once)
{
    open_small();
    type("/mpi_");
    /* clang-format off */
    assert_screen(
        " solver  stacks                [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "                                      samples -----------------------\n"
        " Scope                                    vinclusive        exclusive\n"
        " Total                                    100 100.0% ######       100\n"
        " - main                                   100 100.0% ######\n"
        "   - step                                  75  75.0% ####=\n"
        "       relax                               50  50.0% ###           50\n"
        ">    + MPI_Wait                            25  25.0% #=            15\n"
        "   + output                                17  17.0% #\n"
        "   + setup                                  8   8.0% =\n"
        "\n"
        " MPI_Wait\n"
        " /mpi_   match 1 of 3, together 30.0%\n");
    /* clang-format on */
    press("Enter n");
    assert_selected("MPI_Test");
    press("n");
    assert_shows("match 3 of 3, together 30.0%");
    press("n N N");
    assert_shows("match 2 of 3");
    press("4");
    assert_shows("of 2, together 30.0%");
    press("Esc");
    assert_lacks("match");
}

Test(browsing, search_takes_pasted_names_and_explains_broken_patterns)
{
    open_small();
    type("/operator[]");
    assert_selected("operator[]");
    type("(");
    assert_shows("bad pattern");
    press("Esc");
    assert_selected("relax");
    type("/nothing\n");
    assert_shows("no match");
}

Test(browsing, search_goes_down_an_unfolded_graph)
{
    screen_open(
        "%s",
        scratch_text(
            "graph",
            "events: Ir\nfn=main\n1 90\ncfn=a\ncalls=1 1\n1 6\ncfn=b\ncalls=1 1\n1 4\n"
            "fn=a\ncfn=leaf\ncalls=1 1\n1 6\nfn=b\ncfn=leaf\ncalls=1 1\n1 4\nfn=leaf\n1 10\n"));
    type("/leaf\n");
    assert_shows("match 1 of 2, together 10.0%");
    press("n");
    assert_selected("leaf");
    assert_selected(" 4 ");
}

Test(browsing, search_finds_the_procedure_at_an_address_and_details_show_it)
{
    const char *symbols = scratch_text(
        "kallsyms",
        "0000000000001000 T first\n0000000000001010 T second\n0000000000001020 T _etext\n");
    static const char gmon[] = "gmon\1\0\0\0"
                               "\0\0\0\0\0\0\0\0\0\0\0\0"
                               "\0"
                               "\0\x10\0\0\0\0\0\0"
                               "\x20\x10\0\0\0\0\0\0"
                               "\2\0\0\0"
                               "\x64\0\0\0"
                               "seconds\0\0\0\0\0\0\0\0s"
                               "\x09\0\x01\0";
    screen_open("--symbols=%s %s", symbols, scratch_bytes("gmon.out", gmon, sizeof gmon - 1));
    type("/0x101f\n");
    assert_selected("second");
    press("i");
    assert_shows(" 0x1010\n");
}

Test(browsing, filter_shows_matches_and_their_paths)
{
    open_small();
    type("&wait\n");
    /* clang-format off */
    assert_screen(
        " solver  stacks                [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        " filter wait\n"
        "                                      samples -----------------------\n"
        " Scope                                    vinclusive        exclusive\n"
        " Total                                    100 100.0% ######       100\n"
        " - main                                   100 100.0% ######\n"
        "   - step                                  75  75.0% ####=\n"
        ">      MPI_Wait                            25  25.0% #=            15\n"
        "   - output                                17  17.0% #\n"
        "       MPI_Wait                             5   5.0% .              5\n"
        "\n"
        " MPI_Wait\n"
        " / search  H hot path  c callers  s source  m metrics  ? help  q quit\n");
    /* clang-format on */
    type("/mpi\n");
    assert_shows("match 1 of 2  ");
    press("Esc Esc");
    assert_shows("+ output");
    assert_shows("setup");
}

Test(browsing, a_cancelled_search_or_filter_leaves_no_row_open)
{
    open_small();
    const char *first = screen_text();
    type("/operator");
    press("Esc");
    assert_screen(first);
    type("&test");
    press("Esc");
    assert_screen(first);
}

Test(browsing, hiding_shows_in_the_header_and_can_be_undone)
{
    open_small();
    type("x^MPI_\n");
    /* clang-format off */
    assert_screen(
        " solver  stacks                [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        " hiding ^MPI_\n"
        "                                      samples -----------------------\n"
        " Scope                                    vinclusive        exclusive\n"
        " Total                                    100 100.0% ######       100\n"
        " - main                                   100 100.0% ######\n"
        "   - step                                  75  75.0% ####=         25\n"
        ">      relax                               50  50.0% ###           50\n"
        "   + output                                17  17.0% #              5\n"
        "   + setup                                  8   8.0% =\n"
        "\n"
        " relax\n"
        " Backspace back  / search  H hot path  c callers  ? help  q quit\n");
    /* clang-format on */
    press("Backspace");
    assert_shows("MPI_Wait");
    press("x Up Enter");
    assert_lacks("  relax");
    type("x\n");
    assert_lacks("hiding");
    type("xnothing\n");
    assert_shows("No frame matches.");
}

Test(browsing, the_mouse_selects_folds_sorts_and_switches)
{
    open_small();
    click(20, 8);
    assert_selected("+ output");
    click(3, 8);
    assert_shows("operator[]");
    click(64, 2);
    assert_shows("vexclusive");
    click(65, 0);
    assert_shows("[4 Flat]");
    press("g");
    send_event((struct event){EVENT_WHEEL, .y = 5, .down = true});
    assert_selected("MPI_Test");
    click(2, 12);
    assert_shows("A regex");
}

Test(browsing, the_selected_row_stays_readable_at_depth_500)
{
    const char *stack = "main";
    for (int depth = 1; depth <= 500; depth++)
        stack = keep(format_text("%s;frame_number_%d", stack, depth));
    screen_open("%s", scratch_text("deep", keep(format_text("%s 1\n", stack))));
    for (int depth = 500; depth > 400; depth--) {
        assert_selected(keep(format_text("frame_number_%d ", depth)));
        press("Up");
    }
}

Test(browsing, escape_sequences_stay_text_and_wide_characters_keep_the_columns)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        cr_skip_test("there is no C.UTF-8 locale");
    screen_open(
        "%s",
        scratch_text("odd", "\033]0;owned\a\xc2\x9b 2\n\xe6\x97\xa5\xe6\x9c\xac 2\nplain 2\n"));
    press("i q y");
    cr_assert_null(strstr(screen_bytes(), "\033]0;"));
    cr_assert_null(strstr(screen_bytes(), "\xc2\x9b"));
    assert_shows("   plain                                       2  33.3%");
    assert_shows("   \xe6\x97\xa5\xe6\x9c\xac                                        2  33.3%");
}

static bool refuse(void *state, const char *phase, double fraction)
{
    (void)fraction;
    return strcmp(phase, state) != 0;
}

Test(browsing, work_that_is_stopped_leaves_all_as_it_was)
{
    static const struct {
        const char *keys, *phase;
    } cases[] = {{"4", "making rows"},
                 {"xrelax\n", "hiding"},
                 {"I", "reading threads"},
                 {"t", "reading threads"}};
    screen_open("%s/heat-before", example_folder());
    const char *first = screen_text();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct progress stopper = {refuse, .state = (void *)cases[i].phase};
        current_study(screen_browser())->progress = &stopper;
        type(cases[i].keys);
        assert_shows(keep(format_text("Stopped %s.", cases[i].phase)));
        current_study(screen_browser())->progress = NULL;
        press("Esc");
        assert_screen(first);
    }
    press("4");
    assert_shows("conductivity");
}

static void stop_during(const char *keys, const char *phase)
{
    const char *before = screen_text();
    struct progress stopper = {refuse, .state = (void *)phase};
    current_study(screen_browser())->progress = &stopper;
    press(keys);
    assert_shows(keep(format_text("Stopped %s.", phase)));
    current_study(screen_browser())->progress = NULL;
    press("Ctrl-L");
    assert_screen(before);
}

Test(browsing, a_stopped_search_counts_nothing)
{
    struct text_stream stacks;
    FILE *out = text_stream_open(&stacks);
    for (unsigned at = 0; at < 2 * STEPS_PER_REPORT; at++)
        fprintf(out, "main;g%u;f%u 1\n", at / 100, at);
    screen_open("%s", scratch_text("many", keep(text_stream_close(&stacks))));
    struct progress stopper = {refuse, .state = (void *)"searching"};
    current_study(screen_browser())->progress = &stopper;
    type("/^f\n");
    assert_shows("Stopped searching.");
    current_study(screen_browser())->progress = NULL;
    press("n");
    assert_shows("There is no search yet");
    type("/^f\n");
    assert_shows("match 1 of 8192, together 100.0%");
}

Test(browsing, a_long_list_can_be_stopped_while_it_is_made_or_sorted)
{
    struct text_stream stacks;
    FILE *out = text_stream_open(&stacks);
    fputs("hot 9000000 9000000\n", out);
    for (unsigned at = 1; at <= 2000; at++)
        fprintf(out, "wide;f%u %u %u\n", at, 2001 - at, at);
    screen_open("%s", scratch_text("wide", keep(text_stream_close(&stacks))));
    press("End");
    stop_during("Right", "making rows");
    stop_during("Right", "sorting");
    press("Right Down");
    assert_selected("f2000 ");
    stop_during("r", "sorting");
    stop_during("<", "sorting");
    stop_during(">", "sorting");
    press("r Home Down");
    assert_selected("f1 ");
}

Test(browsing, a_write_that_is_stopped_leaves_no_file)
{
    open_small();
    const char *path = keep(format_text("%s/view.csv", scratch_folder()));
    struct progress stopper = {refuse, (void *)"writing", .wants_every_step = true};
    press("*");
    current_study(screen_browser())->progress = &stopper;
    type(keep(format_text("w%s\n", path)));
    assert_shows("Stopped writing.");
    cr_assert_neq(access(path, F_OK), 0);
}

Test(browsing, a_few_cells_are_enough)
{
    open_small();
    const char *first = screen_text();
    resize_to(12, 3);
    assert_shows("relax");
    resize_to(1, 1);
    resize_to(70, 13);
    assert_screen(first);
}
