#include "workloads/runtime/gate.h"

#include "workloads/runtime/ledger.h"

#include <pthread.h>

static struct wakeup full;
static pthread_once_t full_is_ready = PTHREAD_ONCE_INIT;
/* Held for writing while the gate is closed. Tasks pass as readers, so all leave at once. */
static pthread_rwlock_t bar = PTHREAD_RWLOCK_INITIALIZER;
/* How many threads have yet to arrive. Each thread touches it once, so sharing it is cheap. */
static atomic_int vacancies;

static void prepare_wakeup(void)
{
    wakeup_init(&full);
}

struct wakeup *gate_close(int threads)
{
    pthread_once(&full_is_ready, prepare_wakeup);
    wakeup_clear(&full);
    atomic_store(&vacancies, threads);
    pthread_rwlock_wrlock(&bar);
    return &full;
}

void gate_open(void)
{
    pthread_rwlock_unlock(&bar);
}

bool gate_is_full(void)
{
    return atomic_load(&vacancies) <= 0;
}

void gate_task(void *id)
{
    if (!ledger_on_producer()) {
        if (atomic_fetch_sub(&vacancies, 1) == 1)
            wakeup_post(&full);
        pthread_rwlock_rdlock(&bar);
        pthread_rwlock_unlock(&bar);
    }
    ledger_complete((uintptr_t)id);
}
