#include "harness/tune/sequential_test.h"

#include "results/model/result_set.h"
#include "results/stats/ranks.h"

#include <math.h>

enum { MAJORITY = EVIDENCE_MOST_SCREENING / 2 + 1 };
/* Screening stops early at a miss too large to be sampling error: a utilisation of PLAIN_OVERLOAD
 * in the first trial, or a miss by a factor of PLAIN_MISS in both of the first two. */
static const double PLAIN_OVERLOAD = 1.25, PLAIN_MISS = 1.5;

#define FIELD(name) offsetof(struct reading, name)

static GArray *column(struct trials trials, size_t offset)
{
    GArray *values = g_array_new(false, false, sizeof(struct round_value));
    for (int i = 0; i < trials.count; i++) {
        struct round_value one = {
            .round = i, .value = *(const double *)((const char *)&trials.readings[i] + offset)};
        if (!isnan(one.value))
            g_array_append_val(values, one);
    }
    return values;
}

/* Returns the field's value at `rank`: 1 is the smallest, and -1 is the largest. */
static double ranked(struct trials trials, size_t offset, int rank)
{
    g_autoptr(GArray) values = column(trials, offset);
    if (rank == 0 || (guint)ABS(rank) > values->len)
        return NAN;
    g_autofree double *sorted = round_values_sorted(values);
    return sorted[rank > 0 ? rank - 1 : (int)values->len + rank];
}

static double median(struct trials trials, size_t offset)
{
    g_autoptr(GArray) values = column(trials, offset);
    return quartiles_median(quartiles_of(values));
}

static size_t clause_offset(int clause)
{
    return FIELD(values) + clause * sizeof(double);
}

int sequential_test_count_met(const struct target *target, struct trials trials)
{
    int met = 0;
    for (int i = 0; i < trials.count; i++)
        met += target_is_met(target, &trials.readings[i]);
    return met;
}

/* Returns a final verdict if the latest trial alone decides one, as when it breaks an absolute
 * clause or lacks a metric. Otherwise returns EVIDENCE_WANTS_MORE. */
static enum evidence judge_latest(const struct target *target, struct trials trials)
{
    const struct reading *latest = &trials.readings[trials.count - 1];
    bool complete = true;
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        if (isnan(latest->values[i]))
            complete = false;
        else if (clause_is_absolute(clause) && !clause_holds(clause, latest->values[i]))
            return EVIDENCE_AGAINST;
    }
    if (!complete)
        return EVIDENCE_NO_METRIC;
    if (latest->samples_needed == 0)
        return EVIDENCE_WANTS_MORE;
    return target_is_met(target, latest) || latest->rejected_share == 0 ? EVIDENCE_FEW_SAMPLES
                                                                        : EVIDENCE_AGAINST;
}

enum evidence sequential_test_screen(const struct target *target, struct trials trials)
{
    enum evidence settled = judge_latest(target, trials);
    if (settled != EVIDENCE_WANTS_MORE)
        return settled;
    const struct reading *first = trials.readings;
    if (trials.count == 1 && first->utilisation >= PLAIN_OVERLOAD)
        return EVIDENCE_AGAINST;
    if (trials.count == 2 && target_distance(target, &first[0]) >= PLAIN_MISS &&
        target_distance(target, &first[1]) >= PLAIN_MISS)
        return EVIDENCE_AGAINST;
    int met = sequential_test_count_met(target, trials);
    if (met >= MAJORITY)
        return EVIDENCE_FOR;
    return trials.count - met >= MAJORITY ? EVIDENCE_AGAINST : EVIDENCE_WANTS_MORE;
}

/* Attempts 1, 2, 3 ... get 1/2, 1/6, 1/12 ... of EVIDENCE_RISK. These shares add up to 1, so the
 * total risk stays within EVIDENCE_RISK however many attempts there are. */
static double share_of_risk(struct confirmation confirmation)
{
    return 1 / (confirmation.attempt * (confirmation.attempt + 1.0));
}

int sequential_test_most_trials(struct confirmation confirmation)
{
    return confirmation.rounds + (int)ceil(-log2(2 * share_of_risk(confirmation)));
}

/* Returns the number of misses among `count` trials that prevents confirmation. Fewer misses show
 * that the pool meets the target in most trials. */
static int misses_that_deny(int count, struct confirmation confirmation)
{
    if (count < EVIDENCE_LEAST_FRESH)
        return 0;
    /* ranks_of_median takes a two-sided risk. This test is one-sided, so double its risk. */
    return ranks_of_median(count, EVIDENCE_LEAST_FRESH, sequential_test_most_trials(confirmation),
                           2 * EVIDENCE_RISK * share_of_risk(confirmation));
}

enum evidence sequential_test_confirm(const struct target *target, struct trials fresh,
                                      struct confirmation confirmation)
{
    enum evidence settled = judge_latest(target, fresh);
    if (settled != EVIDENCE_WANTS_MORE)
        return settled;
    int met = sequential_test_count_met(target, fresh), missed = fresh.count - met;
    if (missed < misses_that_deny(fresh.count, confirmation))
        return EVIDENCE_FOR;
    if (missed >= met + MAJORITY)
        return EVIDENCE_AGAINST;
    if (missed < misses_that_deny(sequential_test_most_trials(confirmation), confirmation))
        return EVIDENCE_WANTS_MORE;
    return EVIDENCE_TOO_CLOSE;
}

double sequential_test_bound(const struct target *target, int clause, struct trials fresh,
                             struct confirmation confirmation)
{
    int rank = misses_that_deny(fresh.count, confirmation);
    return ranked(fresh, clause_offset(clause),
                  target->clauses[clause].relation > TARGET_EQUAL ? rank : -rank);
}

struct reading sequential_test_typical(const struct target *target, struct trials trials)
{
    struct reading typical = {
        .threads = median(trials, FIELD(threads)),
        .cpu_ns = median(trials, FIELD(cpu_ns)),
        .completed = median(trials, FIELD(completed)),
        .rejected_share = median(trials, FIELD(rejected_share)),
        .utilisation = median(trials, FIELD(utilisation)),
    };
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        typical.values[i] = median(trials, clause_offset(i));
        typical.without_wait[i] = median(trials, FIELD(without_wait) + i * sizeof(double));
        for (int j = 0; j < trials.count && clause_is_absolute(clause); j++)
            if (!clause_holds(clause, trials.readings[j].values[i]))
                typical.values[i] = trials.readings[j].values[i];
    }
    int grew = 0;
    for (int i = 0; i < trials.count; i++)
        grew += trials.readings[i].backlog_grew;
    typical.backlog_grew = 2 * grew > trials.count;
    return typical;
}

bool sequential_test_cpu_is_tied(struct trials one, struct trials other)
{
    return ranked(one, FIELD(cpu_ns), 1) <= ranked(other, FIELD(cpu_ns), -1) &&
           ranked(other, FIELD(cpu_ns), 1) <= ranked(one, FIELD(cpu_ns), -1);
}
