#include "record/call_tree.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/protobuf.h"
#include "base/scan.h"
#include "record/log_format.h"
#include "symbols/binary.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DELETED " (deleted)"
#define GENERATED_CODE "[generated code]"

void call_tree_free(struct call_tree *tree)
{
    array_each (module, &tree->modules)
        if (module->binary)
            binary_close(module->binary);
    array_free(&tree->modules);
    array_free(&tree->sites);
    array_free(&tree->nodes);
    array_free(&tree->new_nodes);
    array_free(&tree->reader.text);
    index_free(&tree->module_index);
    index_free(&tree->site_index);
    index_free(&tree->node_index);
    names_free(&tree->names);
}

void call_tree_add_mapping(struct call_tree *tree, struct process_code *code, uint64_t start,
                           uint64_t end, uint64_t offset, uint64_t inode, const char *path)
{
    if (!inode && strcmp(path, "[vdso]") != 0)
        path = GENERATED_CODE;
    size_t size = strlen(path) - (ends_with(path, DELETED) ? strlen(DELETED) : 0);
    struct code_module key = {inode, .path = names_add(&tree->names, path, size)};
    uint32_t module = index_intern(&tree->module_index, &tree->modules, &key, open_was_tried);
    address_space_map(&code->mappings,
                      (struct mapping){start, end, start - (inode ? offset : 0), module});
}

void call_tree_read_mappings(struct call_tree *tree, struct process_code *code)
{
    code->maps_are_current = true;
    if (!proc_read_once(&tree->reader, code->pid, 0, "maps"))
        return;
    char *rest = tree->reader.text.items;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        uint64_t start, end, offset, inode;
        int path_at = 0;
        /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers */
        if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %*2cx%*c %" SCNx64 " %*s %" SCNu64 " %n", &start,
                   &end, &offset, &inode, &path_at) == 4)
            call_tree_add_mapping(tree, code, start, end, offset, inode, line + path_at);
    }
}

/* Finds the file that a process has mapped, even if the process is in a container, or the file is
 * its executable and was replaced since. Returns a new path, or NULL if none reaches the file. */
static char *find_mapped_file(pid_t process, const char *path, uint64_t inode)
{
    char *candidates[] = {format_text("%s", path), format_text("/proc/%d/root%s", process, path),
                          format_text("/proc/%d/exe", process)};
    char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        struct stat status;
        if (!found && stat(candidates[i], &status) == 0 && status.st_ino == inode)
            found = candidates[i];
        else
            free(candidates[i]);
    }
    return found;
}

static void open_module(struct call_tree *tree, struct code_module *module, pid_t process)
{
    const char *path = names_text(&tree->names, (name_id)module->path);
    char *file = module->inode ? find_mapped_file(process, path, module->inode) : NULL;
    module->binary = strcmp(path, "[vdso]") == 0 ? binary_open_vdso(&tree->names)
                     : file                      ? binary_open(file, NULL, &tree->names)
                                                 : NULL;
    module->number = log_add_module(tree->log, path, file);
    module->open_was_tried = true;
    free(file);
}

uint32_t call_tree_site(struct call_tree *tree, struct process_code *code, uint64_t address)
{
    const struct mapping *mapping = address_space_find(&code->mappings, address);
    if (!mapping && !code->maps_are_current) {
        call_tree_read_mappings(tree, code);
        mapping = address_space_find(&code->mappings, address);
    }
    if (!mapping)
        return NO_ID;
    struct code_module *module = &tree->modules.items[mapping->file_id];
    if (!module->open_was_tried)
        open_module(tree, module, code->pid);

    /* Without a binary no address gets a name, so the whole module is one site. */
    struct code_site key = {.module = mapping->file_id};
    if (module->binary)
        key.address = binary_offset_to_address(module->binary, address - mapping->bias);
    if (key.address == NO_ADDRESS)
        return NO_ID;
    size_t old_count = tree->sites.count;
    uint32_t site = index_intern(&tree->site_index, &tree->sites, &key, rules);
    if (site == old_count && module->binary)
        tree->sites.items[site].rules = binary_rules_at(module->binary, key.address);
    return site;
}

static uint32_t site_number_in_log(struct call_tree *tree, struct code_site *site)
{
    bool has_only_name = site->module == NO_ID;
    if (!site->number)
        site->number = log_add_site(
            tree->log, has_only_name ? 0 : tree->modules.items[site->module].number, site->address,
            has_only_name ? names_text(&tree->names, site->name) : NULL);
    return site->number;
}

uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t site)
{
    uint32_t next = (uint32_t)tree->nodes.count + 1;
    struct call_node key = {parent, site, next};
    uint32_t node = index_intern(&tree->node_index, &tree->nodes, &key, number) + 1;
    if (node == next) {
        wire_add_varint(&tree->new_nodes, node - parent);
        wire_add_varint(&tree->new_nodes, site_number_in_log(tree, &tree->sites.items[site]));
    }
    return node;
}

uint32_t call_tree_named_child(struct call_tree *tree, uint32_t parent, const char *name)
{
    struct code_site key = {.module = NO_ID, .name = names_add(&tree->names, name, strlen(name))};
    return call_tree_child(tree, parent,
                           index_intern(&tree->site_index, &tree->sites, &key, rules));
}

void call_tree_flush(struct call_tree *tree)
{
    if (tree->new_nodes.count)
        log_add_record(tree->log, LOG_NODES, &tree->new_nodes);
}
