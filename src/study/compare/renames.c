#include "study/compare/renames.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "base/progress.h"
#include "model/profile.h"
#include "study/run.h"
#include "study/shapes/part.h"

#include <stdlib.h>
#include <string.h>

/* A holder is a module or a root. Its members are the module's procedures or the root's callees. */
struct holding {
    name_id holder, member;
};

struct inventory {
    ARRAY(struct holding) holdings;
    struct map seen;  /* the same pairs, to skip duplicates */
    struct map sizes; /* the number of members of each holder */
};

/* The names of both runs are in one table, so that they compare as numbers. */
static name_id intern_name(struct names *names, const char *text)
{
    return names_add(names, text, strlen(text));
}

static void count_in(struct map *counts, uint64_t key)
{
    uint32_t count = map_get(counts, key);
    map_put(counts, key, count == NO_ID ? 1 : count + 1);
}

static void add_holding(struct inventory *inventory, struct holding holding)
{
    if (map_get(&inventory->seen, map_key(holding.holder, holding.member)) != NO_ID)
        return;
    map_put(&inventory->seen, map_key(holding.holder, holding.member), 0);
    array_push(&inventory->holdings, holding);
    count_in(&inventory->sizes, holding.holder);
}

static void inventory_free(struct inventory *inventory)
{
    array_free(&inventory->holdings);
    map_free(&inventory->seen);
    map_free(&inventory->sizes);
}

static struct inventory list_modules(struct names *names, struct run *run)
{
    struct inventory inventory = {0};
    const struct profile *profile = run->profile;
    array_each (procedure, &profile->procedures)
        if (procedure->module)
            add_holding(&inventory,
                        (struct holding){
                            intern_name(names, path_base(profile_text(profile, procedure->module))),
                            intern_name(names, profile_text(profile, procedure->name))});
    return inventory;
}

/* Marks the procedures that have an exclusive cost or a caller. A root that is just the program's
 * name has neither. */
static bool *find_real_procedures(const struct run *run)
{
    const struct profile *profile = run->profile;
    bool *real = allocate(profile->procedures.count, sizeof *real);
    for (uint32_t at = 1; at < profile->tree.count; at++) {
        const struct scope *scope = &profile->tree.items[at];
        if (scope->kind == KIND_PROCEDURE && (scope->parent || run_has_own_cost(run, at)))
            real[scope->procedure] = true;
    }
    return real;
}

static struct inventory list_roots(struct names *names, struct run *run)
{
    struct inventory inventory = {0};
    if (run->shape->is_unfolded)
        return inventory;
    bool *real = find_real_procedures(run);
    struct part_list roots = {0};
    run->shape->list_top(run, &(struct layout){.kind = VIEW_TREE}, &roots);
    array_each (root, &roots.parts) {
        struct part_list callees = {0};
        if (part_is_procedure(root) && !real[root->procedure] &&
            !run->profile->procedures.items[root->procedure].module)
            run->shape->list_children(run, root, &callees);
        array_each (callee, &callees.parts)
            add_holding(
                &inventory,
                (struct holding){intern_name(names, profile_text(run->profile, root->name)),
                                 intern_name(names, profile_text(run->profile, callee->name))});
        part_list_free(&callees);
    }
    part_list_free(&roots);
    free(real);
    return inventory;
}

static bool is_missing_in(const struct inventory *other, name_id holder)
{
    return map_get(&other->sizes, holder) == NO_ID;
}

static int by_votes(const void *left, const void *right)
{
    const struct map_pair *a = left;
    const struct map_pair *b = right;
    return a->id != b->id ? ORDER(b->id, a->id) : ORDER(a->key, b->key);
}

/* Pairs the holders whose names occur in only one of the two runs. Two holders are the same if they
 * share at least half of the smaller one's members. */
static void match_holders(struct names *names, struct run *run, const struct inventory *here,
                          const struct inventory *there)
{
    struct map holder_there = {0};
    array_each (holding, &there->holdings)
        if (is_missing_in(here, holding->holder))
            map_put(&holder_there, holding->member, holding->holder);
    struct map votes = {0};
    array_each (holding, &here->holdings)
        if (is_missing_in(there, holding->holder) &&
            map_get(&holder_there, holding->member) != NO_ID)
            count_in(&votes, map_key(holding->holder, map_get(&holder_there, holding->member)));
    array_sort(&votes.pairs, by_votes);

    enum { MOST_RENAMES = 32 };
    bool *matched = allocate(names_limit(names), sizeof *matched);
    array_each (vote, &votes.pairs) {
        name_id own = (name_id)(vote->key >> 32);
        name_id other = (name_id)vote->key;
        bool is_enough = 2 * vote->id >= map_get(&here->sizes, own) ||
                         2 * vote->id >= map_get(&there->sizes, other);
        if (!is_enough || matched[own] || matched[other] || run->renames.count == MOST_RENAMES)
            continue;
        matched[own] = matched[other] = true;
        array_push(&run->renames,
                   (struct rename){profile_string(run->profile, "%s", names_text(names, own)),
                                   profile_string(run->profile, "%s", names_text(names, other))});
    }
    free(matched);
    map_free(&votes);
    map_free(&holder_there);
}

void renames_find(struct study *study)
{
    static struct inventory (*const listers[])(struct names *, struct run *) = {list_modules,
                                                                                list_roots};
    for (size_t i = 0; study_compares(study) && i < COUNT_OF(listers); i++) {
        struct names names = {0};
        struct inventory first = listers[i](&names, &study->runs[THIS_RUN]);
        for (size_t run = BASELINE;
             run < study->run_count &&
             progress_report(study->progress, "comparing runs", -1, &study->error);
             run++) {
            struct inventory other = listers[i](&names, &study->runs[run]);
            match_holders(&names, &study->runs[run], &other, &first);
            inventory_free(&other);
        }
        inventory_free(&first);
        names_free(&names);
    }
}

char *renames_apply(const struct run *run, const char *name)
{
    const char *bracket = strrchr(name, '[');
    array_each (rename, &run->renames) {
        size_t size = strlen(rename->here);
        if (strcmp(name, rename->here) == 0)
            return format_text("%s", rename->there);
        if (bracket && strncmp(bracket + 1, rename->here, size) == 0 &&
            strcmp(bracket + 1 + size, "]") == 0)
            return format_text("%.*s[%s]", (int)(bracket - name), name, rename->there);
    }
    return format_text("%s", name);
}
