/* Atomic operations and fences. Each access is a scheduling point; history.h says what it reads. */
#include "pools/tests/explore/sim/history.h"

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

static int in_this_run(int order)
{
    return sim_memory_is_weak() ? order : __ATOMIC_SEQ_CST;
}

static struct history *step_to(const void *object, size_t size)
{
    sim_step();
    memory_check_access(object);
    return history_of(object, size, load(object, size));
}

static uint64_t read_at(struct history *history, size_t size, unsigned age, int order)
{
    history_read(history, age, order);
    uint64_t value = history_value(history, age);
    /* Keep pointer-sized values out of the trace. They may be addresses, which differ between
     * processes. */
    scheduler_record(size < sizeof(void *) ? value : age);
    return value;
}

/* An atomic access races only with a plain write, so it counts as a read. The access comes after
 * its own acquire and before its own release. */
static void check_for_race(const void *object, size_t size)
{
    sim_plain_read(object, size);
}

static void write_latest(struct history *history, void *object, size_t size, uint64_t value,
                         int order, bool modifies)
{
    check_for_race(object, size);
    store(object, size, value);
    history_write(history, load(object, size), order, modifies);
    scheduler_after_write();
}

void sim_atomic_init(void *object, size_t size, uint64_t value)
{
    memory_check_access(object);
    sim_plain_write(object, size);
    store(object, size, value);
    value = load(object, size);
    history_restart(history_of(object, size, value), value);
}

uint64_t sim_load(const void *object, size_t size, int order)
{
    order = in_this_run(order);
    struct history *history = step_to(object, size);
    uint64_t value = read_at(history, size, history_choose(history, order), order);
    check_for_race(object, size);
    return value;
}

void sim_store(void *object, size_t size, uint64_t value, int order)
{
    write_latest(step_to(object, size), object, size, value, in_this_run(order), false);
}

uint64_t sim_modify(enum sim_operation operation, void *object, size_t size, uint64_t operand,
                    int order)
{
    order = in_this_run(order);
    struct history *history = step_to(object, size);
    uint64_t before = read_at(history, size, 0, order);
    const uint64_t after[] = {
        [SIM_EXCHANGE] = operand,    [SIM_ADD] = before + operand, [SIM_SUB] = before - operand,
        [SIM_OR] = before | operand, [SIM_AND] = before & operand,
    };
    write_latest(history, object, size, after[operation], order, true);
    return before;
}

/* A failed CAS is a load, so it may read an old value. A successful CAS must read the latest. */
bool sim_compare_exchange(void *object, size_t size, void *expected, uint64_t wanted, bool weak,
                          int success, int failure)
{
    success = in_this_run(success);
    failure = in_this_run(failure);
    struct history *history = step_to(object, size);
    unsigned age = history_choose(history, failure);
    if (history_value(history, age) == load(expected, size))
        age = 0;
    if (history_value(history, age) != load(expected, size) ||
        (weak && scheduler_fails_weak_exchange())) {
        store(expected, size, read_at(history, size, age, failure));
        check_for_race(object, size);
        return false;
    }
    read_at(history, size, 0, success);
    write_latest(history, object, size, wanted, success, true);
    return true;
}

unsigned atomics_read_futex(const void *word)
{
    return (unsigned)read_at(step_to(word, sizeof(unsigned)), sizeof(unsigned), 0,
                             in_this_run(__ATOMIC_RELAXED));
}

/* The acquire comes first and the release last, so that both cover the seq_cst part. */
void sim_thread_fence(int order)
{
    if (order == __ATOMIC_SEQ_CST) {
        order_fence(__ATOMIC_ACQUIRE);
        history_fence();
        order_count_fence();
    }
    order_fence(order);
}

void sim_signal_fence(int order)
{
    if (order == __ATOMIC_SEQ_CST)
        order_light_fence();
}

/* The kernel interrupts each other thread at its current instruction. The compiler may have moved
 * any access across that point, unless a signal fence is in the way. So the caller learns what each
 * thread did before its last signal fence, and each thread learns of the caller at its next one. */
void sim_fence_others(void)
{
    sim_step();
    sim_thread_fence(__ATOMIC_SEQ_CST);
    order_heavy_fence();
    sim_thread_fence(__ATOMIC_SEQ_CST);
}
