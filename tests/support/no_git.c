/* Criterion starts libgit2 in each test's process, and libgit2 then parses all of the system's
 * certificates. That takes longer than most tests. Only the diffs of criterion/new/assert.h need
 * the library, and no test uses those, so these definitions take the place of its own. */
int git_libgit2_init(void);
int git_libgit2_shutdown(void);

int git_libgit2_init(void)
{
    return 1;
}

int git_libgit2_shutdown(void)
{
    return 0;
}
