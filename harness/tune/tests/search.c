/* The search on simulated trials, whose truth is known. With --verbose, it prints its error rates.
 */
#include "harness/tune/search.h"
#include "harness/tune/target_text.h"
#include "workloads/tasks/random.h"

enum { MOST_MODELS = 24, ROUNDS = 30 };
#define LIMIT_NS 50e6

/* Latency is log-normal round its median, but for the trials that a stall makes ten times worse. */
struct model {
    struct candidate state;
    double median_ns, spread, stalls;
    double rejects; /* The chance that a trial rejects a task. */
    double cpu_ns, utilisation;
    int fails_at; /* The trial that crashes, from 1; or 0. */
};

struct world {
    struct model models[MOST_MODELS];
    int count;
    uint64_t seed, draws;
    int trials, stops_at;
    int least_predicted; /* The cost from which the simulation passes; 0 for no simulation. */
};

static struct target target;

static double uniform(struct world *world)
{
    return random_fraction(random_at(world->seed, world->draws++));
}

static double normal(struct world *world)
{
    double radius = sqrt(-2 * log1p(-uniform(world)));
    return radius * cos(2 * M_PI * uniform(world));
}

static enum trial_end simulate(void *data, struct candidate *state, struct reading *reading)
{
    struct world *world = data;
    const struct model *model = (struct model *)state;
    if (++world->trials == world->stops_at)
        return TRIAL_STOPS_SEARCH;
    if ((int)state->readings->len + 1 == model->fails_at)
        return TRIAL_FAILED;
    *reading = (struct reading){.threads = state->cost, .completed = 2000};
    reading->values[0] = model->median_ns * exp(model->spread * normal(world));
    reading->values[0] *= uniform(world) < model->stalls ? 10 : 1;
    reading->values[1] = uniform(world) < model->rejects;
    reading->cpu_ns = model->cpu_ns * exp(0.03 * normal(world));
    reading->utilisation = model->utilisation;
    reading->backlog_grew = model->utilisation >= 1;
    return TRIAL_MEASURED;
}

static void predict(void *data, struct candidate *state)
{
    const struct world *world = data;
    state->status = state->cost >= world->least_predicted ? SEARCH_PREDICTED : SEARCH_RULED_OUT;
}

static struct model *add(struct world *world, int threads, double share_of_limit, double spread)
{
    struct model *model = &world->models[world->count++];
    *model = (struct model){.state.cost = threads,
                            .median_ns = share_of_limit * LIMIT_NS,
                            .spread = spread,
                            .cpu_ns = 1000};
    return model;
}

/* Indexes into the world's models; -1 for none. */
struct outcome {
    int winner, closest;
    int trials[MOST_MODELS];
    enum search_status statuses[MOST_MODELS];
    double bound_ns;
};

static struct outcome play(struct world world, uint64_t seed)
{
    world.seed = seed;
    g_autoptr(GPtrArray) states = g_ptr_array_new();
    for (int i = world.count; i-- > 0;) {
        world.models[i].state.readings = g_array_new(false, false, sizeof(struct reading));
        g_ptr_array_add(states, &world.models[i]);
    }
    struct search search = {.target = &target,
                            .rounds = ROUNDS,
                            .pools = states,
                            .predict = world.least_predicted ? predict : NULL,
                            .measure = simulate,
                            .screening_confirms = world.least_predicted > 0,
                            .data = &world};
    search_run(&search);
    const struct candidate *closest = search_closest(&search);
    struct outcome outcome = {.winner = -1, .closest = -1};
    if (search.winner && search.winner->attempt)
        outcome.bound_ns = sequential_test_bound(&target, 0, search_trials(search.winner),
                                                 search_confirmation(&search, search.winner));
    for (int i = 0; i < world.count; i++) {
        struct candidate *state = &world.models[i].state;
        outcome.winner = state == search.winner ? i : outcome.winner;
        outcome.closest = state == closest ? i : outcome.closest;
        outcome.trials[i] = (int)state->readings->len;
        outcome.statuses[i] = state->status;
        g_array_unref(state->readings);
    }
    return outcome;
}

static double share_won_by(const struct world *world, int model, int searches)
{
    int won = 0;
    for (int seed = 0; seed < searches; seed++)
        won += play(*world, seed).winner == model;
    g_test_message("%d of %d searches ended with %d", won, searches, model);
    return (double)won / searches;
}

/* The worst case: each meets the target in half of its trials, and screening passes the lucky. */
static void test_luck_is_not_confirmed(void)
{
    struct world world = {0};
    for (int i = 0; i < 20; i++)
        add(&world, 1 + i / 2, 1, 0.3);
    g_assert_cmpfloat(1 - share_won_by(&world, -1, 2000), <=, EVIDENCE_RISK);
}

static struct world ladder(double stalls)
{
    static const double shares[] = {20, 5, 2, 1.3, 0.7, 0.5, 0.45, 0.44, 0.43, 0.43};
    struct world world = {0};
    for (int i = 0; i < (int)G_N_ELEMENTS(shares); i++)
        add(&world, 1 + i, shares[i], 0.15)->stalls = stalls;
    return world;
}

static void test_finds_the_cheapest(void)
{
    struct world calm = ladder(0), noisy = ladder(0.1);
    g_assert_cmpfloat(share_won_by(&calm, 4, 1000), >=, 0.99);
    g_assert_cmpfloat(share_won_by(&noisy, 4, 1000), >=, 0.93);
    for (int seed = 0; seed < 1000; seed++)
        g_assert_cmpint(play(noisy, seed).winner, >=, 4);
}

static void test_spends_few_trials_on_losers(void)
{
    struct world world = ladder(0);
    world.models[0].utilisation = 1.5;
    struct outcome outcome = play(world, 1);
    static const int expected[] = {1, 2, 2, 3, 3 + EVIDENCE_LEAST_FRESH, 3, 3, 0, 0, 0};
    g_assert_cmpmem(outcome.trials, sizeof expected, expected, sizeof expected);
    g_assert_cmpint(outcome.statuses[5], ==, SEARCH_PROMISING);
    g_assert_cmpint(outcome.statuses[7], ==, SEARCH_UNTRIED);
}

static void test_bound_covers_the_median(void)
{
    enum { SEARCHES = 2000 };
    struct world world = {0};
    double median_ns = add(&world, 1, 0.8, 0.2)->median_ns;
    int under = 0, confirmed = 0;
    for (int seed = 0; seed < SEARCHES; seed++) {
        struct outcome outcome = play(world, seed);
        if (outcome.winner < 0)
            continue;
        g_assert_cmpfloat(outcome.bound_ns, <, LIMIT_NS);
        under += outcome.bound_ns < median_ns;
        confirmed++;
    }
    g_test_message("%d of %d bounds were under the median", under, confirmed);
    g_assert_cmpint(confirmed, >, SEARCHES / 2);
    g_assert_cmpfloat(under, <=, EVIDENCE_RISK * SEARCHES);
}

static void test_cpu_breaks_ties(void)
{
    struct world world = {0};
    add(&world, 4, 0.3, 0.1)->cpu_ns = 1200;
    add(&world, 4, 0.6, 0.1)->cpu_ns = 1000;
    add(&world, 4, 2.0, 0.1)->cpu_ns = 500;
    add(&world, 5, 0.1, 0.1)->cpu_ns = 100;
    g_assert_cmpfloat(share_won_by(&world, 1, 500), >=, 0.99);
}

/* Its median trial rejects nothing. */
static void test_occasional_rejections_lose(void)
{
    struct world world = {0};
    add(&world, 1, 0.1, 0.1)->rejects = 0.4;
    add(&world, 2, 0.5, 0.1);
    g_assert_cmpfloat(share_won_by(&world, 1, 1000), >=, 0.99);
}

static void test_overload_loses_and_is_not_closest(void)
{
    struct world world = {0};
    add(&world, 1, 0.5, 0.01)->utilisation = 1.05;
    add(&world, 2, 3.0, 0.01);
    add(&world, 3, 1.2, 0.01);
    add(&world, 4, 1.4, 0.01);
    struct outcome outcome = play(world, 1);
    g_assert_cmpint(outcome.winner, ==, -1);
    g_assert_cmpint(outcome.closest, ==, 2);
}

static void test_failures_and_interrupts(void)
{
    struct world world = {0};
    add(&world, 1, 0.1, 0.1)->fails_at = 1;
    add(&world, 2, 0.1, 0.1)->fails_at = 10;
    add(&world, 3, 0.1, 0.1);
    struct outcome outcome = play(world, 1);
    g_assert_cmpint(outcome.winner, ==, 2);
    g_assert_cmpint(outcome.statuses[1], ==, SEARCH_FAILED);
    for (world.stops_at = 1; world.stops_at <= 11 + outcome.trials[2]; world.stops_at++)
        g_assert_cmpint(play(world, 1).winner, ==, -1);
    g_assert_cmpint(play(world, 1).winner, ==, 2);
}

static void test_every_attempt_can_confirm_and_ends(void)
{
    struct reading readings[64];
    for (size_t i = 0; i < G_N_ELEMENTS(readings); i++)
        readings[i] = (struct reading){.completed = 2000};
    for (int attempt = 1; attempt <= 10000; attempt += 1 + attempt / 8) {
        struct confirmation confirmation = {attempt, EVIDENCE_LEAST_FRESH};
        struct trials all = {readings, sequential_test_most_trials(confirmation)};
        g_assert_cmpint(sequential_test_confirm(&target, all, confirmation), ==, EVIDENCE_FOR);
        all.count = EVIDENCE_LEAST_FRESH - 1;
        g_assert_cmpint(sequential_test_confirm(&target, all, confirmation), ==,
                        EVIDENCE_WANTS_MORE);
    }
}

static void test_measurement_overrules_simulation(void)
{
    struct world world = {.least_predicted = 2};
    static const double shares[] = {0.5, 2, 0.5, 0.5};
    for (int i = 0; i < (int)G_N_ELEMENTS(shares); i++)
        add(&world, 1 + i, shares[i], 0);
    struct outcome outcome = play(world, 0);
    g_assert_cmpint(outcome.winner, ==, 2);
    g_assert_cmpint(outcome.statuses[1], ==, SEARCH_MISSES);
    g_assert_cmpint(outcome.trials[2], ==, 3);
    g_assert_cmpint(outcome.trials[0] + outcome.trials[3], ==, 0);
}

/* One that meets the target in a fifth of its replays wins a majority of five in 5.8% of searches,
 * and would win 67% if one good replay were enough. */
static void test_lucky_replay_is_not_enough(void)
{
    struct world world = {.least_predicted = 1};
    add(&world, 1, 0.5, 0)->stalls = 0.8;
    g_assert_cmpfloat_with_epsilon(share_won_by(&world, 0, 2000), 0.058, 0.02);
}

static bool cheapest_fails_overall(void *world, const struct candidate *state)
{
    (void)world;
    return state->cost > 1;
}

static void test_all_trials_together_must_meet(void)
{
    struct world world = {0};
    g_autoptr(GPtrArray) states = g_ptr_array_new();
    for (int threads = 1; threads <= 2; threads++) {
        struct candidate *state = &add(&world, threads, 0.5, 0)->state;
        state->readings = g_array_new(false, false, sizeof(struct reading));
        g_ptr_array_add(states, state);
    }
    struct search search = {
        &target,       30, states, .measure = simulate, .holds_overall = cheapest_fails_overall,
        .data = &world};
    search_run(&search);
    g_assert_true(search.winner == &world.models[1].state);
    g_assert_cmpint(world.models[0].state.status, ==, SEARCH_TOO_CLOSE);
    for (int i = 0; i < 2; i++)
        g_array_unref(world.models[i].state.readings);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_true(target_parse("latency_p99_ns<50ms", &target, NULL));
    g_test_add_func("/search/luck-is-not-confirmed", test_luck_is_not_confirmed);
    g_test_add_func("/search/finds-the-cheapest", test_finds_the_cheapest);
    g_test_add_func("/search/spends-few-trials-on-losers", test_spends_few_trials_on_losers);
    g_test_add_func("/search/bound-covers-the-median", test_bound_covers_the_median);
    g_test_add_func("/search/cpu-breaks-ties", test_cpu_breaks_ties);
    g_test_add_func("/search/occasional-rejections-lose", test_occasional_rejections_lose);
    g_test_add_func("/search/overload-loses", test_overload_loses_and_is_not_closest);
    g_test_add_func("/search/failures-and-interrupts", test_failures_and_interrupts);
    g_test_add_func("/search/every-attempt-can-confirm", test_every_attempt_can_confirm_and_ends);
    g_test_add_func("/search/measurement-overrules", test_measurement_overrules_simulation);
    g_test_add_func("/search/lucky-replay", test_lucky_replay_is_not_enough);
    g_test_add_func("/search/all-trials", test_all_trials_together_must_meet);
    return g_test_run();
}
