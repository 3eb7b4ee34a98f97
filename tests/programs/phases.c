/* usage: phases PHASE...
 * A program whose time has a known split. For each phase it prints the procedure that spent the
 * time, and the seconds on the wall clock and on the CPU that it measured itself. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static double length = 0.5; /* of a phase, in seconds */
static volatile double sink;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int ends[2];

static double seconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static APART void compute(void)
{
    for (double end = seconds(CLOCK_THREAD_CPUTIME_ID) + length;
         seconds(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (int i = 0; i < 500000; i++)
            sink = sink + i;
}

static APART void doze(void)
{
    if (usleep((useconds_t)(length * 1e6)) != 0)
        exit(EXIT_FAILURE);
}

static void *write_late(void *nothing)
{
    usleep((useconds_t)(length * 1e6));
    return write(ends[1], "", 1) == 1 ? nothing : NULL;
}

static APART void read_pipe(void)
{
    char byte;
    pthread_t writer;
    if (pipe(ends) != 0 || pthread_create(&writer, NULL, write_late, NULL) != 0 ||
        read(ends[0], &byte, 1) != 1 || pthread_join(writer, NULL) != 0)
        exit(EXIT_FAILURE);
}

static void *hold_mutex(void *nothing)
{
    pthread_mutex_lock(&mutex);
    if (write(ends[1], "", 1) == 1)
        compute();
    pthread_mutex_unlock(&mutex);
    return nothing;
}

static APART void take_mutex(void)
{
    char byte;
    pthread_t holder;
    if (pipe(ends) != 0 || pthread_create(&holder, NULL, hold_mutex, NULL) != 0 ||
        read(ends[0], &byte, 1) != 1 || pthread_mutex_lock(&mutex) != 0 ||
        pthread_mutex_unlock(&mutex) != 0 || pthread_join(holder, NULL) != 0)
        exit(EXIT_FAILURE);
}

static APART void touch_pages(void)
{
    enum { BYTES = 64 << 20 };
    for (double end = seconds(CLOCK_THREAD_CPUTIME_ID) + length;
         seconds(CLOCK_THREAD_CPUTIME_ID) < end;) {
        char *block = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(block, BYTES, MADV_NOHUGEPAGE);
        for (size_t at = 0; at < BYTES; at += 4096)
            block[at] = 1;
        munmap(block, BYTES);
    }
}

static void *compute_too(void *nothing)
{
    compute();
    sink = 0;
    return nothing;
}

static APART void run_two_on_one_core(void *(*work)(void *))
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    pthread_t other;
    if (sched_setaffinity(0, sizeof one, &one) != 0 ||
        pthread_create(&other, NULL, work, NULL) != 0)
        exit(EXIT_FAILURE);
    work(NULL);
    pthread_join(other, NULL);
}

static APART void share_core(void)
{
    run_two_on_one_core(compute_too);
}

static void *keep_yielding(void *nothing)
{
    for (double end = seconds(CLOCK_THREAD_CPUTIME_ID) + length;
         seconds(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (int i = 0; i < 100; i++)
            sched_yield();
    return nothing;
}

static APART void take_turns(void)
{
    run_two_on_one_core(keep_yielding);
}

/* Its frame is larger than a sample's copy of the stack. */
static APART void large_frame(void)
{
    volatile char room[160 << 10];
    room[0] = 1;
    compute();
    doze();
    sink = room[0];
}

/* Its frame has no fixed size, and lies over the return addresses of earlier calls. */
static APART void variable_frame(void)
{
    volatile char *room = __builtin_alloca(1000 + (size_t)length);
    room[0] = 1;
    doze();
    sink = room[0];
}

/* These calls fail with EINTR after any signal or stop, even with SA_RESTART. */
static APART void wait_untouched(void)
{
    struct epoll_event event;
    sigset_t none;
    sigemptyset(&none);
    if (epoll_wait(epoll_create1(0), &event, 1, 100) != 0 || poll(NULL, 0, 100) != 0 ||
        sigtimedwait(&none, NULL, &(struct timespec){.tv_nsec = 100000000}) >= 0 || errno != EAGAIN)
        exit(EXIT_FAILURE);
}

static APART void *hang(void *nothing)
{
    while (!nothing)
        pause();
    return nothing;
}

static APART void start_sleepers(void)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    pthread_t thread;
    for (int i = 0; i < 255; i++)
        if (pthread_create(&thread, &small, hang, NULL) != 0)
            exit(EXIT_FAILURE);
}

static APART void stay(void)
{
    puts("staying");
    fflush(stdout);
    sink = hang(NULL) != NULL;
}

static void count_signal(int signal)
{
    sink = sink + (signal > 0);
}

/* Real-time signals queue up, so one that is delivered twice counts twice. */
static APART void count_signals(void)
{
    sink = 0;
    signal(SIGRTMIN, count_signal);
    puts("counting");
    fflush(stdout);
    while (sink == 0)
        usleep(10000);
    usleep(300000);
    usleep(300000);
    exit((int)sink);
}

int main(int count, char **arguments)
{
    /* clang-format off */
#define PHASE(name) {#name, name}
    static const struct {
        const char *name;
        void (*run)(void);
    } phases[] = {
        PHASE(compute), PHASE(doze), PHASE(read_pipe), PHASE(take_mutex), PHASE(touch_pages),
        PHASE(share_core), PHASE(large_frame), PHASE(variable_frame), PHASE(wait_untouched),
        PHASE(start_sleepers), PHASE(stay), PHASE(count_signals), PHASE(take_turns),
    };
    /* clang-format on */
    for (int at = 1; at < count; at++) {
        if (strtod(arguments[at], NULL) > 0)
            length = strtod(arguments[at], NULL);
        for (size_t i = 0; i < sizeof phases / sizeof *phases; i++) {
            if (strcmp(arguments[at], phases[i].name) != 0)
                continue;
            double wall = seconds(CLOCK_MONOTONIC), cpu = seconds(CLOCK_THREAD_CPUTIME_ID);
            phases[i].run();
            printf("%s %f %f\n", phases[i].name, seconds(CLOCK_MONOTONIC) - wall,
                   seconds(CLOCK_THREAD_CPUTIME_ID) - cpu);
        }
    }
    return EXIT_SUCCESS;
}
