/* Symbols from text: "ADDRESS [SIZE] TYPE NAME [<tab>[MODULE]]". */
#include "symbols/listing.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/scan.h"
#include "symbols/entries.h"
#include "symbols/executable.h"

#include <string.h>

/* `type` is nm's letter for a symbol. */
static enum entry_kind kind_of_type(char type)
{
    if (strchr("TtWwi", type))
        return ENTRY_FUNCTION;
    return strchr("BbDdRr", type) ? ENTRY_BOUNDARY : ENTRY_OTHER;
}

/* Scans a hexadecimal word and the blanks after it. Returns its number of digits, or 0 if there is
 * no such word of at least `min_digits`. */
static size_t scan_column(const char **at, size_t min_digits, uint64_t *value)
{
    const char *next = *at;
    uint64_t scanned;
    if (!scan_hex(&next, &scanned) || !is_blank(*next) || (size_t)(next - *at) < min_digits)
        return 0;
    size_t digits = (size_t)(next - *at);
    *at = skip_blanks(next);
    *value = scanned;
    return digits;
}

/* Returns the length of the name, and sets `module` if "[MODULE]" follows. The separator is a tab,
 * or blanks if the listing was pasted from a terminal. */
static size_t split_module(struct symbols *symbols, const char *text, name_id *module)
{
    size_t size = strcspn(text, "\t");
    size_t word_size = strcspn(text, " \t");
    const char *rest = skip_blanks(text + (text[size] ? size : word_size));
    size_t module_size = *rest == '[' ? strcspn(rest + 1, " ]") : 0;
    if (module_size && rest[1 + module_size] == ']' && !*skip_blanks(rest + module_size + 2)) {
        *module = names_add(&symbols->names, rest + 1, module_size);
        size = (size_t)(rest - text);
    }
    return trimmed_size(text, size);
}

static void add_line(entry_list *entries, struct symbols *symbols, const char *line)
{
    struct entry entry = {.section_end = NO_ADDRESS};
    const char *at = skip_blanks(line);
    size_t digits = scan_column(&at, 1, &entry.address);
    /* The size is optional. A single digit would be the type, such as `b` or `d`. */
    scan_column(&at, 2, &entry.size);
    if (!digits || !at[0] || !is_blank(at[1]) || entry.address == NO_ADDRESS)
        return;
    entry.kind = kind_of_type(at[0]);
    entry.is_local = at[0] == 't';
    const char *name = skip_blanks(at + 1);

    /* On PowerPC64, the names of code start with a dot. So do section names, so such a symbol
     * becomes a label, which any other alias outranks. */
    if (entry.kind == ENTRY_FUNCTION && name[0] == '.' && !(name[1] == 'L' && entry.is_local)) {
        name++;
        entry.kind = ENTRY_LABEL;
    }
    size_t size = split_module(symbols, name, &entry.module);
    entries_add(entries, symbols, entry, name, size);
    /* Arm's mapping symbol $t marks the start of Thumb code. */
    symbols->has_thumb_bit |= starts_with(name, "$t") && (size == 2 || name[2] == '.');
    if (digits > symbols->address_digits)
        symbols->address_digits = digits;
}

static bool check_code(const struct symbols *symbols, const struct input *input)
{
    if (!symbols->code.count)
        return fail(input->error,
                    "%s: lists no code; expected lines such as \"00401130 T main\", as in "
                    "kallsyms, System.map or the output of nm",
                    input->name);
    if (!array_last(&symbols->code).start)
        return fail(input->error,
                    "%s: every address is 0: the kernel hid them (kptr_restrict); read "
                    "/proc/kallsyms as root",
                    input->name);
    return true;
}

bool symbols_read_listing(struct symbols *symbols, const char *path,
                          const struct progress *progress, struct error *error)
{
    struct input input = input_for_path(path, error, progress);
    entry_list entries = {0};
    if (starts_as_elf(input_peek(&input)))
        fail(error, "%s: an executable, but --symbols takes a listing; make one with nm",
             input.name);
    for (const char *line; (line = input_read_line(&input, NULL));) {
        if (entries.count < LIMIT_SCOPES)
            add_line(&entries, symbols, line);
        else
            input_fail(&input, "past the limit of %d symbols", LIMIT_SCOPES);
    }
    input_close(&input);
    entries_finish(&entries, symbols);
    return !failed(error) && check_code(symbols, &input);
}
