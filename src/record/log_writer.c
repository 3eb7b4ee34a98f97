#include "record/log_writer.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/names.h"
#include "record/log_format.h"
#include "symbols/binary.h"
#include "symbols/brief_name.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct new_site {
    uint32_t module;
    uint64_t address;
    char *name;
};

/* What the recorder's thread passes to the writing thread at one time. */
struct batch {
    ARRAY(struct binary *) modules;
    ARRAY(struct new_site) sites;
    wire_buffer module_records, records;
};

struct log_writer {
    /* Only the recorder's thread uses these. */
    struct batch filling;
    uint32_t module_count, site_count;

    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_busy, is_closing;

    /* The writing thread owns these while it is busy. */
    struct batch writing;
    int file, write_error;
    ARRAY(struct binary *) binaries;
    struct names source_files, names;
    binary_frame_list frames;
    wire_buffer site_records;
};

static void write_out(struct log_writer *writer, wire_buffer *buffer)
{
    for (size_t done = 0; done < buffer->count && !writer->write_error;) {
        ssize_t size = write(writer->file, buffer->items + done, buffer->count - done);
        if (size < 0)
            writer->write_error = errno;
        else
            done += (size_t)size;
    }
    buffer->count = 0;
}

/* Returns the log's number for a name, and adds a record if the name is new. */
static name_id intern_name(struct log_writer *writer, const char *text)
{
    size_t first_unused_id = names_id_limit(&writer->names);
    name_id name = names_add(&writer->names, text, strlen(text));
    if (name >= first_unused_id)
        wire_put_bytes(&writer->site_records, LOG_NAME, text, strlen(text));
    return name;
}

static void add_place(struct log_writer *writer, wire_buffer *words, struct source_place place)
{
    wire_add_varint(words, intern_name(writer, names_text(&writer->source_files, place.file)));
    wire_add_varint(words, place.line);
}

static void put_site(struct log_writer *writer, const struct new_site *site)
{
    struct binary *binary = site->module ? writer->binaries.items[site->module - 1] : NULL;
    writer->frames.count = 0;
    if (binary)
        binary_frames_at(binary, site->address, &writer->frames);
    else
        array_push(&writer->frames, (struct binary_frame){.name = site->name});
    wire_buffer words = {0};
    wire_add_varint(&words, site->module);
    wire_add_varint(&words, site->address);
    array_each (frame, &writer->frames) {
        char *name = demangle_briefly(frame->name ? frame->name : "");
        wire_add_varint(&words, intern_name(writer, name));
        add_place(writer, &words, frame->place);
        add_place(writer, &words, frame->definition);
        free(name);
    }
    wire_put_message(&writer->site_records, LOG_SITE, &words);
    array_free(&words);
}

static void write_batch(struct log_writer *writer, struct batch *batch)
{
    array_each (binary, &batch->modules)
        array_push(&writer->binaries, *binary);
    array_each (site, &batch->sites) {
        put_site(writer, site);
        free(site->name);
    }
    batch->modules.count = batch->sites.count = 0;
    write_out(writer, &batch->module_records);
    write_out(writer, &writer->site_records);
    write_out(writer, &batch->records);
}

static void *write_batches(void *state)
{
    struct log_writer *writer = state;
    pthread_mutex_lock(&writer->lock);
    while (writer->is_busy || !writer->is_closing) {
        if (!writer->is_busy) {
            pthread_cond_wait(&writer->changed, &writer->lock);
            continue;
        }
        pthread_mutex_unlock(&writer->lock);
        write_batch(writer, &writer->writing);
        pthread_mutex_lock(&writer->lock);
        writer->is_busy = false;
        pthread_cond_signal(&writer->changed);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

struct log_writer *log_writer_open(int file)
{
    struct log_writer *writer = allocate(1, sizeof *writer);
    *writer = (struct log_writer){
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .file = file};
    errno = pthread_create(&writer->thread, NULL, write_batches, writer);
    if (!errno)
        return writer;
    free(writer);
    return NULL;
}

static void batch_free(struct batch *batch)
{
    array_free(&batch->modules);
    array_free(&batch->sites);
    array_free(&batch->module_records);
    array_free(&batch->records);
}

int log_writer_close(struct log_writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->is_closing = true;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    wire_put_bytes(&writer->filling.records, LOG_END, "end", strlen("end"));
    write_batch(writer, &writer->filling);

    int write_error = writer->write_error;
    array_each (binary, &writer->binaries)
        if (*binary)
            binary_close(*binary);
    array_free(&writer->binaries);
    array_free(&writer->frames);
    array_free(&writer->site_records);
    batch_free(&writer->filling);
    batch_free(&writer->writing);
    names_free(&writer->source_files);
    names_free(&writer->names);
    free(writer);
    return write_error;
}

uint32_t log_add_module(struct log_writer *writer, const char *path, const char *readable_path)
{
    /* Open the binary now, since the file may be gone by the time the writing thread needs it. */
    struct binary *binary = strcmp(path, "[vdso]") == 0 ? binary_open_vdso(&writer->source_files)
                            : readable_path
                                ? binary_open(readable_path, NULL, &writer->source_files)
                                : NULL;
    array_push(&writer->filling.modules, binary);
    wire_buffer content = {0};
    log_put_text(&content, MODULE_PATH, path);
    struct bytes build_id = binary ? binary_build_id(binary) : (struct bytes){0};
    struct stat status;
    if (build_id.size)
        wire_put_bytes(&content, MODULE_BUILD_ID, build_id.at, build_id.size);
    else if (readable_path && stat(readable_path, &status) == 0)
        wire_put_nonzero(&content, MODULE_MTIME, (uint64_t)status.st_mtime);
    wire_put_message(&writer->filling.module_records, LOG_MODULE, &content);
    array_free(&content);
    return ++writer->module_count;
}

uint32_t log_add_site(struct log_writer *writer, uint32_t module, uint64_t address,
                      const char *name)
{
    array_push(&writer->filling.sites,
               (struct new_site){module, address, name ? format_text("%s", name) : NULL});
    return ++writer->site_count;
}

void log_add_record(struct log_writer *writer, unsigned kind, wire_buffer *content)
{
    wire_put_message(&writer->filling.records, kind, content);
}

void log_flush(struct log_writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    if (!writer->is_busy) {
        struct batch empty = writer->writing;
        writer->writing = writer->filling;
        writer->filling = empty;
        writer->is_busy = true;
        pthread_cond_signal(&writer->changed);
    }
    pthread_mutex_unlock(&writer->lock);
}

void log_await(struct log_writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    while (writer->is_busy)
        pthread_cond_wait(&writer->changed, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
}
