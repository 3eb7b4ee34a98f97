#include "model/threads/thread.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

char *thread_make_label(const struct thread *thread)
{
    char *prefix = thread->file                     ? format_text("%s", thread->file)
                   : thread->rank != UNKNOWN_NUMBER ? format_text("rank %" PRId64, thread->rank)
                   : thread->process != UNKNOWN_NUMBER && thread->number == UNKNOWN_NUMBER
                       ? format_text("process %" PRId64, thread->process)
                       : format_text("%s", "");
    char *number = thread->number != UNKNOWN_NUMBER
                       ? format_text("%sthread %" PRId64, *prefix ? " " : "", thread->number)
                       : format_text("%s", *prefix ? "" : "unknown thread");
    const char *detail = thread->kind == THREAD_GPU_STREAM  ? "GPU stream"
                         : thread->kind == THREAD_IO_SERVER ? "I/O server"
                                                            : thread->command;
    char *label = detail ? format_text("%s%s (%s)", prefix, number, detail)
                         : format_text("%s%s", prefix, number);
    free(prefix);
    free(number);
    return label;
}
