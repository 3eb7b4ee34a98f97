/* The share of the total cost that is in or below a search's matches, with each cost counted
 * once. */
#pragma once

#include "view/search.h"

struct share {
    /* Of the total. NaN if there is no cost, if the view has a filter or a focus, or if it is
     * zoomed and is not a measured tree. */
    double fraction;
    bool estimated;
    bool own_only; /* the matches may be nested, so only exclusive costs are added */
};

struct share share_of_matches(struct search *search);
