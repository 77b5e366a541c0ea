/* Litmus tests of the memory model. Each lists what its threads do and what every load returns. The
 * explorer must find that outcome if C++20 allows it, and must never find it otherwise. */
#include "pools/tests/explore/explorer.h"

#define OUTCOME "the outcome occurred"

enum { X, Y, Z, VARIABLES };
enum { THREADS = 4, STEPS = 5 };
enum {
    RLX = memory_order_relaxed,
    ACQ = memory_order_acquire,
    REL = memory_order_release,
    SC = memory_order_seq_cst,
};

enum action {
    END,
    STORE,
    LOAD,
    INCREMENT,  /* The step's value is the variable's value before the increment. */
    FAILED_CAS, /* The step's order is the failure order. A success would be seq_cst. */
    FENCE,
    SIGNAL_FENCE,
    MEMBARRIER,
    SPIN,  /* Loads until it sees the value. */
    WAIT,  /* A futex wait for 0, which must return because the word is something else. */
    SLEEP, /* Sleeps for much longer than a store may take to arrive. */
};

struct step {
    enum action action;
    int variable;
    unsigned value;
    int order;
};

struct litmus {
    /* This field is first, so that a pointer to the subjects converts back to the test. */
    struct subject subjects[2];
    struct step threads[THREADS][STEPS];
};

struct player {
    const struct step *steps;
    atomic_uint *variables;
    bool matches;
};

/* Returns whether the step read what the outcome calls for. */
static bool take_step(struct step step, atomic_uint *variable)
{
    unsigned seen = ~0U;
    switch (step.action) {
    case LOAD:
        return atomic_load_explicit(variable, step.order) == step.value;
    case INCREMENT:
        return atomic_fetch_add_explicit(variable, 1, step.order) == step.value;
    case FAILED_CAS:
        atomic_compare_exchange_strong_explicit(variable, &seen, 0, SC, step.order);
        return seen == step.value;
    case STORE:
        atomic_store_explicit(variable, step.value, step.order);
        break;
    case FENCE:
        atomic_thread_fence(step.order);
        break;
    case SIGNAL_FENCE:
        atomic_signal_fence(step.order);
        break;
    case MEMBARRIER:
        return platform_fence_others();
    case SPIN:
        while (atomic_load_explicit(variable, step.order) != step.value)
            platform_pause();
        break;
    case WAIT:
        platform_futex_wait(variable, 0, FOREVER);
        break;
    case SLEEP:
        sim_sleep(NS_PER_SECOND);
        break;
    case END:
        break;
    }
    return true;
}

static void *play(void *arg)
{
    struct player *player = arg;
    for (const struct step *step = player->steps; player->matches && step->action != END; step++)
        player->matches = take_step(*step, &player->variables[step->variable]);
    return NULL;
}

static void run_litmus(const struct explore_case *test)
{
    const struct litmus *litmus = (const struct litmus *)test->script->subjects;
    atomic_uint variables[VARIABLES] = {0};
    struct player players[THREADS];
    int ids[THREADS], count = 0;
    for (; count < THREADS && litmus->threads[count][0].action != END; count++) {
        players[count] = (struct player){litmus->threads[count], variables, true};
        ids[count] = sim_thread_start(play, &players[count]);
    }
    bool occurred = true;
    for (int i = 0; i < count; i++) {
        sim_thread_join(ids[i]);
        occurred &= players[i].matches;
    }
    if (occurred)
        sim_fail(OUTCOME);
}

/* clang-format off */
#define ALLOWED WEAK_ONLY OUTCOME
#define FORBIDDEN NULL
#define LITMUS(name, verdict, ...) \
    {"litmus", run_litmus, \
     (const struct subject *)&(const struct litmus){{{name, NULL, verdict}}, {__VA_ARGS__}}, \
     NULL, false}

#define W(variable, value, order) {STORE, variable, value, order}
#define R(variable, value, order) {LOAD, variable, value, order}
#define F(order) {FENCE, X, 0, order}
#define LIGHT {SIGNAL_FENCE, X, 0, SC}
#define HEAVY {MEMBARRIER, X, 0, SC}

const struct script litmus_scripts[] = {
    /* Store buffering: each thread misses the other's store. */
    LITMUS("sb-acquire-release", ALLOWED,
           {W(X, 1, REL), R(Y, 0, ACQ)}, {W(Y, 1, REL), R(X, 0, ACQ)}),
    LITMUS("sb-seq-cst", FORBIDDEN, {W(X, 1, SC), R(Y, 0, SC)}, {W(Y, 1, SC), R(X, 0, SC)}),
    LITMUS("sb-one-weak-store", ALLOWED, {W(X, 1, REL), R(Y, 0, SC)}, {W(Y, 1, SC), R(X, 0, SC)}),
    LITMUS("sb-one-weak-load", ALLOWED, {W(X, 1, SC), R(Y, 0, ACQ)}, {W(Y, 1, SC), R(X, 0, SC)}),
    LITMUS("sb-fences", FORBIDDEN,
           {W(X, 1, RLX), F(SC), R(Y, 0, RLX)}, {W(Y, 1, RLX), F(SC), R(X, 0, RLX)}),
    LITMUS("sb-fence-and-seq-cst", FORBIDDEN,
           {W(X, 1, RLX), F(SC), R(Y, 0, RLX)}, {W(Y, 1, SC), R(X, 0, SC)}),
    LITMUS("sb-rmw-is-no-fence", ALLOWED,
           {W(X, 1, RLX), {INCREMENT, Z, 0, SC}, R(Y, 0, RLX)},
           {W(Y, 1, RLX), F(SC), R(X, 0, RLX)}),

    /* Message passing: the reader sees the flag Y but not the data X. */
    LITMUS("mp-relaxed-store", ALLOWED, {W(X, 1, RLX), W(Y, 1, RLX)}, {R(Y, 1, ACQ), R(X, 0, RLX)}),
    LITMUS("mp-relaxed-load", ALLOWED, {W(X, 1, RLX), W(Y, 1, REL)}, {R(Y, 1, RLX), R(X, 0, RLX)}),
    LITMUS("mp-acquire-release", FORBIDDEN,
           {W(X, 1, RLX), W(Y, 1, REL)}, {R(Y, 1, ACQ), R(X, 0, RLX)}),
    LITMUS("mp-fences", FORBIDDEN,
           {W(X, 1, RLX), F(REL), W(Y, 1, RLX)}, {R(Y, 1, RLX), F(ACQ), R(X, 0, RLX)}),
    LITMUS("mp-failed-cas-relaxed", ALLOWED,
           {W(X, 1, RLX), W(Y, 1, REL)}, {{FAILED_CAS, Y, 1, RLX}, {FAILED_CAS, X, 0, RLX}}),
    LITMUS("mp-failed-cas-acquire", FORBIDDEN,
           {W(X, 1, RLX), W(Y, 1, REL)}, {{FAILED_CAS, Y, 1, ACQ}, R(X, 0, RLX)}),
    LITMUS("mp-spin-ends", FORBIDDEN,
           {W(X, 1, RLX), W(Y, 1, REL)}, {{SPIN, Y, 1, ACQ}, R(X, 0, RLX)}),
    /* The standard asks only that a store arrive in a reasonable time. */
    LITMUS("mp-long-sleep", FORBIDDEN,
           {W(X, 1, RLX), W(Y, 1, RLX)}, {R(Y, 1, RLX), {SLEEP, X, 0, RLX}, R(X, 0, RLX)}),
    LITMUS("mp-futex-orders-nothing", ALLOWED,
           {W(X, 1, RLX), W(Y, 1, REL), W(Z, 1, RLX)},
           {R(Z, 1, RLX), {WAIT, Y, 0, RLX}, R(X, 0, RLX)}),

    /* Coherence: a later load returns an earlier store. */
    LITMUS("corr", FORBIDDEN, {W(X, 1, RLX), W(X, 2, RLX)}, {R(X, 2, RLX), R(X, 1, RLX)}),
    LITMUS("corr-across-threads", FORBIDDEN,
           {W(X, 1, RLX)}, {R(X, 1, RLX), W(Y, 1, REL)}, {R(Y, 1, ACQ), R(X, 0, RLX)}),

    /* Atomicity: two increments read the same value. */
    LITMUS("lost-update", FORBIDDEN, {{INCREMENT, X, 0, RLX}}, {{INCREMENT, X, 0, RLX}}),

    /* Independent reads of independent writes: two readers disagree on which came first. */
    LITMUS("iriw-acquire", ALLOWED,
           {W(X, 1, SC)}, {W(Y, 1, SC)}, {R(X, 1, ACQ), R(Y, 0, ACQ)}, {R(Y, 1, ACQ), R(X, 0, ACQ)}),
    LITMUS("iriw-seq-cst", FORBIDDEN,
           {W(X, 1, RLX)}, {W(Y, 1, RLX)}, {R(X, 1, SC), R(Y, 0, SC)}, {R(Y, 1, SC), R(X, 0, SC)}),
    LITMUS("iriw-fences", FORBIDDEN,
           {W(X, 1, RLX)}, {W(Y, 1, RLX)},
           {R(X, 1, RLX), F(SC), R(Y, 0, RLX)}, {R(Y, 1, RLX), F(SC), R(X, 0, RLX)}),

    /* Only a read-modify-write continues a release sequence. */
    LITMUS("release-sequence-rmw", FORBIDDEN,
           {W(X, 1, RLX), W(Y, 1, REL)}, {{INCREMENT, Y, 1, RLX}}, {R(Y, 2, ACQ), R(X, 0, RLX)}),
    LITMUS("release-sequence-store", ALLOWED,
           {W(X, 1, RLX), W(Y, 1, REL), W(Y, 2, RLX)}, {R(Y, 2, ACQ), R(X, 0, RLX)}),

    /* Store buffering again: an asymmetric fence needs both of its sides. */
    LITMUS("asymmetric", FORBIDDEN,
           {W(X, 1, RLX), LIGHT, R(Y, 0, RLX)}, {W(Y, 1, RLX), HEAVY, R(X, 0, RLX)}),
    LITMUS("asymmetric-no-signal-fence", ALLOWED,
           {W(X, 1, RLX), R(Y, 0, RLX)}, {W(Y, 1, RLX), HEAVY, R(X, 0, RLX)}),
    LITMUS("asymmetric-no-membarrier", ALLOWED,
           {W(X, 1, RLX), LIGHT, R(Y, 0, RLX)}, {W(Y, 1, RLX), LIGHT, F(SC), R(X, 0, RLX)}),
    {0},
};
/* clang-format on */
