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

/* A container is a module or a root frame. Its members are the module's procedures or the root's
 * callees. */
struct membership {
    name_id container, member;
};

struct inventory {
    ARRAY(struct membership) memberships;
    struct map seen;  /* the same pairs, to skip duplicates */
    struct map sizes; /* the number of members of each container */
};

/* The names of both runs are in one table, so that they compare as numbers. */
static name_id intern_name(struct names *names, const char *text)
{
    return names_add(names, text, strlen(text));
}

static void increment_count(struct map *counts, uint64_t key)
{
    uint32_t count = map_get(counts, key);
    map_put(counts, key, count == NO_ID ? 1 : count + 1);
}

static void add_membership(struct inventory *inventory, struct membership membership)
{
    if (map_get(&inventory->seen, map_key(membership.container, membership.member)) != NO_ID)
        return;
    map_put(&inventory->seen, map_key(membership.container, membership.member), 0);
    array_push(&inventory->memberships, membership);
    increment_count(&inventory->sizes, membership.container);
}

static void inventory_free(struct inventory *inventory)
{
    array_free(&inventory->memberships);
    map_free(&inventory->seen);
    map_free(&inventory->sizes);
}

static struct inventory list_modules(struct names *names, struct run *run)
{
    struct inventory inventory = {0};
    const struct profile *profile = run->profile;
    array_each (procedure, &profile->procedures)
        if (procedure->module)
            add_membership(
                &inventory,
                (struct membership){
                    intern_name(names, path_basename(profile_text(profile, procedure->module))),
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

/* Lists the callees of each root that is just a program's name. */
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
            add_membership(
                &inventory,
                (struct membership){intern_name(names, profile_text(run->profile, root->name)),
                                    intern_name(names, profile_text(run->profile, callee->name))});
        part_list_free(&callees);
    }
    part_list_free(&roots);
    free(real);
    return inventory;
}

static bool is_missing_in(const struct inventory *other, name_id container)
{
    return map_get(&other->sizes, container) == NO_ID;
}

static int by_votes(const void *left, const void *right)
{
    const struct map_pair *a = left;
    const struct map_pair *b = right;
    return a->id != b->id ? COMPARE(b->id, a->id) : COMPARE(a->key, b->key);
}

/* Pairs the containers whose names occur in only one of the two runs. Two containers are the same
 * if they share at least half of the smaller one's members. */
static void match_containers(struct names *names, struct run *run, const struct inventory *current,
                             const struct inventory *first)
{
    struct map container_of_member = {0};
    array_each (membership, &first->memberships)
        if (is_missing_in(current, membership->container))
            map_put(&container_of_member, membership->member, membership->container);
    /* For each pair of containers, the number of members that they share. */
    struct map votes = {0};
    array_each (membership, &current->memberships)
        if (is_missing_in(first, membership->container) &&
            map_get(&container_of_member, membership->member) != NO_ID)
            increment_count(&votes, map_key(membership->container,
                                            map_get(&container_of_member, membership->member)));
    array_sort(&votes.pairs, by_votes);

    enum { MAX_RENAMES = 32 };
    bool *matched = allocate(names_id_limit(names), sizeof *matched);
    array_each (vote, &votes.pairs) {
        name_id name = (name_id)(vote->key >> 32);
        name_id first_name = (name_id)vote->key;
        bool is_enough = 2 * vote->id >= map_get(&current->sizes, name) ||
                         2 * vote->id >= map_get(&first->sizes, first_name);
        if (!is_enough || matched[name] || matched[first_name] || run->renames.count == MAX_RENAMES)
            continue;
        matched[name] = matched[first_name] = true;
        array_push(
            &run->renames,
            (struct rename){profile_sprintf(run->profile, "%s", names_text(names, name)),
                            profile_sprintf(run->profile, "%s", names_text(names, first_name))});
    }
    free(matched);
    map_free(&votes);
    map_free(&container_of_member);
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
            match_containers(&names, &study->runs[run], &other, &first);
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
        size_t size = strlen(rename->name);
        if (strcmp(name, rename->name) == 0)
            return format_text("%s", rename->first_run_name);
        if (bracket && strncmp(bracket + 1, rename->name, size) == 0 &&
            strcmp(bracket + 1 + size, "]") == 0)
            return format_text("%.*s[%s]", (int)(bracket - name), name, rename->first_run_name);
    }
    return format_text("%s", name);
}
