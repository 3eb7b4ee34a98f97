/* The frames that a file asks its readers to leave out, with all that they call. */
#pragma once

#include "load/pprof/proto.h"

struct drop_rule;

/* NULL if the file has none. One that is no regular expression gets a warning. */
struct drop_rule *drop_rule_read(struct proto *proto);
void drop_rule_free(struct drop_rule *rule);

bool drop_rule_takes(struct drop_rule *rule, const char *function);
