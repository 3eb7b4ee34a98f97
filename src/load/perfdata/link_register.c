#include "load/perfdata/link_register.h"

#include "base/scan.h"
#include "symbols/binary.h"
#include "symbols/symbols.h"
#include "symbols/unwind.h"

#include <string.h>

static const struct symbol *symbol_at(struct binary *binary, const struct site *site)
{
    return symbols_at(binary_symbols(binary), binary_offset_to_address(binary, site->offset));
}

static bool may_share_procedure(const struct modules *modules, uint32_t one, uint32_t other)
{
    const struct site *a = &modules->sites.items[one];
    const struct site *b = &modules->sites.items[other];
    struct binary *binary = modules->all.items[a->module].binary;
    return a->module == b->module && (!binary || symbol_at(binary, a) == symbol_at(binary, b));
}

/* Whether the link register still holds the return address of the innermost procedure. Once that
 * procedure has made a call of its own, the register points back into the procedure itself. */
static bool link_is_caller(const struct modules *modules, struct frame_state frame,
                           uint32_t innermost, uint32_t link)
{
    if (frame.return_address == RETURN_IN_LINK_REGISTER)
        return true;
    return !(frame.return_address == RETURN_IN_MEMORY && frame.is_allocated) &&
           modules_is_code(modules, link) && !may_share_procedure(modules, innermost, link);
}

void link_register_insert(struct modules *modules, id_list *sites, size_t first, uint32_t link)
{
    uint32_t innermost = sites->items[first];
    size_t at = first + 1;
    if ((at < sites->count && sites->items[at] == link) ||
        !link_is_caller(modules, unwind_frame_state(modules_rules(modules, innermost)), innermost,
                        link))
        return;
    array_push(sites, link);
    memmove(sites->items + at + 1, sites->items + at, (sites->count - at - 1) * sizeof link);
    sites->items[at] = link;
}

void link_register_drop_stale(struct modules *modules, id_list *sites, size_t first,
                              const char *architecture)
{
    if (sites->count - first < 2 || (architecture && !starts_with(architecture, "ppc")))
        return;
    const uint32_t *chain = sites->items + first;
    struct frame_state frame = unwind_frame_state(modules_rules(modules, *chain));
    if (!architecture && !frame.is_powerpc)
        return;
    size_t stale = first + 1; /* the entry to drop: at first the link register */
    if (link_is_caller(modules, frame, chain[0], chain[1])) {
        stale++; /* the register is right, so its saved copy is the candidate */
        /* The copy is stale only if the procedure has its own frame; otherwise it is the next
         * caller. Without unwinding rules, it is dropped only if it repeats the register. */
        bool is_repeated = stale < sites->count && chain[1] == chain[2];
        if (frame.return_address == RETURN_UNKNOWN ? !is_repeated : !frame.is_allocated)
            return;
    }
    if (stale < sites->count)
        memmove(sites->items + stale, sites->items + stale + 1,
                (--sites->count - stale) * sizeof *chain);
}
