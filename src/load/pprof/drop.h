/* A pprof file may have two regular expressions. A frame that matches drop_frames but not
 * keep_frames is left out, with all that it calls. Such frames at the root of a stack are kept. */
#pragma once

#include "load/pprof/proto.h"

struct drop_rule;

/* Returns NULL if the file has no rule. If an expression is invalid, warns and returns NULL. */
struct drop_rule *drop_rule_read(struct proto *proto);
void drop_rule_free(struct drop_rule *rule);

/* Whether the function's name matches drop_frames but not keep_frames. */
bool drop_rule_matches(struct drop_rule *rule, const char *function);
