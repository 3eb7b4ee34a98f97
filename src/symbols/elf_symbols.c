#include "symbols/elf_symbols.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/index.h"
#include "base/scan.h"
#include "symbols/debug_files.h"
#include "symbols/elf_files.h"
#include "symbols/entries.h"
#include "symbols/plt.h"

#include <string.h>

struct symtab {
    Elf *elf;
    Elf_Data *symbols, *extended_indices;
    size_t string_section;
    uint64_t descriptors_start; /* PowerPC64 ELFv1: a function's symbol points into .opd */
    struct bytes descriptors;
};

static Elf_Data *find_section_data(Elf *elf, GElf_Word type, GElf_Shdr *header)
{
    for (Elf_Scn *each = NULL; (each = elf_nextscn(elf, each));)
        if (gelf_getshdr(each, header) && header->sh_type == type)
            return elf_getdata(each, NULL);
    return NULL;
}

static struct symtab find_symtab(Elf *elf)
{
    GElf_Shdr header = {0};
    struct symtab table = {.elf = elf};
    table.extended_indices = find_section_data(elf, SHT_SYMTAB_SHNDX, &header);
    table.symbols = find_section_data(elf, SHT_SYMTAB, &header);
    table.string_section = header.sh_link;
    return table;
}

static struct symtab find_dynsym(Elf *elf)
{
    GElf_Shdr header = {0};
    struct symtab table = {elf, .symbols = find_section_data(elf, SHT_DYNSYM, &header)};
    table.string_section = header.sh_link;
    return table;
}

static void find_descriptors(struct symtab *table, Elf *program)
{
    GElf_Ehdr file_header;
    if (!gelf_getehdr(program, &file_header) || file_header.e_machine != EM_PPC64)
        return;
    Elf_Scn *section = elf_file_section(program, ".opd");
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return;
    table->descriptors_start = header.sh_addr;
    table->descriptors = elf_file_contents(section);
}

/* The most complete symbol table, and the dynamic one if that adds to it. Either may be empty. */
struct symtabs {
    struct symtab full, dynamic;
};

static struct symtabs find_symbol_tables(struct executable *executable)
{
    Elf *program = executable->files->program;
    struct symtabs tables = {.full = find_symtab(program)};
    if (!tables.full.symbols)
        tables.full = find_symtab(debug_file(executable));
    if (!tables.full.symbols)
        tables =
            (struct symtabs){find_symtab(debug_file_embedded(executable)), find_dynsym(program)};
    find_descriptors(&tables.full, program);
    find_descriptors(&tables.dynamic, program);
    return tables;
}

static bool is_code_section(Elf *elf, const GElf_Sym *symbol, GElf_Word extended_section_index)
{
    if (symbol->st_shndx >= SHN_LORESERVE && symbol->st_shndx != SHN_XINDEX)
        return false;
    size_t number = symbol->st_shndx == SHN_XINDEX ? extended_section_index : symbol->st_shndx;
    GElf_Shdr header;
    return gelf_getshdr(elf_getscn(elf, number), &header) && header.sh_flags & SHF_EXECINSTR;
}

static struct entry make_entry(const struct executable *executable, const struct symtab *table,
                               const GElf_Sym *symbol, GElf_Word extended_section_index)
{
    struct entry entry = {.address = symbol->st_value,
                          .size = symbol->st_size,
                          .kind = ENTRY_OTHER,
                          .is_local = GELF_ST_BIND(symbol->st_info) == STB_LOCAL};
    int type = GELF_ST_TYPE(symbol->st_info);
    bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    uint64_t offset = entry.address - table->descriptors_start;
    if (is_function && bytes_in_bounds(table->descriptors, offset, 1, sizeof(uint64_t)))
        entry.address =
            read_unsigned(table->descriptors.at + offset, sizeof(uint64_t), executable->order);
    else if ((!is_function && type != STT_NOTYPE) ||
             !is_code_section(table->elf, symbol, extended_section_index))
        return entry;

    const struct section *section = executable_section(executable, entry.address);
    if (section) {
        entry.kind = is_function ? ENTRY_FUNCTION : ENTRY_LABEL;
        entry.section_end = section->end;
    }
    return entry;
}

static bool starts_threads(const char *name)
{
    return starts_with(name, "pthread_create") || starts_with(name, "GOMP_parallel") ||
           starts_with(name, "__kmpc_fork_call") || starts_with(name, "_ZNSt6thread15_M_start");
}

static void read_entries(struct executable *executable, const struct symtab *table,
                         entry_list *entries, struct symbols *symbols, struct progress_meter *meter)
{
    size_t symbol_size = executable->address_bytes == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    size_t symbol_count = table->symbols ? table->symbols->d_size / symbol_size : 0;
    array_reserve(entries, entries->count + symbol_count);
    index_reserve(&symbols->names.index, symbol_count);
    uint32_t unit = 0;
    GElf_Sym symbol;
    GElf_Word extended_section_index = 0;
    for (int i = 0; gelf_getsymshndx(table->symbols, table->extended_indices, i, &symbol,
                                     &extended_section_index) &&
                    meter_step(meter, 1);
         i++) {
        const char *name = elf_strptr(table->elf, table->string_section, symbol.st_name);
        if (!name)
            continue;
        executable->starts_threads |= starts_threads(name);
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) {
            unit = *name ? (uint32_t)i : 0;
        } else if (symbol.st_shndx != SHN_UNDEF) {
            struct entry entry = make_entry(executable, table, &symbol, extended_section_index);
            entry.unit = entry.is_local ? unit : 0;
            entries_add(entries, symbols, entry, name, strlen(name));
        }
    }
}

bool executable_read_symbols(struct executable *executable, struct symbols *symbols,
                             const struct progress *progress, struct error *error)
{
    struct symtabs tables = find_symbol_tables(executable);
    symbols->has_thumb_bit = executable->is_arm32;
    struct progress_meter meter = {progress, "reading symbols", error, .fraction = -1};
    entry_list entries = {0};
    /* The dynamic symbols alone would leave most functions without a name. */
    if (tables.full.symbols) {
        read_entries(executable, &tables.full, &entries, symbols, &meter);
        read_entries(executable, &tables.dynamic, &entries, symbols, &meter);
    }
    entries_finish(&entries, symbols);
    if (!meter_report(&meter))
        return false;
    return symbols->code.count ||
           fail(error,
                "%s: stripped of its symbols; name the unstripped executable, or a listing of it "
                "with --symbols=FILE",
                executable->path);
}

/* Ranks aliases as perf does. In this order it prefers a symbol that has a size, is not weak, is
 * global, has fewer leading underscores, and has a longer name. */
static uint64_t alias_score(const GElf_Sym *symbol, const char *name)
{
    int binding = GELF_ST_BIND(symbol->st_info);
    uint64_t kind = (symbol->st_size ? 4U : 0U) + (binding != STB_WEAK) + (binding == STB_GLOBAL);
    return kind << 60 | (uint64_t)(uint16_t)~strspn(name, "_") << 32 | (uint32_t)strlen(name);
}

/* Collects the symbols, and tracks the best alias at each address, which names the code there. */
struct aliases {
    entry_list entries;
    ARRAY(uint64_t) scores;     /* by entry */
    struct map best_by_address; /* gives a position in `entries` */
};

static void read_aliases(const struct executable *executable, const struct symtab *table,
                         struct aliases *aliases, struct symbols *symbols)
{
    GElf_Sym symbol;
    GElf_Word extended_section_index = 0;
    for (int i = 0; gelf_getsymshndx(table->symbols, table->extended_indices, i, &symbol,
                                     &extended_section_index);
         i++) {
        const char *name = elf_strptr(table->elf, table->string_section, symbol.st_name);
        struct entry entry = make_entry(executable, table, &symbol, extended_section_index);
        /* Names such as $x and $d only mark where code or data starts, on Arm and RISC-V. */
        if (!name || !*name || *name == '$' || entry.kind == ENTRY_OTHER)
            continue;
        uint32_t best_so_far = map_get(&aliases->best_by_address, entry.address);
        bool is_best = best_so_far >= aliases->scores.count ||
                       alias_score(&symbol, name) > aliases->scores.items[best_so_far];
        /* The other aliases can still be looked up by name. */
        if (!is_best)
            entry.kind = ENTRY_OTHER;
        else if (best_so_far < aliases->entries.count)
            aliases->entries.items[best_so_far].kind = ENTRY_OTHER;
        if (is_best)
            map_put(&aliases->best_by_address, entry.address, (uint32_t)aliases->entries.count);
        array_push(&aliases->scores, alias_score(&symbol, name));
        entries_add(&aliases->entries, symbols, entry, name, strlen(name));
    }
}

void executable_read_sampled_symbols(struct executable *executable, struct symbols *symbols)
{
    struct symtabs tables = find_symbol_tables(executable);
    struct aliases aliases = {0};
    read_aliases(executable, &tables.full, &aliases, symbols);
    read_aliases(executable, &tables.dynamic, &aliases, symbols);
    plt_add_entries(executable, &aliases.entries, symbols);
    symbols->has_thumb_bit = executable->is_arm32;
    entries_finish(&aliases.entries, symbols);
    array_free(&aliases.scores);
    map_free(&aliases.best_by_address);
}
