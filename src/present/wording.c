#include "present/wording.h"

#include "base/memory.h"
#include "model/profile.h"
#include "study/selection.h"

#include <stdlib.h>

char *wording_of_selection(const struct study *study)
{
    const struct run *run = &study->runs[THIS_RUN];
    if (run->selected.count == 1)
        return format_text("%s", profile_thread(run->loaded, run->selected.items[0]).label);
    char *list = selection_list_of(&run->selected);
    char *text = format_text("threads %s", list);
    free(list);
    return text;
}
