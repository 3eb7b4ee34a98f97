/* Symbols and DWARF that are kept apart from a program, made with the tools that users have. */
#include "base/memory.h"
#include "base/names.h"
#include "symbols/binary.h"
#include "tests/support/ask.h"
#include "tests/support/shell.h"

#include <elfutils/version.h>

static const char source[] =
    "struct shared_point { double first_coordinate, second_coordinate, third_coordinate; };\n"
    "volatile struct shared_point sink;\n"
    "static inline __attribute__((always_inline)) void step(void) { sink.first_coordinate++; }\n"
    "static __attribute__((noinline)) void relax(void) { step(); }\n"
    "int exported(void) { return 1; }\n"
    "int main(void) { relax(); return 0; }\n";

static void build(const char *commands)
{
    scratch_text("build/app.c", source);
    if (shell("cd %s/build && (%s) 2>&1", scratch_folder(), commands).status)
        cr_skip_test("a tool is missing");
}

/* The frames at the start of a procedure, innermost first, and then what the binary lacks. */
static const char *frames_of(const char *path, const char *procedure)
{
    struct names files = {0};
    struct binary *binary =
        binary_open(keep(format_text("%s/%s", scratch_folder(), path)), NULL, &files);
    cr_assert_not_null(binary);
    binary_set_root(binary, keep(format_text("%s/root", scratch_folder())));
    binary_frame_list frames = {0};
    binary_frames_at(binary, symbols_address_of(binary_symbols(binary), procedure), &frames);
    const char *text = "";
    array_each (frame, &frames)
        text = keep(format_text("%s%s ", text, frame->name ? frame->name : "?"));
    if (binary_debug_problem(binary))
        text = keep(format_text("%s- %s", text, binary_debug_problem(binary)));
    array_free(&frames);
    binary_close(binary);
    names_free(&files);
    return text;
}

#define TWO_PROGRAMS "cc -O2 -g -o app app.c && cc -O1 -g -o other app.c && "

Test(debug_files, dwz_is_followed_from_the_programs_folder)
{
    build(TWO_PROGRAMS "dwz -m common app other && cd .. && mv build moved");
    cr_assert_str_eq(frames_of("moved/app", "relax"), "step relax ");
    shell("cd %s/moved && cp other common", scratch_folder());
    assert_contains(frames_of("moved/app", "relax"),
                    "relax - inlined calls count as their callers: the dwz file common");
}

Test(debug_files, dwz_is_followed_under_the_root)
{
    build(TWO_PROGRAMS "mkdir -p ../root/dwz && dwz -m ../root/dwz/c -M /dwz/c app other");
    cr_assert_str_eq(frames_of("build/app", "relax"), "step relax ");
}

Test(debug_files, the_standard_form_of_dwz_is_named_and_gives_no_wrong_frames)
{
    build(TWO_PROGRAMS "dwz -5 -m common app other");
    assert_contains(frames_of("build/app", "relax"), "relax - inlined calls count as");
}

Test(debug_files, a_dwo_file_moves_with_its_program)
{
    build("cc -O2 -g -gsplit-dwarf -c app.c && cc -o app app.o && cd .. && mv build moved");
    cr_assert_str_eq(frames_of("moved/app", "relax"), "step relax ");
    shell("rm %s/moved/app.dwo", scratch_folder());
    assert_contains(frames_of("moved/app", "relax"), "app.dwo is missing or from another build");
}

Test(debug_files, a_dwp_file_is_read_or_named)
{
    build("cc -O2 -gdwarf-4 -gsplit-dwarf -c app.c && cc -o app app.o && dwp -e app && rm app.dwo");
    assert_contains(frames_of("build/app", "relax"),
                    _ELFUTILS_PREREQ(0, 191) ? "step relax " : "reads .dwp files only from");
}

#define SPLIT_OFF                                                                                  \
    "cc -O2 -g -Wl,--build-id=0xabcdef01 -o app app.c && objcopy --only-keep-debug app debug && "  \
    "strip app && "

Test(debug_files, the_root_has_debug_files_by_build_id)
{
    build(SPLIT_OFF "install -D debug ../root/usr/lib/debug/.build-id/ab/cdef01.debug");
    cr_assert_str_eq(frames_of("build/app", "relax"), "step relax ");
}

Test(debug_files, the_root_has_debug_files_by_path)
{
    build(SPLIT_OFF "objcopy --add-gnu-debuglink=debug app && install -D app ../root/opt/app && "
                    "install -D debug ../root/usr/lib/debug/opt/debug");
    cr_assert_str_eq(frames_of("root/opt/app", "relax"), "step relax ");
}

Test(debug_files, embedded_symbols_are_joined_with_the_exported_ones)
{
    build("cc -O2 -rdynamic -o app app.c && objcopy --only-keep-debug app debug && "
          "objcopy -S -K relax debug mini && xz mini && strip app && "
          "objcopy --add-section .gnu_debugdata=app.c app damaged && "
          "objcopy --add-section .gnu_debugdata=mini.xz app");
    assert_contains(frames_of("build/damaged", "exported"), "exported - some procedures have no");
#ifdef HAVE_LZMA
    cr_assert_str_eq(frames_of("build/app", "relax"), "relax ");
    cr_assert_str_eq(frames_of("build/app", "exported"), "exported ");
#endif
}
