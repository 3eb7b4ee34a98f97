/* Uneven work in a profile that has only the sum and the maximum over its workers. */
#pragma once

#include "analysis/account.h"

void stored_imbalance_find(struct account *account);
