/* A growing array of any type. A zeroed one is empty; growing moves its items. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a type or a declared name cannot be parenthesised */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define array_each(item, array)                                                                    \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define array_reserve(array, min_count)                                                            \
    ((min_count) > (array)->capacity                                                               \
         ? (void)((array)->items = array_grow_storage((array)->items, &(array)->capacity,          \
                                                      (min_count), sizeof *(array)->items))        \
         : (void)0)

/* The expression for the new item must not read the array's count, because this macro increments
 * the count in the same expression. */
#define array_push(array, ...)                                                                     \
    (array_reserve(array, (array)->count + 1),                                                     \
     (void)((array)->items[(array)->count++] = (__VA_ARGS__)))

/* Makes the array at least this long, with zeroed new items. */
#define array_extend(array, min_count)                                                             \
    ((min_count) > (array)->count                                                                  \
         ? (void)((array)->items =                                                                 \
                      array_extend_storage((array)->items, &(array)->count, &(array)->capacity,    \
                                           (min_count), sizeof *(array)->items))                   \
         : (void)0)

/* Frees the unused capacity, unless the array is empty. */
#define array_trim(array)                                                                          \
    ((array)->count                                                                                \
         ? (void)((array)->items = array_trim_storage(                                             \
                      (array)->items, (array)->capacity = (array)->count, sizeof *(array)->items)) \
         : (void)0)

#define array_last(array) ((array)->items[(array)->count - 1])
#define array_pop(array) ((array)->items[--(array)->count])
#define array_sort(array, compare)                                                                 \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)   \
                        : (void)0)
#define array_free(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

/* Gives -1, 0 or 1 if `left` is less than, equal to or greater than `right`. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

typedef ARRAY(uint32_t) id_list;
typedef ARRAY(const char *) text_list; /* its strings belong to someone else */
typedef ARRAY(char *) string_list;     /* it owns its strings */

/* Returns the position of the id, or the list's count if the id is absent. */
static inline size_t id_list_find(const id_list *list, uint32_t id)
{
    size_t at = 0;
    while (at < list->count && list->items[at] != id)
        at++;
    return at;
}

/* Comparison functions for array_sort, qsort and bsearch. */
int ids_ascending(const void *left, const void *right);
int doubles_ascending(const void *left, const void *right);

/* Whether a list that is in ascending order contains the id. */
static inline bool id_list_has_sorted(const id_list *sorted, uint32_t id)
{
    return sorted->count && bsearch(&id, sorted->items, sorted->count, sizeof id, ids_ascending);
}

void string_list_free(string_list *list);
/* Copies the pointers, but not the strings. */
text_list text_list_copy(const text_list *list);
bool text_lists_equal(const text_list *a, const text_list *b);

/* Used by the macros above. */
void *array_grow_storage(void *items, size_t *capacity, size_t min_count, size_t item_size)
    __attribute__((returns_nonnull));
void *array_extend_storage(void *items, size_t *count, size_t *capacity, size_t min_count,
                           size_t item_size) __attribute__((returns_nonnull));
void *array_trim_storage(void *items, size_t count, size_t item_size)
    __attribute__((returns_nonnull));
