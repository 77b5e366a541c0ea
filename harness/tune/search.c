#include "harness/tune/search.h"

#include <math.h>

enum { RUNNERS_UP = 2, MOST_TRIED_PAST_WINNER = 4 };

const char *const standing_names[] = {
    [STANDING_UNTRIED] = "untried",        [STANDING_OPEN] = "unfinished",
    [STANDING_PROMISING] = "likely",       [STANDING_CONFIRMED] = "meets",
    [STANDING_TOO_CLOSE] = "too close",    [STANDING_MISSES] = "misses",
    [STANDING_HOPELESS] = "overloaded",    [STANDING_FEW_SAMPLES] = "few samples",
    [STANDING_NO_METRIC] = "not reported", [STANDING_FAILED] = "failed",
};

static struct contender *contender_at(const struct search *search, guint index)
{
    return search->contenders->pdata[index];
}

struct trials contender_trials(const struct contender *contender)
{
    int count = (int)contender->readings->len;
    int first = contender->attempt && count > contender->screened ? contender->screened : 0;
    return (struct trials){
        count ? &g_array_index(contender->readings, struct reading, first) : NULL, count - first};
}

struct confirmation search_confirmation(const struct search *search,
                                        const struct contender *contender)
{
    return (struct confirmation){contender->attempt, search->rounds};
}

/* Runs one trial, and moves the contender on if that settles its present stage. */
static void try_once(struct search *search, struct contender *contender)
{
    static const enum standing standings[] = {
        [EVIDENCE_AGAINST] = STANDING_MISSES,
        [EVIDENCE_TOO_CLOSE] = STANDING_TOO_CLOSE,
        [EVIDENCE_FEW_SAMPLES] = STANDING_FEW_SAMPLES,
        [EVIDENCE_NO_METRIC] = STANDING_NO_METRIC,
    };
    struct reading reading;
    enum trial_end end = search->measure(search->data, contender, &reading);
    search->stopped = end == TRIAL_STOPS_SEARCH;
    if (end == TRIAL_FAILED)
        contender->standing = STANDING_FAILED;
    if (end != TRIAL_MEASURED)
        return;
    g_array_append_val(contender->readings, reading);
    struct trials trials = contender_trials(contender);
    enum evidence evidence = contender->attempt
                                 ? sequential_test_confirm(search->target, trials,
                                                           search_confirmation(search, contender))
                                 : sequential_test_screen(search->target, trials);
    if (evidence == EVIDENCE_WANTS_MORE)
        contender->standing = contender->attempt ? STANDING_PROMISING : STANDING_OPEN;
    else if (evidence == EVIDENCE_FOR)
        contender->standing = contender->attempt ? STANDING_CONFIRMED : STANDING_PROMISING;
    else
        contender->standing = standings[evidence];
}

/* In rounds that each start one place on, since CPU times will be compared and machines drift. */
static void screen(struct search *search, guint first, guint end)
{
    for (guint round = 0; round < EVIDENCE_MOST_SCREENING; round++) {
        for (guint i = 0; i < end - first && !search->stopped; i++) {
            struct contender *contender = contender_at(search, first + (i + round) % (end - first));
            if (contender->standing <= STANDING_OPEN)
                try_once(search, contender);
        }
    }
}

static void confirm(struct search *search, struct contender *contender)
{
    contender->screened = (int)contender->readings->len;
    contender->attempt = ++search->attempts;
    while (contender->standing == STANDING_PROMISING && !search->stopped)
        try_once(search, contender);
    if (contender->standing == STANDING_CONFIRMED)
        search->winner = contender;
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_cost(const void *a, const void *b)
{
    return compare_numbers((*(struct contender *const *)a)->cost,
                           (*(struct contender *const *)b)->cost);
}

static int by_measured_cost(const void *a, const void *b, void *target)
{
    const struct contender *one = *(struct contender *const *)a;
    const struct contender *other = *(struct contender *const *)b;
    if (one->standing != STANDING_PROMISING || other->standing != STANDING_PROMISING)
        return (int)one->standing - (int)other->standing;
    struct reading ours = sequential_test_typical(target, contender_trials(one));
    struct reading theirs = sequential_test_typical(target, contender_trials(other));
    int order = compare_numbers(ours.threads, theirs.threads);
    return order ? order : compare_numbers(ours.cpu_ns, theirs.cpu_ns);
}

/* So that the user sees what a little more would buy. */
static void find_runners_up(struct search *search, guint first_untried)
{
    int found = 0;
    for (guint i = 0; i < first_untried; i++)
        found += contender_at(search, i)->standing == STANDING_PROMISING;
    guint end = MIN(search->contenders->len, first_untried + MOST_TRIED_PAST_WINNER);
    for (guint i = first_untried; i < end && found < RUNNERS_UP; i++) {
        screen(search, i, i + 1);
        found += contender_at(search, i)->standing == STANDING_PROMISING;
    }
}

void search_sort(struct search *search)
{
    g_ptr_array_sort(search->contenders, by_cost);
}

void search_run(struct search *search)
{
    GPtrArray *all = search->contenders;
    search_sort(search);
    guint end = 0;
    for (guint first = 0; first < all->len && !search->winner && !search->stopped; first = end) {
        while (end < all->len &&
               contender_at(search, end)->cost == contender_at(search, first)->cost)
            end++;
        screen(search, first, end);
        g_qsort_with_data(all->pdata + first, (int)(end - first), sizeof *all->pdata,
                          by_measured_cost, (void *)search->target);
        for (guint i = first; i < end && !search->winner && !search->stopped; i++)
            if (contender_at(search, i)->standing == STANDING_PROMISING)
                confirm(search, contender_at(search, i));
    }
    if (search->winner)
        find_runners_up(search, end);
}

const struct contender *search_closest(const struct search *search)
{
    const struct contender *closest = NULL;
    bool best_grew = true;
    double best = INFINITY;
    for (guint i = 0; i < search->contenders->len; i++) {
        const struct contender *contender = contender_at(search, i);
        if (contender->standing != STANDING_MISSES && contender->standing != STANDING_TOO_CLOSE)
            continue;
        struct reading typical =
            sequential_test_typical(search->target, contender_trials(contender));
        /* An overloaded pool's latency only says how long its trial was. */
        double distance =
            typical.backlog_grew ? typical.utilisation : target_distance(search->target, &typical);
        if (!closest || typical.backlog_grew < best_grew ||
            (typical.backlog_grew == best_grew && distance < best)) {
            closest = contender;
            best = distance;
            best_grew = typical.backlog_grew;
        }
    }
    return closest;
}
