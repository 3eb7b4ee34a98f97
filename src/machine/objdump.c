#include "machine/objdump.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/program.h"
#include "base/scan.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static name_id intern_with_single_blanks(struct names *texts, char *text)
{
    size_t size = 0;
    for (const char *at = text; *at; at++) {
        if (!is_blank(*at))
            text[size++] = *at;
        else if (size && text[size - 1] != ' ')
            text[size++] = ' ';
    }
    return names_add(texts, text, trimmed_size(text, size));
}

/* Adds objdump's lines of the form "  11d6:<tab>ret", but only at addresses above the last one
 * added. Returns the first other line that contains `error_prefix`, or NULL. */
static const char *parse_output(struct disassembly *disassembly, char *text,
                                const char *error_prefix, struct progress_meter *meter)
{
    const char *error_line = NULL;
    for (char *line; (line = strsep(&text, "\n")) && meter_step(meter, 1);) {
        const char *at = skip_blanks(line);
        uint64_t address;
        if (!scan_hex(&at, &address) || !scan_literal(&at, ":") || !strchr(at, '\t')) {
            error_line = !error_line && strstr(line, error_prefix) ? line : error_line;
        } else if (disassembly_find(disassembly, address) == disassembly->operations.count) {
            name_id name = intern_with_single_blanks(&disassembly->texts, line + (at - line));
            array_push(&disassembly->operations,
                       (struct operation){address, names_text(&disassembly->texts, name)});
        }
    }
    return error_line;
}

void objdump_read(struct disassembly *disassembly, const char *path, struct address_range range,
                  struct progress_meter *meter, struct error *why_not)
{
    /* GNU objdump is often built for its own processor only, so LLVM's is tried next. */
    static const char *const programs[] = {"objdump", "llvm-objdump"};
    /* Before version 15, LLVM decodes only those extensions of AArch64 that are listed. It ignores
     * the list for other processors. */
    static const char *const options[] = {
        NULL, "--mattr=+v8.6a,+sve2,+sve2-bitperm,+sme,+fp16fml,+f32mm,+f64mm,+crypto"};
    char *from = format_text("--start-address=0x%" PRIx64, range.start);
    char *to = format_text("--stop-address=0x%" PRIx64, range.end);
    /* A name that starts with - or @ must not be mistaken for an option. */
    char *file = format_text("%s%s", *path == '/' ? "" : "./", path);
    size_t old_count = disassembly->operations.count;
    struct error cause = {0};
    for (size_t i = 0; i < COUNT_OF(programs) && !failed(meter->error) &&
                       disassembly->operations.count == old_count;
         i++) {
        const char *arguments[] = {programs[i], "-d", "-z", "-C",       "--no-show-raw-insn",
                                   from,        to,   file, options[i], NULL};
        program_output text = {0};
        int start_errno = program_run(arguments, &text, meter).start_errno;
        array_push(&text, '\0');
        const char *error_line = parse_output(disassembly, text.items, "objdump: ", meter);
        if (start_errno && start_errno != ENOENT)
            fail(&cause, "%s cannot be run: %s", programs[i], strerror(start_errno));
        else if (error_line)
            fail(&cause, "%s", error_line);
        else if (!start_errno)
            fail(&cause, "%s finds no code at 0x%" PRIx64 " in %s", programs[i], range.start, path);
        array_free(&text);
    }
    if (!failed(meter->error) && disassembly->operations.count == old_count)
        fail(why_not, "%s",
             failed(&cause) ? cause.text : "objdump, of binutils, is not on the PATH");
    free(from);
    free(to);
    free(file);
}

void disassembly_free(struct disassembly *disassembly)
{
    array_free(&disassembly->operations);
    names_free(&disassembly->texts);
    *disassembly = (struct disassembly){0};
}

size_t disassembly_find(const struct disassembly *disassembly, uint64_t address)
{
    size_t first = 0;
    for (size_t end = disassembly->operations.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (disassembly->operations.items[middle].address < address)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}
