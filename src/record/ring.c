#include "record/ring.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* These constants are missing from the oldest kernel headers that proftree builds with. */
enum { OPEN_CLOSE_ON_EXEC = 8, TYPE_MMAP2 = 10, MISC_COMM_IS_EXEC = 1 << 13 };
enum { WORD = sizeof(uint64_t), MAX_STACK_COPY = 16 << 10, SAMPLE_BYTES_WITHOUT_STACK = 512 };

/* How much of the stack a sample copies. The size leaves a ring room for at least four samples. */
static size_t stack_copy_size(size_t ring_bytes)
{
    size_t fitting = ring_bytes / 4 - SAMPLE_BYTES_WITHOUT_STACK;
    return fitting < MAX_STACK_COPY ? fitting : MAX_STACK_COPY;
}

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

size_t ring_smallest_size(void)
{
    enum { SMALLEST = 32 << 10 };
    return page_size() > SMALLEST ? page_size() : SMALLEST;
}

/* Samples of the clock and of page faults have the same fields. Only a page fault has a nonzero
 * ADDR, which is how parse_sample distinguishes them. */
static struct perf_event_attr event_attributes(struct ring_settings settings, uint64_t config,
                                               uint64_t period)
{
    return (struct perf_event_attr){
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof(struct perf_event_attr),
        .config = config,
        .sample_period = period,
        .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU | PERF_SAMPLE_READ |
                       PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .exclude_kernel = !settings.samples_kernel,
        .exclude_hv = 1,
        .sample_regs_user = settings.layout->perf_mask,
        .sample_stack_user = (uint32_t)stack_copy_size(settings.bytes),
    };
}

static int open_event(pid_t thread, struct perf_event_attr *event)
{
    return (int)syscall(SYS_perf_event_open, event, thread, -1, -1, OPEN_CLOSE_ON_EXEC);
}

enum ring_outcome ring_open(struct ring *ring, pid_t thread, struct ring_settings settings)
{
    struct perf_event_attr clock =
        event_attributes(settings, PERF_COUNT_SW_TASK_CLOCK, (uint64_t)settings.period);
    clock.mmap = clock.mmap2 = clock.comm = clock.task = 1;
    int event = open_event(thread, &clock);
    if (event < 0)
        return errno == EMFILE ? RING_LACKS_MEMORY : RING_REFUSED;
    void *page =
        mmap(NULL, page_size() + settings.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
    if (page == MAP_FAILED) {
        int cause = errno;
        close(event);
        errno = cause;
        return RING_LACKS_MEMORY;
    }
    *ring = (struct ring){page, event, .settings = settings};
    return RING_OPENED;
}

void ring_close(struct ring *ring)
{
    if (!ring->page)
        return;
    munmap(ring->page, page_size() + ring->settings.bytes);
    close(ring->clock_event);
    if (ring->fault_event > 0)
        close(ring->fault_event);
    *ring = (struct ring){0};
}

/* The period is chosen so that a thread that does nothing but fault gets a few fault samples in
 * each period of the clock. Setting the low bit keeps the result above 0. */
uint64_t ring_fault_period(const struct ring *ring)
{
    enum { SLOW_FAULT_NANOSECONDS = 4000 };
    return (uint64_t)ring->settings.period / SLOW_FAULT_NANOSECONDS | 1;
}

void ring_sample_faults(struct ring *ring, pid_t thread)
{
    if (!ring->page || ring->fault_event)
        return;
    struct perf_event_attr faults =
        event_attributes(ring->settings, PERF_COUNT_SW_PAGE_FAULTS, ring_fault_period(ring));
    ring->fault_event = open_event(thread, &faults);
    if (ring->fault_event > 0)
        ioctl(ring->fault_event, PERF_EVENT_IOC_SET_OUTPUT, ring->clock_event);
}

static size_t unread_bytes(const struct ring *ring)
{
    return ring->page
               ? __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE) - ring->page->data_tail
               : 0;
}

bool ring_is_empty(const struct ring *ring)
{
    return !unread_bytes(ring);
}

bool ring_is_full(const struct ring *ring)
{
    return ring->page && ring->settings.bytes - unread_bytes(ring) <
                             stack_copy_size(ring->settings.bytes) + SAMPLE_BYTES_WITHOUT_STACK;
}

int64_t ring_cpu_time(const struct ring *ring)
{
    int64_t cpu_time;
    return read(ring->clock_event, &cpu_time, sizeof cpu_time) == sizeof cpu_time ? cpu_time : 0;
}

/* The words are in perf_event_open's order: IP, ADDR, CPU, READ, REGS_USER and STACK_USER. */
static void parse_sample(const struct ring *ring, const uint64_t *words, struct ring_record *record)
{
    record->address = *words++;
    record->kind = *words++ ? RECORD_OF_FAULT : RECORD_OF_SAMPLE;
    memcpy(&record->cpu, words++, sizeof record->cpu);
    record->cpu_time = (int64_t)*words++;
    if (*words++ != PERF_SAMPLE_REGS_ABI_64)
        return;
    size_t count = (size_t)__builtin_popcountll(ring->settings.layout->perf_mask);
    record->registers = (struct bytes){(const unsigned char *)words, count * WORD};
    words += count;
    /* The stack is stored as its capacity, its bytes, and then the number of bytes in use. */
    uint64_t stack_capacity = *words++;
    record->stack = (struct bytes){(const unsigned char *)words,
                                   stack_capacity ? words[stack_capacity / WORD] : 0};
}

static void parse_record(const struct ring *ring, struct perf_event_header header,
                         const uint64_t *words, struct ring_record *record)
{
    *record = (struct ring_record){0};
    if (header.type == PERF_RECORD_SAMPLE) {
        parse_sample(ring, words, record);
        record->is_in_kernel =
            (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    } else if (header.type == TYPE_MMAP2) {
        /* The words are: pid and tid, address, length, offset, device, inode, its generation,
         * protection and flags, and then the path. */
        *record = (struct ring_record){RECORD_OF_MAPPING, .start = words[1],
                                       .size = words[2],  .offset = words[3],
                                       .inode = words[5], .name = (const char *)&words[8]};
    } else if (header.type == PERF_RECORD_COMM && header.misc & MISC_COMM_IS_EXEC) {
        *record = (struct ring_record){RECORD_OF_EXEC, .name = (const char *)&words[1]};
    } else if (header.type == PERF_RECORD_LOST) {
        record->kind = RECORD_OF_LOSS;
    } else if (header.type == PERF_RECORD_EXIT) {
        record->kind = RECORD_OF_EXIT;
    }
}

bool ring_next(struct ring *ring, ring_copy *copy, struct ring_record *record)
{
    if (ring_is_empty(ring))
        return false;
    const char *data = (const char *)ring->page + page_size();
    size_t at = ring->page->data_tail & (ring->settings.bytes - 1);
    struct perf_event_header header;
    memcpy(&header, data + at, sizeof header);

    /* A record may wrap around the ring's end. */
    size_t before_end = ring->settings.bytes - at;
    size_t first = header.size < before_end ? header.size : before_end;
    array_reserve(copy, (size_t)header.size / WORD + 1);
    memcpy(copy->items, data + at, first);
    memcpy((char *)copy->items + first, data, header.size - first);
    __atomic_store_n(&ring->page->data_tail, ring->page->data_tail + header.size, __ATOMIC_RELEASE);
    parse_record(ring, header, copy->items + 1, record);
    return true;
}
