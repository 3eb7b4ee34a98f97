#include "study/own_instructions.h"

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "classify/events.h"
#include "machine/code_reader.h"
#include "machine/mnemonic.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/ledger.h"
#include "study/shapes/own_entries.h"

#include <math.h>
#include <string.h>

/* The vector share is reported only if this fraction of the cost is on decoded instructions. */
#define MIN_DECODED_FRACTION 0.9

double own_vector_share(const struct run *run, const struct ledger *ledger, uint32_t procedure)
{
    const struct profile *profile = run->profile;
    if (!profile->instructions->all.count)
        return NAN;
    own_entry_list entries = own_entries_list(profile);
    id_list instructions = {0};
    ARRAY(double) costs = {0};
    double total_cost = 0;
    array_each (entry, &entries) {
        double cost =
            entry->procedure == procedure
                ? ledger_cost(ledger, run->values, &(struct charge){entry->slot, .fraction = 1})
                : 0;
        /* A frame's or node's entry includes the costs of its instructions. A code_reader reads one
         * binary, so instructions in any other binary are left undecoded. */
        if (entry->instruction == NO_ID) {
            total_cost += cost;
        } else if (cost > 0 && (!instructions.count ||
                                profile->instructions->all.items[entry->instruction].file ==
                                    profile->instructions->all.items[instructions.items[0]].file)) {
            array_push(&instructions, entry->instruction);
            array_push(&costs, cost);
        }
    }
    double decoded_cost = 0;
    double vector_cost = 0;
    if (instructions.count) {
        struct code_reader reader;
        code_reader_open(&reader, profile,
                         profile->instructions->all.items[instructions.items[0]].file);
        code_reader_read(&reader, &instructions, WHOLE_SYMBOLS, ledger->progress, ledger->error);
        for (size_t at = 0; at < instructions.count; at++) {
            /* A bin of gmon's histogram may cover several instructions, which share its cost
             * equally. */
            struct operation_span span = code_reader_span(
                &reader, &profile->instructions->all.items[instructions.items[at]]);
            for (size_t operation = span.first; operation < span.end; operation++) {
                double cost = costs.items[at] / (double)(span.end - span.first);
                struct instruction_traits traits =
                    mnemonic_traits(reader.disassembly.operations.items[operation].text);
                decoded_cost += traits.is_undecoded ? 0 : cost;
                vector_cost += traits.vector_bits && !traits.is_undecoded ? cost : 0;
            }
        }
        code_reader_close(&reader);
    }
    array_free(&costs);
    array_free(&instructions);
    array_free(&entries);
    return decoded_cost > 0 && decoded_cost >= MIN_DECODED_FRACTION * total_cost
               ? vector_cost / decoded_cost
               : NAN;
}

static double sum_exclusive(const struct run *run, const struct ledger *ledger, uint32_t procedure,
                            uint32_t metric)
{
    double count = 0;
    array_each (charge, &ledger->charges)
        if (charge->procedure == procedure && metric != NO_ID)
            count += charge->fraction *
                     values_get(run->values, charge->slot, column_index(metric, EXCLUSIVE));
    return count;
}

struct miss_rate own_miss_rate(const struct run *run, const struct ledger *ledger,
                               uint32_t procedure)
{
    const metric_list *metrics = &run->profile->metrics;
    double misses = 0;
    double accesses = 0;
    bool has_misses = false;
    /* Callgrind counts data reads (Dr) and writes (Dw) separately, as it does their last-level
     * misses (DLmr and DLmw). */
    for (uint32_t at = 0; at < metrics->count; at++) {
        const char *name = metrics->items[at].name;
        bool is_miss = strcmp(name, "DLmr") == 0 || strcmp(name, "DLmw") == 0;
        has_misses |= is_miss;
        if (is_miss || strcmp(name, "Dr") == 0 || strcmp(name, "Dw") == 0)
            *(is_miss ? &misses : &accesses) += sum_exclusive(run, ledger, procedure, at);
    }
    /* Other profiles have hardware counters, which are no use if only their samples are known. */
    uint32_t miss_metric = event_find(metrics, MEANS_LAST_LEVEL_MISSES);
    miss_metric = miss_metric != NO_ID ? miss_metric : event_find(metrics, MEANS_CACHE_MISSES);
    if (!has_misses && miss_metric != NO_ID &&
        !texts_equal(metrics->items[miss_metric].unit, "samples")) {
        has_misses = true;
        misses = sum_exclusive(run, ledger, procedure, miss_metric);
        accesses = sum_exclusive(run, ledger, procedure, event_find(metrics, MEANS_L1_ACCESSES));
    }
    bool is_per_instruction = !(accesses > 0);
    if (is_per_instruction)
        accesses = sum_exclusive(run, ledger, procedure, event_find(metrics, MEANS_INSTRUCTIONS));
    return (struct miss_rate){has_misses && accesses > 0 ? fmin(1, misses / accesses) : NAN,
                              is_per_instruction};
}
