#include "workloads/runtime/gate.h"

#include "workloads/runtime/ledger.h"

#include <pthread.h>

static struct wakeup full;
/* Held for writing while the gate is closed. Tasks pass as readers, so all leave at once. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
/* How many threads have yet to arrive. Each thread touches it once, so sharing it is cheap. */
static atomic_int missing;

struct wakeup *gate_close(int threads)
{
    wakeup_init(&full);
    atomic_store(&missing, threads);
    pthread_rwlock_wrlock(&gate);
    return &full;
}

void gate_open(void)
{
    pthread_rwlock_unlock(&gate);
}

bool gate_is_full(void)
{
    return atomic_load(&missing) <= 0;
}

void gate_task(void *id)
{
    if (!ledger_on_producer()) {
        if (atomic_fetch_sub(&missing, 1) == 1)
            wakeup_post(&full);
        pthread_rwlock_rdlock(&gate);
        pthread_rwlock_unlock(&gate);
    }
    ledger_complete((uintptr_t)id);
}
