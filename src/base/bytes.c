#include "base/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map_open_file(struct bytes *bytes, int fd, const char *path, struct error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return fail(error, "%s: not a regular file", path);
    if (!status.st_size)
        return true;
    void *start = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (start == MAP_FAILED)
        return fail(error, "%s: cannot be mapped: %s", path, strerror(errno));
    *bytes = (struct bytes){start, (size_t)status.st_size};
    return true;
}

bool bytes_map(struct bytes *bytes, const char *path, struct error *error)
{
    *bytes = (struct bytes){(const unsigned char *)"", 0};
    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail(error, "%s: %s", path, strerror(errno));
    bool mapped = map_open_file(bytes, fd, path, error);
    close(fd);
    return mapped;
}

void bytes_unmap(struct bytes *bytes)
{
    if (bytes->size)
        munmap((void *)bytes->at, bytes->size);
    *bytes = (struct bytes){0};
}
