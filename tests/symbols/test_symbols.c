#include "symbols/demangle.h"
#include "symbols/listing.h"
#include "symbols/symbols.h"
#include "tests/support/ask.h"

static struct symbols table;
static struct error error;

static void free_table(void)
{
    symbols_free(&table);
}

TestSuite(symbols, .fini = free_table);

static bool read_listing(const char *text)
{
    return symbols_read_listing(&table, scratch_text("listing", text), NULL, &error);
}

static const char *name_at(uint64_t address)
{
    const struct symbol *symbol = symbols_at(&table, address);
    return symbol ? table.code.items[symbol->owner_index].name : "none";
}

Test(symbols, code_ends_at_its_size_or_at_the_next_code_mark_or_data)
{
    cr_assert(read_listing("00000300 W third\n00000100 00000010 T first\n00000200 i second\n"
                           "00000280 r table\n00000310 A constant\n00000400 T _etext\n"));
    cr_assert_str_eq(name_at(0xff), "none");
    cr_assert_str_eq(name_at(0x10f), "first");
    cr_assert_str_eq(name_at(0x110), "none");
    cr_assert_str_eq(name_at(0x27f), "second");
    cr_assert_str_eq(name_at(0x280), "none");
    cr_assert_str_eq(name_at(0x3ff), "third");
    cr_assert_str_eq(name_at(0x400), "none");
    cr_assert_str_eq(symbols_at_or_below(&table, 0x110)->name, "first");
    cr_assert_null(symbols_at_or_below(&table, 0xff));
}

Test(symbols, a_name_leads_to_its_address)
{
    cr_assert(read_listing("10 T _alias\n10 T best\nffffffff81000000 D data\n"));
    cr_assert_eq(symbols_address_of(&table, "_alias"), 0x10);
    cr_assert_eq(symbols_address_of(&table, "data"), 0xffffffff81000000);
    cr_assert_eq(symbols_address_of(&table, "bes"), NO_ADDRESS);
}

Test(symbols, aliases_prefer_global_then_fewer_underscores_then_the_first)
{
    cr_assert(read_listing("10 t local\n10 T __two\n10 W _one\n10 T _later\n"
                           "20 T ___three\n20 T __two_later\n"));
    cr_assert_str_eq(name_at(0x10), "_one");
    cr_assert_str_eq(name_at(0x20), "___three");
}

Test(symbols, names_keep_their_blanks_and_lose_their_module)
{
    cr_assert(read_listing("10 0e W f(int, long) [clone .isra.0]\n20 t poll\t[net]\n"
                           "30 t irq   [disk]\n40 T main\t/src/app.c:3\n"));
    cr_assert_str_eq(name_at(0x10), "f(int, long) [clone .isra.0]");
    cr_assert_null(symbols_at(&table, 0x10)->module);
    cr_assert_str_eq(name_at(0x20), "poll");
    cr_assert_str_eq(symbols_at(&table, 0x20)->module, "net");
    cr_assert_str_eq(symbols_at(&table, 0x30)->module, "disk");
    cr_assert_str_eq(name_at(0x40), "main");
}

Test(symbols, other_lines_and_ways_of_saving_change_nothing)
{
    cr_assert(read_listing("\xef\xbb\xbf"
                           "0010 T first\r\n\r\nJob 12 started\r\napp.o:\r\n     U puts@GLIBC\r\n"
                           "0018 t .L3\r\n  002A t caf\xe9  \r\n0030 T last"));
    cr_assert_eq(table.code.count, 3);
    cr_assert_str_eq(name_at(0x18), "first");
    cr_assert_str_eq(name_at(0x2a), "caf\xe9");
    cr_assert_str_eq(name_at(0x30), "last");
}

Test(symbols, cold_parts_join_their_function_where_that_is_certain)
{
    cr_assert(read_listing("10 t f.cold\n20 t g(int) [clone .cold]\n30 t twin.cold\n"
                           "40 t _alias.cold.7\n48 t f.colder\n50 T f\n60 T g(int)\n70 t twin\n"
                           "80 t twin\n90 T _alias\n90 T best\n"));
    cr_assert_str_eq(name_at(0x10), "f");
    cr_assert_str_eq(name_at(0x20), "g(int)");
    cr_assert_str_eq(name_at(0x30), "twin.cold");
    cr_assert_str_eq(name_at(0x40), "best");
    cr_assert_str_eq(name_at(0x48), "f.colder");
}

Test(symbols, thumb_addresses_are_made_even)
{
    cr_assert(read_listing("10 t $t\n11 T first\n1c t $d\n21 T second\n"));
    cr_assert_str_eq(name_at(0x1c), "first");
    cr_assert_str_eq(name_at(0x20), "second");
}

Test(symbols, powerpc64_code_loses_its_dot)
{
    cr_assert(read_listing("10 T .main\n20 T .Lookup\n30 t .text\n30 t helper\n900 D main\n"));
    cr_assert_str_eq(name_at(0x10), "main");
    cr_assert_str_eq(name_at(0x20), "Lookup");
    cr_assert_str_eq(name_at(0x30), "helper");
}

Test(symbols, hidden_kernel_addresses_are_refused)
{
    cr_assert_not(read_listing("0000000000000000 T entry\n0000000000000000 t idle\n"));
    assert_contains(error.text, "kptr_restrict");
}

Test(symbols, text_without_code_is_refused)
{
    cr_assert_not(read_listing("hello\n10 D data\n"));
    assert_contains(error.text, "lists no code");
}

Test(symbols, lines_that_end_in_cr_alone_are_not_one_long_name)
{
    cr_assert_not(read_listing("10 T first\r20 T second\r"));
    assert_contains(error.text, "CR alone");
}

Test(symbols, an_executable_is_no_listing)
{
    cr_assert_not(symbols_read_listing(&table, FIXTURES "/gmon/i386/app", NULL, &error));
    assert_contains(error.text, "make one with nm");
}

#ifdef HAVE_DEMANGLE_CALLBACK
/* f(A, P<A, A>, P<P<A, A>, P<A, A> >, ...): each parameter is twice as long as the one before. */
Test(symbols, a_name_that_doubles_again_and_again_stays_mangled)
{
    const char *name = "_Z1f1A1PIS_S_E";
    cr_assert_str_eq(keep(demangle(name)), "f(A, P<A, A>)");
    for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++) {
        name = keep(format_text("%sS0_IS%c_S%c_E", name, *digit, *digit));
        if (*digit == '1')
            cr_assert_str_eq(keep(demangle(name)), "f(A, P<A, A>, P<P<A, A>, P<A, A> >)");
    }
    cr_assert_str_eq(keep(demangle(name)), name);
}
#endif
