#include "load/hpcxml/tables.h"

#include "base/memory.h"
#include "base/scan.h"
#include "load/hpcxml/attributes.h"
#include "load/id_table.h"
#include "load/xml.h"
#include "model/profile.h"
#include "symbols/demangle.h"

#include <stdlib.h>
#include <string.h>

static const char *const container_elements[] = {
    "SecHeader",      "MetricTable", "MetricDBTable",       "LoadModuleTable", "FileTable",
    "ProcedureTable", "Info",        "IdentifierNameTable", "TraceDBTable",
};

/* A symbol may be followed by its module, as in "_Z1fv [libf.so]". */
static name_id demangle_name(struct profile *profile, const char *name)
{
    size_t size = strcspn(name, " ");
    char *symbol = format_text("%.*s", (int)size, name);
    char *demangled = demangle(symbol);
    name_id result = profile_intern_printf(profile, "%s%s", demangled, name + size);
    free(demangled);
    free(symbol);
    return result;
}

struct routine routine_from_name(struct profile *profile, name_id name)
{
    struct routine routine = {.name = name};
    const char *text = profile_text(profile, routine.name);
    routine.is_pseudo = strcmp(text, "<no thread>") == 0 || strcmp(text, "Partial Call Paths") == 0;
    if (looks_mangled(text))
        routine.name = demangle_name(profile, text);
    return routine;
}

static uint64_t parse_address(struct xml_text text)
{
    uint64_t address;
    const char *at = text.at;
    return text.size && scan_literal(&at, "0x") && scan_hex(&at, &address) ? address : 0;
}

static bool add_routine(struct tables *tables, struct profile *profile, struct xml *xml,
                        const struct xml_element *element)
{
    uint64_t id = 0;
    if (!attribute_require_id(xml, element, "i", &id))
        return false;
    struct routine routine = routine_from_name(profile, attribute_text(profile, element, "n"));
    /* HPCToolkit marks its placeholders with a nonzero attribute "f". */
    routine.is_pseudo |= attribute_id_or(xml_attribute(element, "f"), 0) != 0;
    routine.address = parse_address(xml_attribute(element, "v"));
    id_table_put(&tables->routine_by_id, id, (uint32_t)tables->routines.count);
    array_push(&tables->routines, routine);
    return profile_has_room(profile, tables->routines.count) ||
           xml_fail(xml, "%s", profile->error.text);
}

static bool add_name(struct id_table *table, struct profile *profile, struct xml *xml,
                     const struct xml_element *element)
{
    uint64_t id = 0;
    if (!attribute_require_id(xml, element, "i", &id))
        return false;
    id_table_put(table, id, attribute_text(profile, element, "n"));
    return true;
}

static bool add_thread_column(struct tables *tables, struct profile *profile,
                              const struct xml_element *element)
{
    name_id pattern = attribute_text(profile, element, "db-glob");
    struct thread_column column = {
        .id = attribute_id_or(xml_attribute(element, "i"), NO_NUMBER),
        .position = attribute_id_or(xml_attribute(element, "db-id"), NO_NUMBER),
        .columns_in_file = attribute_id_or(xml_attribute(element, "db-num-metrics"), NO_NUMBER),
        .name = attribute_text(profile, element, "n"),
        .pattern = pattern ? pattern : profile_intern(profile, "*.metric-db"),
        .side = column_type_side(element),
    };
    if (column.side == BOTH_SIDES)
        column.side = column_name_side(profile_text(profile, column.name));
    array_push(&tables->thread_columns, column);
    return true;
}

static bool start_in_metric(struct tables *tables, struct profile *profile, struct xml *xml,
                            const struct xml_element *element)
{
    if (strcmp(element->name, "MetricFormula") == 0) {
        columns_add_formula(&tables->columns, profile, element);
        return true;
    }
    if (strcmp(element->name, "NV") == 0)
        return columns_add_setting(&tables->columns, xml, element);
    return strcmp(element->name, "Info") == 0;
}

bool tables_start_tag(struct tables *tables, struct profile *profile, struct xml *xml,
                      const struct xml_element *element)
{
    const char *name = element->name;
    if (tables->in_metric)
        return start_in_metric(tables, profile, xml, element);
    if (strcmp(name, "Procedure") == 0)
        return add_routine(tables, profile, xml, element);
    if (strcmp(name, "File") == 0)
        return add_name(&tables->files, profile, xml, element);
    if (strcmp(name, "LoadModule") == 0)
        return add_name(&tables->modules, profile, xml, element);
    if (strcmp(name, "Identifier") == 0)
        return add_name(&tables->id_kind_names, profile, xml, element);
    if (strcmp(name, "MetricDB") == 0)
        return add_thread_column(tables, profile, element);
    if (strcmp(name, "TraceDB") == 0) {
        tables->trace_pattern = attribute_text(profile, element, "db-glob");
        tables->ticks_per_second = attribute_id_or(xml_attribute(element, "u"), 0);
        return true;
    }
    if (strcmp(name, "Metric") == 0) {
        tables->in_metric = columns_add(&tables->columns, profile, xml, element);
        return tables->in_metric;
    }
    for (size_t i = 0; i < COUNT_OF(container_elements); i++)
        if (strcmp(name, container_elements[i]) == 0)
            return true;
    return false;
}

void tables_end_tag(struct tables *tables, const char *name)
{
    if (strcmp(name, "Metric") == 0)
        tables->in_metric = false;
}

void tables_free(struct tables *tables)
{
    columns_free(&tables->columns);
    array_free(&tables->thread_columns);
    id_table_free(&tables->modules);
    id_table_free(&tables->files);
    id_table_free(&tables->id_kind_names);
    id_table_free(&tables->routine_by_id);
    array_free(&tables->routines);
}
