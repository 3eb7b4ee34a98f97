/* Whole screens, and what the keys do to them. */
#include "base/scan.h"
#include "tests/support/planted.h"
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
        " solver  stacks     0 Overview [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "  samples -------------------------\n"
        "      vinclusive          exclusive  Call tree\n"
        "      100 100.0%                100  Total\n"
        "      100 100.0% ========            - main\n"
        "       75  75.0% ======              |-- step\n"
        ">      50  50.0% ====            50  | |-- relax\n"
        "       25  25.0% ==              15  | `-+ MPI_Wait\n"
        "       17  17.0% =-                  |-+ output\n"
        "        8   8.0% -                   `-+ setup\n"
        "\n"
        " relax\n"
        " / search  c callers  s source  F flame  : commands  ? help  q quit\n");
    /* clang-format on */
}

Test(browsing, uses_block_glyphs_in_a_utf8_locale_but_not_on_a_vt100)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        cr_skip_test("there is no C.UTF-8 locale");
    open_small();
    /* clang-format off */
    assert_screen(
        " solver  stacks     0 Overview [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "  samples ─────────────────────────\n"
        "      ▼inclusive          exclusive  Call tree\n"
        "      100 100.0%                100  Total\n"
        "      100 100.0% ━━━━━━━━            ▾ main\n"
        "       75  75.0% ━━━━━━              ├─▾ step\n"
        ">      50  50.0% ━━━━            50  │ ├── relax\n"
        "       25  25.0% ━━              15  │ └─▸ MPI_Wait\n"
        "       17  17.0% ━╸                  ├─▸ output\n"
        "        8   8.0% ╸                   └─▸ setup\n"
        "\n"
        " relax\n"
        " / search  c callers  s source  F flame  : commands  ? help  q quit\n");
    /* clang-format on */
    screen_open_on("vt100", 70, 13, solver());
    assert_shows("  - main\n");
    cr_assert_null(strstr(screen_bytes(), "\xe2"));
}

Test(browsing, no_color_sends_no_colours)
{
    open_small();
    assert_contains(screen_bytes(), "\033[38;5;");
    setenv("NO_COLOR", "1", 1);
    open_small();
    cr_assert_null(strstr(screen_bytes(), "\033[38;5;"));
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
    press("_");
    assert_selected("+ main");
    assert_lacks("step");
    press("*");
    assert_shows("operator[]");
    press("_ H");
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
        " solver  stacks     0 Overview  1 Tree [2 Callers] 3 Callees  4 Flat\n"
        "  samples -------------------------\n"
        "      vinclusive          exclusive  Procedure, called by\n"
        "      100 100.0%                100  Total\n"
        "      100 100.0% ========              main\n"
        "       75  75.0% ======              + step\n"
        "       58  58.0% ====-           58  + relax\n"
        ">      30  30.0% ==-             20  - MPI_Wait\n"
        "       25  25.0% ==              15  |-+ step\n"
        "        5   5.0% -                5  `-+ output\n"
        "       17  17.0% =-                  + output\n"
        " MPI_Wait\n"
        " / search  c callers  s source  F flame  : commands  ? help  q quit\n");
    /* clang-format on */
    press("Down Down 3");
    assert_shows("[3 Callees]");
    assert_selected("- output");
    press("4");
    assert_selected("output");
    press("g 1");
    assert_selected("|-- relax");
}

Test(browsing, callers_zoom_and_back_return_to_the_same_screen)
{
    open_small();
    const char *first = screen_text();
    press("c");
    /* clang-format off */
    assert_screen(
        " solver  stacks     0 Overview  1 Tree [2 Callers] 3 Callees  4 Flat\n"
        " zoom relax\n"
        "  samples -------------------------\n"
        "      vinclusive          exclusive  Procedure, called by\n"
        "      100 100.0%                100  Total\n"
        ">      58  58.0% ====-           58  - relax\n"
        "       50  50.0% ====            50  |-+ step\n"
        "        8   8.0% -                8  `-+ setup\n"
        "\n"
        "\n"
        "\n"
        " relax\n"
        " Backspace back  / search  c callers  : commands  ? help  q quit\n");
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
        " solver  stacks     0 Overview [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "  samples -------------------------\n"
        "      ^inclusive          exclusive  Call tree\n"
        "      100 100.0%                100  Total\n"
        "      100 100.0% ========            - main\n"
        "        8   8.0% -                   |-+ setup\n"
        "       17  17.0% =-                  |-+ output\n"
        "       75  75.0% ======              `-- step\n"
        "       25  25.0% ==              15    |-+ MPI_Wait\n"
        ">      50  50.0% ====            50    `-- relax\n"
        "\n"
        " relax\n"
        " / search  c callers  s source  F flame  : commands  ? help  q quit\n");
    /* clang-format on */
    press("<");
    assert_shows("^Call tree");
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
        " solver  stacks     0 Overview [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        "  samples -------------------------\n"
        "      vinclusive          exclusive  Call tree\n"
        "      100 100.0%                100  Total\n"
        "      100 100.0% ========            - main\n"
        "       75  75.0% ======              |-- step\n"
        "       50  50.0% ====            50  | |-- relax\n"
        ">      25  25.0% ==              15  | `-+ MPI_Wait\n"
        "       17  17.0% =-                  |-+ output\n"
        "        8   8.0% -                   `-+ setup\n"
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

Test(browsing, search_counts_only_the_rows_in_the_range_of_time)
{
    screen_open("--time=:0.09 %s",
                planted_in_time("run", "1/1 100 main;early;dot\n1/1 100 main;late;dot\n"));
    type("/dot\n");
    assert_shows("match 1 of 1");
}

Test(browsing, a_procedure_under_its_file_opens_into_its_lines)
{
    screen_open("--group-by=file dvm-trace/intervals");
    press("l j");
    assert_selected("+ parallel loop");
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
        " solver  stacks     0 Overview [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        " filter wait\n"
        "  samples -------------------------\n"
        "      vinclusive          exclusive  Call tree\n"
        "      100 100.0%                100  Total\n"
        "      100 100.0% ========            - main\n"
        "       75  75.0% ======              |-- step\n"
        ">      25  25.0% ==              15  | `-- MPI_Wait\n"
        "       17  17.0% =-                  `-- output\n"
        "        5   5.0% -                5    `-- MPI_Wait\n"
        "\n"
        " MPI_Wait\n"
        " / search  c callers  s source  F flame  : commands  ? help  q quit\n");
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
        " solver  stacks     0 Overview [1 Tree] 2 Callers  3 Callees  4 Flat\n"
        " hiding ^MPI_\n"
        "  samples -------------------------\n"
        "      vinclusive          exclusive  Call tree\n"
        "      100 100.0%                100  Total\n"
        "      100 100.0% ========            - main\n"
        "       75  75.0% ======          25  |-- step\n"
        ">      50  50.0% ====            50  | `-- relax\n"
        "       17  17.0% =-               5  |-+ output\n"
        "        8   8.0% -                   `-+ setup\n"
        "\n"
        " relax\n"
        " Backspace back  / search  c callers  : commands  ? help  q quit\n");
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
    click((int)strcspn(selected_line(), "+"), 8);
    assert_shows("operator[]");
    click(32, 2);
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
    press("Enter");
    for (int depth = 500; depth > 400; depth--) {
        cr_assert(ends_with(selected_line(), keep(format_text("frame_number_%d", depth))), "%s",
                  screen_text());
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
    press("i Esc y");
    cr_assert_null(strstr(screen_bytes(), "\033]0;"));
    cr_assert_null(strstr(screen_bytes(), "\xc2\x9b"));
    assert_shows("  2    plain\n");
    assert_shows("  2    \xe6\x97\xa5\xe6\x9c\xac\n");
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

Test(browsing, a_stopped_jump_leaves_the_history_as_it_was)
{
    screen_open("%s/heat-before", example_folder());
    stop_during("c", "making rows");
    cr_assert_eq(screen_browser()->history.count, 0);

    type("xrelax\n");
    type("xresidual\n");
    press("Ctrl-L");
    stop_during("Backspace", "hiding");
    press("Backspace");
    cr_assert_eq(screen_browser()->history.count, 1);
    assert_shows("residual");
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
    assert_selected("f2000");
    stop_during("r", "sorting");
    stop_during("<", "sorting");
    stop_during(">", "sorting");
    press("r Home Down");
    cr_assert(ends_with(selected_line(), " f1"));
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

static void open_chain(void)
{
    screen_open(
        "%s",
        scratch_text("chain", "boot;start;main;solve 70\nboot;start;main;save;pack;zip;crc 30\n"));
}

Test(browsing, a_chain_of_calls_is_one_row_that_opens)
{
    open_chain();
    assert_shows("+ boot > start > main\n");
    press("Down Right");
    assert_selected("save > pack > zip > crc");
    press("Left");
    assert_selected("boot > start > main");
    press("Enter");
    assert_shows("- boot\n");
    assert_selected("- main");
}

Test(browsing, a_chain_stays_as_it_is_through_hiding_and_opens_for_a_match)
{
    open_chain();
    type("xzip\n");
    assert_shows("boot > start > main");
    type("/start\n");
    assert_lacks("boot >");
    assert_selected("- start");
    type("xpack\n");
    assert_lacks("boot >");
}

Test(browsing, a_call_with_a_cost_of_its_own_is_in_no_chain)
{
    screen_open("%s", scratch_text("own", "a;b 1\na;b;c;d 99\n"));
    assert_lacks(" > ");
}

Test(browsing, the_hot_path_stops_before_negligible_rows)
{
    struct text_stream stacks;
    FILE *out = text_stream_open(&stacks);
    const char *stack = "main";
    for (int level = 1; level <= 10; level++) {
        stack = keep(format_text("%s;level%d", stack, level));
        fprintf(out, "%s %d\n", stack, level < 10 ? 1 << (10 - level) : 2);
    }
    screen_open("%s", scratch_text("halves", keep(text_stream_close(&stacks))));
    assert_selected("+ level6");
}

Test(browsing, the_flat_view_opens_at_its_top_unless_a_row_was_chosen)
{
    const char *path = scratch_text("run", "main;a;deep 30\nmain;a 25\nmain;wide 45\n");
    screen_open("%s", path);
    assert_selected("deep");
    press("4");
    assert_selected("wide");
    screen_open("%s", path);
    press("Up Down 4");
    assert_selected("deep");
}

Test(browsing, headings_are_plain_and_numbers_stay_beside_the_names_on_a_wide_screen)
{
    screen_open("%s/heat-before", example_folder());
    assert_lacks("REALTIME");
    assert_shows(" time -");
    resize_to(200, 50);
    cr_assert_lt(strcspn(selected_line(), "M"), 70);
    assert_shows("heat.c:54, the call");
    press("s s");
    assert_lacks("heat.c:54, the call");
}
