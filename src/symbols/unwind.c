#include "symbols/unwind.h"

#include "base/array.h"
#include "base/memory.h"
#include "symbols/frame_rules.h"

#include <dwarf.h>

enum { WORD = 8 };

enum read_result { FOUND, UNKNOWN, BEYOND_COPY, BELOW_STACK };

static enum read_result read_word(const struct unwinder *unwinder, uint64_t address,
                                  uint64_t *value)
{
    uint64_t offset = address - unwinder->stack_start;
    if (address < unwinder->stack_start)
        return BELOW_STACK;
    if (unwinder->stack.size < WORD || offset > unwinder->stack.size - WORD)
        return unwinder->fetch && unwinder->fetch(unwinder->fetch_state, address, value)
                   ? FOUND
                   : BEYOND_COPY;
    const unsigned char *at = unwinder->stack.at + offset;
    *value = unwinder->order == ENDIAN_LITTLE ? read_unsigned(at, WORD, ENDIAN_LITTLE)
                                              : read_unsigned(at, WORD, ENDIAN_BIG);
    return FOUND;
}

static enum read_result read_register(const struct unwinder *unwinder, uint8_t number,
                                      uint64_t offset, uint64_t *value)
{
    if (number >= UNWIND_REGISTER_COUNT || !(unwinder->known_registers >> number & 1))
        return UNKNOWN;
    *value = unwinder->registers[number] + offset;
    return FOUND;
}

static bool is_constant(uint8_t atom)
{
    return atom >= DW_OP_const1u && atom <= DW_OP_consts;
}

/* Evaluates the DWARF operations that pop nothing and push one value. */
static enum read_result evaluate_operand(const struct unwinder *unwinder, const Dwarf_Op *op,
                                         uint64_t cfa, uint64_t *value)
{
    uint8_t atom = op->atom;
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return read_register(unwinder, (uint8_t)(atom - DW_OP_breg0), op->number, value);
    if (atom == DW_OP_bregx || atom == DW_OP_regx)
        return read_register(unwinder, frame_register(op->number),
                             atom == DW_OP_bregx ? op->number2 : 0, value);
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        *value = (uint64_t)(atom - DW_OP_lit0);
    else if (is_constant(atom) || atom == DW_OP_call_frame_cfa)
        *value = is_constant(atom) ? op->number : cfa;
    else
        return UNKNOWN;
    return FOUND;
}

/* Evaluates the binary operations that compilers and the C library use, for PLT entries and
 * realigned stacks. Returns false for any other operation. */
static bool apply_binary_op(uint8_t atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_or:
        *left |= right;
        return true;
    case DW_OP_shl:
        *left = right < 64 ? *left << right : 0;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return false;
    }
}

static enum read_result evaluate(const struct unwinder *unwinder, const struct register_rule *rule,
                                 uint64_t cfa, uint64_t *result)
{
    uint64_t values[16] = {0};
    size_t count = 0;
    enum read_result outcome = FOUND;
    for (size_t at = 0; at < rule->expression.count && outcome == FOUND; at++) {
        const Dwarf_Op *op = &rule->expression.items[at];
        if (count && op->atom == DW_OP_plus_uconst)
            values[count - 1] += op->number;
        else if (count && op->atom == DW_OP_deref)
            outcome = read_word(unwinder, values[count - 1], &values[count - 1]);
        else if ((count && op->atom == DW_OP_drop) ||
                 (count > 1 && apply_binary_op(op->atom, &values[count - 2], values[count - 1])))
            count--;
        else if (op->atom != DW_OP_stack_value)
            outcome = count < COUNT_OF(values)
                          ? evaluate_operand(unwinder, op, cfa, &values[count++])
                          : UNKNOWN;
    }
    *result = count ? values[count - 1] : 0;
    return count ? outcome : UNKNOWN;
}

static enum read_result recover_register(const struct unwinder *unwinder,
                                         const struct register_rule *rule, uint64_t cfa,
                                         uint64_t *value)
{
    if (rule->is_offset)
        return read_word(unwinder, cfa + rule->offset, value);
    enum read_result outcome = evaluate(unwinder, rule, cfa, value);
    uint8_t last = array_last(&rule->expression).atom;
    bool is_value = last == DW_OP_stack_value || last == DW_OP_regx;
    return outcome != FOUND || is_value ? outcome : read_word(unwinder, *value, value);
}

static void set_register(struct unwinder *unwinder, uint8_t number, uint64_t value)
{
    unwinder->registers[number] = value;
    unwinder->known_registers |= (uint64_t)1 << number;
}

/* Gives the registers their values in the caller. All are read before any is set, since a rule may
 * refer to another register. */
static void restore_all(struct unwinder *unwinder, const struct frame_rules *rules, uint64_t cfa)
{
    struct {
        enum read_result outcome;
        uint64_t value;
    } found[UNWIND_REGISTER_COUNT];
    size_t count = rules->saved.count;
    for (size_t i = 0; i < count; i++)
        found[i].outcome = recover_register(unwinder, &rules->saved.items[i], cfa, &found[i].value);
    set_register(unwinder, unwinder->machine->stack_pointer, cfa);
    for (size_t i = 0; i < count; i++) {
        uint8_t target = rules->saved.items[i].target;
        /* A register that cannot be read becomes unknown, unless its slot lies below the stack
         * pointer. Then an epilogue has popped the slot, and the register is already restored. */
        if (found[i].outcome == FOUND)
            set_register(unwinder, target, found[i].value);
        else if (found[i].outcome != BELOW_STACK)
            unwinder->known_registers &= ~((uint64_t)1 << target);
        unwinder->is_truncated |=
            found[i].outcome == BEYOND_COPY && target == rules->return_register;
    }
}

static bool follow_rules(struct unwinder *unwinder, const struct frame_rules *rules)
{
    if (rules->is_outermost)
        return false;
    uint64_t cfa;
    enum read_result outcome =
        rules->cfa.is_offset ? read_register(unwinder, rules->cfa.target, rules->cfa.offset, &cfa)
                             : evaluate(unwinder, &rules->cfa, 0, &cfa);
    unwinder->is_truncated = outcome == BEYOND_COPY;
    if (outcome != FOUND)
        return false;
    restore_all(unwinder, rules, cfa);
    return read_register(unwinder, rules->return_register, 0, &unwinder->address) == FOUND;
}

static bool follow_frame_pointer(struct unwinder *unwinder)
{
    uint8_t number = unwinder->machine->frame_pointer;
    uint64_t frame, saved;
    if (!number || read_register(unwinder, number, 0, &frame) != FOUND ||
        read_word(unwinder, frame, &saved) != FOUND ||
        read_word(unwinder, frame + WORD, &unwinder->address) != FOUND)
        return false;
    set_register(unwinder, number, saved);
    set_register(unwinder, unwinder->machine->stack_pointer, frame + WORD + WORD);
    return true;
}

bool unwind_step(struct unwinder *unwinder, const struct frame_rules *rules)
{
    const uint64_t *stack_pointer = &unwinder->registers[unwinder->machine->stack_pointer];
    uint64_t before = *stack_pointer;
    bool may_be_leaf = unwinder->interrupted;
    if (!(rules ? follow_rules(unwinder, rules) : follow_frame_pointer(unwinder)))
        return false;
    unwinder->address &= unwinder->machine->address_mask;
    /* Only a leaf may have an empty frame. Every other step must raise the stack pointer, so a
     * corrupt stack cannot cause a loop. */
    bool has_risen = *stack_pointer > before;
    unwinder->interrupted = has_risen && rules && rules->is_signal;
    return unwinder->address && (has_risen || (may_be_leaf && *stack_pointer == before));
}

bool unwind_lacks_frame_pointer(const struct unwinder *unwinder, const struct frame_rules *rules,
                                uint64_t *pushed)
{
    uint8_t number = unwinder->machine->frame_pointer;
    bool needs_frame_pointer = rules->cfa.is_offset
                                   ? rules->cfa.target == number
                                   : rules->cfa.expression.count &&
                                         rules->cfa.expression.items->atom == DW_OP_breg0 + number;
    if (!number || !needs_frame_pointer || unwinder->known_registers >> number & 1)
        return false;
    int64_t lowest = 0; /* the lowest saved register's offset from the frame pointer */
    array_each (rule, &rules->saved)
        if (rule->is_offset && (int64_t)(rule->offset + rules->cfa.offset) < lowest)
            lowest = (int64_t)(rule->offset + rules->cfa.offset);
    *pushed = 0 - (uint64_t)lowest;
    return true;
}

bool unwind_is_outermost(const struct frame_rules *rules)
{
    return rules->is_outermost;
}

struct frame_state unwind_frame_state(const struct frame_rules *rules)
{
    if (!rules)
        return (struct frame_state){0};
    struct frame_state state = {rules->is_outermost ? RETURN_IN_MEMORY : RETURN_IN_LINK_REGISTER,
                                rules->is_outermost || !rules->cfa.is_offset || rules->cfa.offset,
                                rules->return_register == UNWIND_LINK_REGISTER};
    array_each (rule, &rules->saved)
        if (rule->target == rules->return_register)
            state.return_address =
                !rule->is_offset && array_last(&rule->expression).atom == DW_OP_regx
                    ? RETURN_IN_OTHER_REGISTER
                    : RETURN_IN_MEMORY;
    return state;
}
