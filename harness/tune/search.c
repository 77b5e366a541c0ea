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

static struct search_state *state_at(const struct search *search, guint index)
{
    return search->states->pdata[index];
}

struct trials search_trials(const struct search_state *state)
{
    int count = (int)state->readings->len;
    int first = state->attempt && count > state->screened ? state->screened : 0;
    return (struct trials){count ? &g_array_index(state->readings, struct reading, first) : NULL,
                           count - first};
}

struct confirmation search_confirmation(const struct search *search,
                                        const struct search_state *state)
{
    return (struct confirmation){state->attempt, search->rounds};
}

/* Runs one trial, and updates the pool's status from the evidence so far. */
static void try_once(struct search *search, struct search_state *state)
{
    static const enum search_status statuses[] = {
        [EVIDENCE_AGAINST] = SEARCH_MISSES,
        [EVIDENCE_TOO_CLOSE] = SEARCH_TOO_CLOSE,
        [EVIDENCE_FEW_SAMPLES] = SEARCH_FEW_SAMPLES,
        [EVIDENCE_NO_METRIC] = SEARCH_NO_METRIC,
    };
    struct reading reading;
    enum trial_end end = search->measure(search->data, state, &reading);
    search->stopped = end == TRIAL_STOPS_SEARCH;
    if (end == TRIAL_FAILED)
        state->status = SEARCH_FAILED;
    if (end != TRIAL_MEASURED)
        return;
    g_array_append_val(state->readings, reading);
    struct trials trials = search_trials(state);
    enum evidence evidence =
        state->attempt
            ? sequential_test_confirm(search->target, trials, search_confirmation(search, state))
            : sequential_test_screen(search->target, trials);
    if (evidence == EVIDENCE_WANTS_MORE)
        state->status = state->attempt ? SEARCH_PROMISING : SEARCH_OPEN;
    else if (evidence == EVIDENCE_FOR)
        state->status = state->attempt ? SEARCH_CONFIRMED : SEARCH_PROMISING;
    else
        state->status = statuses[evidence];
    state->misses_overall = evidence == EVIDENCE_FOR &&
                            (state->attempt || search->screening_confirms) &&
                            search->holds_overall && !search->holds_overall(search->data, state);
    if (state->misses_overall)
        state->status = SEARCH_TOO_CLOSE;
}

/* Screens the states in [first, end). Each round starts one state later, so that drift in the
 * machine does not bias the comparison of their CPU times. */
static void screen(struct search *search, guint first, guint end)
{
    for (guint round = 0; round < EVIDENCE_MOST_SCREENING; round++) {
        for (guint i = 0; i < end - first && !search->stopped; i++) {
            struct search_state *state = state_at(search, first + (i + round) % (end - first));
            if (state->status <= SEARCH_OPEN)
                try_once(search, state);
        }
    }
}

static void confirm(struct search *search, struct search_state *state)
{
    state->screened = (int)state->readings->len;
    state->attempt = ++search->attempts;
    while (state->status == SEARCH_PROMISING && !search->stopped)
        try_once(search, state);
    if (state->status == SEARCH_CONFIRMED)
        search->winner = state;
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_cost(const void *a, const void *b)
{
    return compare_numbers((*(struct search_state *const *)a)->cost,
                           (*(struct search_state *const *)b)->cost);
}

static int by_measured_cost(const void *a, const void *b, void *target)
{
    const struct search_state *one = *(struct search_state *const *)a;
    const struct search_state *other = *(struct search_state *const *)b;
    if (one->status != SEARCH_PROMISING || other->status != SEARCH_PROMISING)
        return (int)one->status - (int)other->status;
    struct reading ours = sequential_test_typical(target, search_trials(one));
    struct reading theirs = sequential_test_typical(target, search_trials(other));
    int order = compare_numbers(ours.threads, theirs.threads);
    /* CPU time would favour the pool that drops the most tasks, if the target allows that. */
    if (!order && target_counts_lateness(target))
        order = compare_numbers(target_distance(target, &ours), target_distance(target, &theirs));
    return order ? order : compare_numbers(ours.cpu_ns, theirs.cpu_ns);
}

static int by_predicted_cost(const void *a, const void *b, void *target)
{
    const struct search_state *one = *(struct search_state *const *)a;
    const struct search_state *other = *(struct search_state *const *)b;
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
        g_ptr_array_add(part, state_at(search, i));
    g_ptr_array_sort_with_data(part, order, (void *)search->target); /* This sort is stable. */
    for (guint i = first; i < end; i++)
        search->states->pdata[i] = part->pdata[i - first];
}

static void predict(struct search *search, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        if (state_at(search, i)->status == SEARCH_UNTRIED)
            search->predict(search->data, state_at(search, i));
    sort_among(search, first, end, by_predicted_cost);
}

static bool is_over(const struct search *search)
{
    return search->winner || search->stopped;
}

/* This function and the next choose among the states in [first, end), which share one cost. */
static void take_first_that_holds(struct search *search, guint first, guint end)
{
    for (guint i = first; i < end && !is_over(search); i++) {
        struct search_state *state = state_at(search, i);
        if (search->measure)
            screen(search, i, i + 1);
        if (state->status == SEARCH_PROMISING)
            state->status = SEARCH_CONFIRMED;
        if (state->status == (search->measure ? SEARCH_CONFIRMED : SEARCH_PREDICTED))
            search->winner = state;
    }
}

static void screen_and_confirm(struct search *search, guint first, guint end)
{
    screen(search, first, end);
    sort_among(search, first, end, by_measured_cost);
    for (guint i = first; i < end && !is_over(search); i++)
        if (state_at(search, i)->status == SEARCH_PROMISING)
            confirm(search, state_at(search, i));
}

static bool is_runner_up(const struct search *search, guint index)
{
    const struct search_state *state = state_at(search, index);
    return state != search->winner &&
           (state->status == SEARCH_PROMISING || state->status == SEARCH_PREDICTED);
}

/* Looks a little past the winner, so that the user sees what a slightly higher cost would buy. */
static void find_runners_up(struct search *search, guint first_untried)
{
    int found = 0;
    for (guint i = 0; i < first_untried; i++)
        found += is_runner_up(search, i);
    guint end = MIN(search->states->len, first_untried + MOST_TRIED_PAST_WINNER);
    for (guint i = first_untried; i < end && found < RUNNERS_UP; i++) {
        (search->predict ? predict : screen)(search, i, i + 1);
        found += is_runner_up(search, i);
    }
}

void search_sort(struct search *search)
{
    g_ptr_array_sort(search->states, by_cost);
}

void search_run(struct search *search)
{
    GPtrArray *all = search->states;
    search_sort(search);
    search->winner = NULL;
    guint end = 0;
    for (guint first = 0; first < all->len && !is_over(search); first = end) {
        while (end < all->len && state_at(search, end)->cost == state_at(search, first)->cost)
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

const struct search_state *search_closest(const struct search *search)
{
    const struct search_state *closest = NULL;
    int best_rank = G_MAXINT;
    double best = INFINITY;
    for (guint i = 0; i < search->states->len; i++) {
        const struct search_state *state = state_at(search, i);
        bool simulated = state->status == SEARCH_RULED_OUT;
        if (!simulated && state->status != SEARCH_MISSES && state->status != SEARCH_TOO_CLOSE)
            continue;
        struct reading typical =
            simulated ? state->predicted
                      : sequential_test_typical(search->target, search_trials(state));
        /* An overloaded pool's latency only says how long its trial was. */
        double distance =
            typical.backlog_grew ? typical.utilisation : target_distance(search->target, &typical);
        int rank = 2 * simulated + typical.backlog_grew;
        if (rank < best_rank || (rank == best_rank && distance < best)) {
            closest = state;
            best = distance;
            best_rank = rank;
        }
    }
    return closest;
}
