#include "workloads/runtime/gate.h"

#include "workloads/runtime/ledger.h"

#include <pthread.h>

static struct wakeup full;
/* The producer holds the write lock while the gate is closed. Tasks wait for the read lock, so they
 * are all released at once. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
/* How many threads have yet to reach the gate. Each thread writes this only once, so sharing it is
 * cheap. */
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
