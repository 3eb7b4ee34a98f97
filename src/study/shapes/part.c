#include "study/shapes/part.h"

#include <stdlib.h>

bool part_matches(struct matcher *matcher, const struct part *part)
{
    if (part_is_procedure(part))
        return matcher_procedure(matcher, part->procedure);
    if (part->type == ROW_INSTRUCTION && matcher_procedure(matcher, part->procedure))
        return true;
    /* A search for one procedure also finds its lines, if they are the top rows of the view. */
    if (!matcher->pattern)
        return part->type == ROW_LINE && !part->parent && part->procedure == matcher->procedure;
    if (part->kind == KIND_MODULE)
        return matcher_fields(matcher, part->name, part->name, NO_NAME);
    if (part->kind == KIND_FILE)
        return matcher_fields(matcher, part->name, NO_NAME, part->name);
    /* In the tree view, a pattern on the file or module matches only frames, and not every loop and
     * line in them. */
    if (part->type == ROW_CONTEXT || part->kind == KIND_ACTIVITY)
        return matcher_fields(matcher, part->name, NO_NAME, NO_NAME);
    return matcher_fields(matcher, part->name, part->container, part->place.file);
}

void part_list_free(struct part_list *list)
{
    array_free(&list->parts);
    free(list->pool);
    list->pool = NULL;
}
