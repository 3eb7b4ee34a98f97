#include "load/hpcxml/reader.h"

#include "base/array.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/pool.h"
#include "load/hpcxml/piece.h"
#include "load/xml.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_PIECE_BYTES = 256 << 10, MAX_TAG_SEARCH_BYTES = 1 << 20 };

struct reader {
    struct document *document;
    struct input *input;
    size_t piece_bytes;
    text_buffer leftover; /* read, but left for the next piece */
    bool has_ended;

    struct piece_context context;
    bool can_pause; /* what document_can_pause said after the last piece */
};

static void copy_text(text_buffer *to, const char *text, size_t size)
{
    to->count = 0;
    array_extend(to, size);
    if (to->count)
        memcpy(to->items, text, size);
}

/* Reads a piece that ends before a "<". It ends elsewhere at the end of the file, or if no "<"
 * comes within MAX_TAG_SEARCH_BYTES. */
static void read_next_piece(struct reader *reader, struct piece *piece)
{
    copy_text(&piece->text, reader->leftover.items, reader->leftover.count);
    reader->leftover.count = 0;

    const char *cut = NULL;
    do {
        array_reserve(&piece->text, piece->text.count + reader->piece_bytes);
        char *new_bytes = piece->text.items + piece->text.count;
        size_t size = input_read(reader->input, new_bytes, reader->piece_bytes);
        piece->text.count += size;
        reader->has_ended = size < reader->piece_bytes;
        cut = reader->has_ended ? NULL : memrchr(new_bytes, '<', size);
        if (cut == piece->text.items)
            cut = NULL;
    } while (!cut && !reader->has_ended && piece->text.count < MAX_TAG_SEARCH_BYTES);

    piece->ends_before_tag = cut != NULL;
    if (cut) {
        size_t size = (size_t)(cut - piece->text.items);
        copy_text(&reader->leftover, cut, piece->text.count - size);
        piece->text.count = size;
    }
}

static bool feed_document_parser(struct reader *reader, const struct piece *piece)
{
    struct document *document = reader->document;
    if (!document->xml)
        document_resume(document, reader->context.prolog);
    xml_feed(document->xml, piece->text.items, piece->text.count);
    reader->can_pause = piece->ends_before_tag && document_can_pause(document);
    return !failed(document->load->error);
}

static bool use_piece(struct reader *reader, const struct piece *piece)
{
    struct document *document = reader->document;
    if (!reader->can_pause || !piece_matches_scopes(piece, &document->scopes))
        return feed_document_parser(reader, piece);
    if (document->xml)
        document_pause(document);
    piece_apply(piece, &document->scopes);
    document->line += piece->newlines;
    return document_check(document);
}

static void parse_piece(void *piece, const void *context)
{
    piece_parse(piece, context);
}

static void free_piece(void *piece)
{
    piece_free(piece);
}

/* Has other threads parse the rest of the file ahead, and uses their pieces in order. The last
 * piece does not end before a tag, so it always goes to the document's own parser. */
static void feed_in_parallel(struct reader *reader, unsigned threads)
{
    struct pool *pool = pool_new(threads, (struct pool_work){sizeof(struct piece), parse_piece,
                                                             free_piece, &reader->context});
    const struct piece *parsed;
    do {
        for (struct piece *piece; !reader->has_ended && (piece = pool_unused_task(pool));) {
            read_next_piece(reader, piece);
            pool_submit(pool);
        }
        parsed = pool_wait_result(pool);
    } while (parsed && use_piece(reader, parsed));
    pool_free(pool);
}

/* The document's own parser reads until other threads can take over, or else to the end. */
static void feed_all(struct reader *reader, unsigned threads)
{
    struct piece piece = {0};
    do
        read_next_piece(reader, &piece);
    while (feed_document_parser(reader, &piece) && !reader->has_ended &&
           !(threads > 1 && reader->can_pause));
    piece_free(&piece);

    if (reader->has_ended || failed(reader->document->load->error))
        return;
    feed_in_parallel(reader, threads);
}

/* Returns a copy of the text before the root element, or empty bytes if the root's start is not
 * certain. */
static struct bytes copy_prolog(struct bytes head)
{
    const unsigned char *root =
        memmem(head.at, head.size, "<" EXPERIMENT_ROOT, strlen("<" EXPERIMENT_ROOT));
    struct bytes prolog = {head.at, root ? (size_t)(root - head.at) : 0};
    if (!root || !piece_prolog_is_complete(prolog))
        return (struct bytes){0};
    return (struct bytes){duplicate(prolog.at, prolog.size, 1), prolog.size};
}

bool reader_feed(struct document *document)
{
    struct load *load = document->load;
    const struct load_options *options = load->options;
    struct reader reader = {
        .document = document,
        .input = load->inputs,
        .piece_bytes = options->piece_bytes ? options->piece_bytes : DEFAULT_PIECE_BYTES,
        .context.tables = &document->tables,
    };

    /* Reading runs ahead of parsing, so hold a read error back until earlier parse errors are
     * known. */
    struct error read_error = {0};
    reader.input->error = &read_error;
    reader.context.prolog = copy_prolog(input_peek(reader.input));
    feed_all(&reader, reader.context.prolog.at ? pool_thread_count(options->jobs) : 1);
    reader.input->error = load->error;
    if (failed(&read_error))
        fail(load->error, "%s", read_error.text);

    free((void *)reader.context.prolog.at);
    array_free(&reader.leftover);
    return !failed(load->error);
}
