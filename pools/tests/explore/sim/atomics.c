/* Atomics as plain accesses between scheduling points, so all are sequentially consistent. */
#include "pools/tests/explore/sim/parts.h"

static uint64_t load(const void *object, size_t size)
{
    switch (size) {
    case 1:
        return *(const uint8_t *)object;
    case 4:
        return *(const uint32_t *)object;
    default:
        CHECK(size == 8);
        return *(const uint64_t *)object;
    }
}

static void store(void *object, size_t size, uint64_t value)
{
    if (size == 1)
        *(uint8_t *)object = (uint8_t)value;
    else if (size == 4)
        *(uint32_t *)object = (uint32_t)value;
    else
        *(uint64_t *)object = value;
}

static uint64_t step_and_load(const void *object, size_t size)
{
    sim_step();
    memory_check_access(object);
    uint64_t value = load(object, size);
    /* A wider value may be an address, which differs from one process to the next. */
    scheduler_record(size < sizeof(void *) ? value : value != 0);
    return value;
}

uint64_t sim_atomic(enum sim_operation operation, const void *object, size_t size, uint64_t operand)
{
    uint64_t before = step_and_load(object, size);
    if (operation == SIM_LOAD)
        return before;
    const uint64_t after[] = {
        [SIM_EXCHANGE] = operand,    [SIM_ADD] = before + operand, [SIM_SUB] = before - operand,
        [SIM_OR] = before | operand, [SIM_AND] = before & operand,
    };
    store((void *)object, size, after[operation]);
    scheduler_after_write();
    return before;
}

bool sim_compare_exchange(void *object, size_t size, void *expected, uint64_t wanted, bool weak)
{
    uint64_t before = step_and_load(object, size);
    if (before != load(expected, size) || (weak && scheduler_fails_weak_exchange())) {
        store(expected, size, before);
        return false;
    }
    store(object, size, wanted);
    scheduler_after_write();
    return true;
}
