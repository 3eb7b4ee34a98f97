#include "record/proc.h"

#include "base/memory.h"
#include "base/scan.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads a file from its start. A short read usually means the end of the file, so stopping there
 * saves a system call. But the kernel returns lists such as `maps` in pieces, so those need
 * `read_until_eof`. */
static const char *read_text(struct proc_reader *reader, int descriptor, bool read_until_eof)
{
    enum { CHUNK_BYTES = 4096 };
    reader->text.count = 0;
    for (;;) {
        array_reserve(&reader->text, reader->text.count + CHUNK_BYTES + 1);
        ssize_t size = pread(descriptor, reader->text.items + reader->text.count, CHUNK_BYTES,
                             (off_t)reader->text.count);
        if (size < 0)
            return NULL;
        reader->text.count += (size_t)size;
        reader->text.items[reader->text.count] = '\0';
        if (!size || (size < CHUNK_BYTES / 2 && !read_until_eof))
            return reader->text.items;
    }
}

static const char *read_and_close(struct proc_reader *reader, int descriptor)
{
    if (descriptor < 0)
        return NULL;
    const char *text = read_text(reader, descriptor, true);
    int cause = errno;
    close(descriptor);
    errno = cause;
    return text;
}

static int open_file(const struct proc_file *file)
{
    char path[80];
    if (file->thread)
        snprintf(path, sizeof path, "/proc/%d/task/%d/%s", file->process, file->thread, file->name);
    else
        snprintf(path, sizeof path, "/proc/%d/%s", file->process, file->name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

const char *proc_read(struct proc_reader *reader, struct proc_file *file)
{
    if (!file->descriptor) {
        int descriptor = open_file(file);
        if (descriptor <= 0 || reader->spare_descriptors <= 0)
            return read_and_close(reader, descriptor);
        reader->spare_descriptors--;
        file->descriptor = descriptor;
    }
    return read_text(reader, file->descriptor, false);
}

void proc_close(struct proc_reader *reader, struct proc_file *file)
{
    if (!file->descriptor)
        return;
    close(file->descriptor);
    file->descriptor = 0;
    reader->spare_descriptors++;
}

const char *proc_read_once(struct proc_reader *reader, pid_t process, pid_t thread,
                           const char *name)
{
    return read_and_close(reader, open_file(&(struct proc_file){process, thread, name, 0}));
}

const char *proc_read_path(struct proc_reader *reader, const char *path)
{
    return read_and_close(reader, open(path, O_RDONLY | O_CLOEXEC));
}

const char *proc_value(const char *text, const char *label)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (scan_literal(&line, label))
            return skip_blanks(line);
    }
    return NULL;
}

uint64_t proc_number(const char *text, const char *label)
{
    const char *value = proc_value(text, label);
    uint64_t number;
    return value && scan_decimal(&value, &number) ? number : 0;
}

void proc_list(id_list *ids, const char *folder)
{
    ids->count = 0;
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        const char *name = entry->d_name;
        uint64_t id;
        if (scan_decimal(&name, &id) && !*name)
            array_push(ids, (uint32_t)id);
    }
    if (entries)
        closedir(entries);
}

bool proc_parse_status(const char *text, struct task_status *status)
{
    /* The numbers of the fields in proc(5). */
    enum {
        PARENT = 4,
        MINOR_FAULTS = 10,
        MAJOR_FAULTS = 12,
        USER_TICKS = 14,
        SYSTEM_TICKS = 15,
        THREADS = 20,
        START_TICKS = 22,
        CODE_END = 27,
        STACK_START = 28,
        ENVIRONMENT_END = 51,
    };
    const char *start = text ? strchr(text, '(') : NULL;
    const char *at = start ? strrchr(start, ')') : NULL;
    if (!at || !at[1])
        return false;
    snprintf(status->command, sizeof status->command, "%.*s", (int)(at - start - 1), start + 1);
    status->state = at[2];
    uint64_t fields[ENVIRONMENT_END + 1] = {0};
    at += 2;
    for (size_t field = PARENT; field < COUNT_OF(fields) && (at = strchr(at, ' ')); field++) {
        at++;
        scan_decimal(&at, &fields[field]);
    }
    status->parent = (pid_t)fields[PARENT];
    status->faults = fields[MINOR_FAULTS] + fields[MAJOR_FAULTS];
    status->cpu_ticks = fields[USER_TICKS] + fields[SYSTEM_TICKS];
    status->thread_count = fields[THREADS];
    status->start_ticks = fields[START_TICKS];
    /* A process that is exiting has given up its memory, and has no image. */
    status->image_hash = fields[ENVIRONMENT_END]
                             ? fields[CODE_END] ^ fields[STACK_START] << 8 ^ fields[ENVIRONMENT_END]
                             : 0;
    return status->state != 'Z' && status->state != 'X';
}
