#include "harness/tune/search.h"

#include <math.h>

enum { RUNNERS_UP = 2, MOST_TRIED_PAST_WINNER = 4 };

const char *const search_status_names[] = {
    [SEARCH_UNTRIED] = "untried",        [SEARCH_OPEN] = "unfinished",
    [SEARCH_PROMISING] = "likely",       [SEARCH_CONFIRMED] = "meets",
    [SEARCH_TOO_CLOSE] = "too close",    [SEARCH_MISSES] = "misses",
    [SEARCH_HOPELESS] = "overloaded",    [SEARCH_FEW_SAMPLES] = "few samples",
    [SEARCH_NO_METRIC] = "not reported", [SEARCH_FAILED] = "failed",
    [SEARCH_PREDICTED] = "may meet",     [SEARCH_RULED_OUT] = "ruled out",
};

struct trials search_trials(const struct candidate *pool)
{
    int count = (int)pool->readings->len;
    int first = pool->attempt && count > pool->screened ? pool->screened : 0;
    return (struct trials){count ? &g_array_index(pool->readings, struct reading, first) : NULL,
                           count - first};
}

struct confirmation search_confirmation(const struct search *search, const struct candidate *pool)
{
    return (struct confirmation){pool->attempt, search->rounds};
}

/* Runs one trial, and updates the pool's status from the evidence so far. */
static void try_once(struct search *search, struct candidate *pool)
{
    static const enum search_status statuses[] = {
        [EVIDENCE_AGAINST] = SEARCH_MISSES,
        [EVIDENCE_TOO_CLOSE] = SEARCH_TOO_CLOSE,
        [EVIDENCE_FEW_SAMPLES] = SEARCH_FEW_SAMPLES,
        [EVIDENCE_NO_METRIC] = SEARCH_NO_METRIC,
    };
    struct reading reading;
    enum trial_end end = search->measure(search->data, pool, &reading);
    search->stopped = end == TRIAL_STOPS_SEARCH;
    if (end == TRIAL_FAILED)
        pool->status = SEARCH_FAILED;
    if (end != TRIAL_MEASURED)
        return;
    g_array_append_val(pool->readings, reading);
    struct trials trials = search_trials(pool);
    enum evidence evidence =
        pool->attempt
            ? sequential_test_confirm(search->target, trials, search_confirmation(search, pool))
            : sequential_test_screen(search->target, trials);
    if (evidence == EVIDENCE_WANTS_MORE)
        pool->status = pool->attempt ? SEARCH_PROMISING : SEARCH_OPEN;
    else if (evidence == EVIDENCE_FOR)
        pool->status = pool->attempt ? SEARCH_CONFIRMED : SEARCH_PROMISING;
    else
        pool->status = statuses[evidence];
    pool->misses_overall = evidence == EVIDENCE_FOR &&
                           (pool->attempt || search->screening_confirms) && search->holds_overall &&
                           !search->holds_overall(search->data, pool);
    if (pool->misses_overall)
        pool->status = SEARCH_TOO_CLOSE;
}

/* Screens the candidates in [first, end). Each round starts one candidate later, so that drift in
 * the machine does not bias the comparison of their CPU times. */
static void screen(struct search *search, guint first, guint end)
{
    for (guint round = 0; round < EVIDENCE_MOST_SCREENING; round++) {
        for (guint i = 0; i < end - first && !search->stopped; i++) {
            struct candidate *pool = search_pool_at(search, first + (i + round) % (end - first));
            if (pool->status <= SEARCH_OPEN)
                try_once(search, pool);
        }
    }
}

static void confirm(struct search *search, struct candidate *pool)
{
    pool->screened = (int)pool->readings->len;
    pool->attempt = ++search->attempts;
    while (pool->status == SEARCH_PROMISING && !search->stopped)
        try_once(search, pool);
    if (pool->status == SEARCH_CONFIRMED)
        search->winner = pool;
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_cost(const void *a, const void *b)
{
    return compare_numbers((*(struct candidate *const *)a)->cost,
                           (*(struct candidate *const *)b)->cost);
}

static int by_measured_cost(const void *a, const void *b, void *target)
{
    const struct candidate *one = *(struct candidate *const *)a;
    const struct candidate *other = *(struct candidate *const *)b;
    if (one->status != SEARCH_PROMISING || other->status != SEARCH_PROMISING)
        return (int)one->status - (int)other->status;
    struct reading ours = sequential_test_typical(target, search_trials(one));
    struct reading theirs = sequential_test_typical(target, search_trials(other));
    int order = compare_numbers(ours.threads, theirs.threads);
    /* A target on lateness lets a pool drop tasks, which saves CPU time. So compare the distance
     * from the target first, or the pool that drops the most would win. */
    if (!order && target_counts_lateness(target))
        order = compare_numbers(target_distance(target, &ours), target_distance(target, &theirs));
    return order ? order : compare_numbers(ours.cpu_ns, theirs.cpu_ns);
}

static int by_predicted_cost(const void *a, const void *b, void *target)
{
    const struct candidate *one = *(struct candidate *const *)a;
    const struct candidate *other = *(struct candidate *const *)b;
    int order = (int)one->status - (int)other->status;
    order = order ? order : compare_numbers(one->predicted.threads, other->predicted.threads);
    return order ? order
                 : compare_numbers(target_distance(target, &one->predicted),
                                   target_distance(target, &other->predicted));
}

static void sort_among(struct search *search, guint first, guint end, GCompareDataFunc order)
{
    g_autoptr(GPtrArray) part = g_ptr_array_new();
    for (guint i = first; i < end; i++)
        g_ptr_array_add(part, search_pool_at(search, i));
    g_ptr_array_sort_with_data(part, order, (void *)search->target); /* This sort is stable. */
    for (guint i = first; i < end; i++)
        search->pools->pdata[i] = part->pdata[i - first];
}

static void predict(struct search *search, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        if (search_pool_at(search, i)->status == SEARCH_UNTRIED)
            search->predict(search->data, search_pool_at(search, i));
    sort_among(search, first, end, by_predicted_cost);
}

static bool is_over(const struct search *search)
{
    return search->winner || search->stopped;
}

/* Chooses the first of the candidates in [first, end) that passes screening or, if nothing is
 * measured, the simulation. These candidates have the same cost. */
static void take_first_that_holds(struct search *search, guint first, guint end)
{
    for (guint i = first; i < end && !is_over(search); i++) {
        struct candidate *pool = search_pool_at(search, i);
        if (search->measure)
            screen(search, i, i + 1);
        if (pool->status == SEARCH_PROMISING)
            pool->status = SEARCH_CONFIRMED;
        if (pool->status == (search->measure ? SEARCH_CONFIRMED : SEARCH_PREDICTED))
            search->winner = pool;
    }
}

static void screen_and_confirm(struct search *search, guint first, guint end)
{
    screen(search, first, end);
    sort_among(search, first, end, by_measured_cost);
    for (guint i = first; i < end && !is_over(search); i++)
        if (search_pool_at(search, i)->status == SEARCH_PROMISING)
            confirm(search, search_pool_at(search, i));
}

static bool is_runner_up(const struct search *search, guint index)
{
    const struct candidate *pool = search_pool_at(search, index);
    return pool != search->winner &&
           (pool->status == SEARCH_PROMISING || pool->status == SEARCH_PREDICTED);
}

/* Looks a little past the winner, so that the user sees what a slightly higher cost would buy. */
static void find_runners_up(struct search *search, guint first_untried)
{
    int found = 0;
    for (guint i = 0; i < first_untried; i++)
        found += is_runner_up(search, i);
    guint end = MIN(search->pools->len, first_untried + MOST_TRIED_PAST_WINNER);
    for (guint i = first_untried; i < end && found < RUNNERS_UP; i++) {
        (search->predict ? predict : screen)(search, i, i + 1);
        found += is_runner_up(search, i);
    }
}

void search_sort(struct search *search)
{
    g_ptr_array_sort(search->pools, by_cost);
}

void search_run(struct search *search)
{
    GPtrArray *all = search->pools;
    search_sort(search);
    search->winner = NULL;
    guint end = 0;
    for (guint first = 0; first < all->len && !is_over(search); first = end) {
        while (end < all->len &&
               search_pool_at(search, end)->cost == search_pool_at(search, first)->cost)
            end++;
        if (search->predict)
            predict(search, first, end);
        if (!search->measure || search->screening_confirms)
            take_first_that_holds(search, first, end);
        else
            screen_and_confirm(search, first, end);
    }
    if (search->winner)
        find_runners_up(search, end);
}

struct candidate *search_closest(const struct search *search)
{
    struct candidate *closest = NULL;
    int best_rank = G_MAXINT;
    double best = INFINITY;
    for (guint i = 0; i < search->pools->len; i++) {
        struct candidate *pool = search_pool_at(search, i);
        bool simulated = pool->status == SEARCH_RULED_OUT;
        if (!simulated && pool->status != SEARCH_MISSES && pool->status != SEARCH_TOO_CLOSE)
            continue;
        struct reading typical = simulated
                                     ? pool->predicted
                                     : sequential_test_typical(search->target, search_trials(pool));
        /* An overloaded pool's latency only says how long its trial was. */
        double distance =
            typical.backlog_grew ? typical.utilisation : target_distance(search->target, &typical);
        int rank = 2 * simulated + typical.backlog_grew;
        if (rank < best_rank || (rank == best_rank && distance < best)) {
            closest = pool;
            best = distance;
            best_rank = rank;
        }
    }
    return closest;
}
