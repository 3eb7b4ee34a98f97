/* Which files are ranks, and which belong to one process. */
#include "tests/support/ask.h"
#include "tests/support/loaded.h"

static void write_dump(const char *name, const char *header, int cost)
{
    scratch_text(name, keep(format_text("%sevents: Ir\nfn=f\n1 %d\n", header, cost)));
}

static void check_thread(uint32_t number, const char *label, int64_t rank, double cost)
{
    struct profile *profile = loaded(scratch_folder());
    cr_assert_str_eq(profile_thread(profile, number).label, label);
    cr_assert_eq(profile_thread(profile, number).rank, rank);
    profile_free(profile);
    assert_near(total(ask("--thread=%u %s", number, scratch_folder()), "Ir"), cost);
}

Test(callgrind_ranks, files_are_ranks_in_the_order_of_their_names)
{
    write_dump("r10.callgrind", "pid: 5\npart: 1\n", 100);
    write_dump("r2.callgrind", "pid: 9\npart: 1\n", 20);
    write_dump("r3.callgrind", "pid: 5\npart: 1\n", 30);
    check_thread(0, "r2.callgrind", 0, 20);
    check_thread(1, "r3.callgrind", 1, 30);
    check_thread(2, "r10.callgrind", 2, 100);
}

Test(callgrind_ranks, files_without_a_process_are_ranks_too)
{
    write_dump("cachegrind.out.8", "part: 1\n", 1);
    write_dump("cachegrind.out.9", "part: 2\n", 2);
    check_thread(1, "cachegrind.out.9", 1, 2);
}

Test(callgrind_ranks, the_files_of_threads_share_a_rank)
{
    write_dump("callgrind.out.a.7-01", "pid: 7\npart: 1\nthread: 1\n", 1);
    write_dump("callgrind.out.a.7-02", "pid: 7\npart: 1\nthread: 2\n", 2);
    write_dump("callgrind.out.b.7-01", "pid: 7\npart: 1\nthread: 1\n", 3);
    write_dump("callgrind.out.b.7-02", "pid: 7\npart: 1\nthread: 2\n", 4);
    check_thread(1, "callgrind.out.a.7 thread 2", 0, 2);
    check_thread(2, "callgrind.out.b.7 thread 1", 1, 3);
    check_thread(3, "callgrind.out.b.7 thread 2", 1, 4);
}

Test(callgrind_ranks, the_dumps_of_a_process_are_added_with_a_note)
{
    write_dump("callgrind.out.7", "pid: 7\npart: 2\n", 1);
    write_dump("callgrind.out.7.1", "pid: 7\npart: 1\n", 2);
    write_dump("callgrind.out.8", "pid: 8\npart: 1\n", 4);
    check_thread(0, "callgrind.out.7", 0, 3);
    assert_contains(ask("%s", scratch_folder())->caveats, "3 files are added up");
}

Test(callgrind_ranks, another_program_is_told_but_other_arguments_are_not)
{
    write_dump("callgrind.out.1", "cmd: ./heat 1\n", 1);
    write_dump("callgrind.out.2", "cmd: /mnt/heat 2\n", 1);
    cr_assert_str_empty(ask("%s", scratch_folder())->warnings);
    write_dump("callgrind.out.3", "cmd: ./wave\n", 1);
    const char *warnings = ask("%s", scratch_folder())->warnings;
    assert_contains(warnings, "different programs are added up: heat in ");
    assert_contains(warnings, "callgrind.out.1, and wave in ");
}
