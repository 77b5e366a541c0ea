/* What a search prints before it measures anything. */
#include "harness/run/estimate.h"
#include "harness/run/progress.h"
#include "harness/tune/tuning.h"
#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>

static const double LONG_TRIAL_NS = 300e9;

static void note_cpus(const struct tuning *tuning, FILE *out)
{
    if (tuning->stated_cpus > 0 && tuning->busy_cpus == 0)
        fprintf(out,
                "poolbench: note: --cpus changes nothing here, because %s; to give each task some, "
                "add a key such as work=2ms to the workload\n",
                candidate_at(tuning, 0)->plan_case->traits.replays
                    ? "a log holds no CPU work, and its requests are replayed as sleeps"
                    : "the tasks do no CPU work");
    else if (tuning_replaces_work(tuning))
        fprintf(out,
                "poolbench: note: this machine's CPUs cannot stand for the %g of --cpus, so in "
                "trials each task sleeps for as long as the simulation had it run\n",
                tuning->stated_cpus);
    else if (tuning_strains_machine(tuning) && tuning->stated_cpus == 0)
        fprintf(out,
                "poolbench: note: the work keeps up to %.1f CPUs busy, so this machine's %g may be "
                "the limit, and not the threads; %s\n",
                tuning->busy_cpus, tuning_cpus(tuning, candidate_at(tuning, 0)->plan_case),
                tuning->not_simulated ? "tune on a machine like production's"
                                      : "give production's count with --cpus");
}

static void note_finalist(const struct tuning *tuning, const struct candidate *pool, FILE *out)
{
    const struct span span = forecast_hardest(&pool->forecast)->span;
    double trial_ns = pool->plan_case->traits.replays ? span.to_ns - span.from_ns
                                                      : pool->case_pool->length.paced_ns;
    bool is_majority = tuning->search.screening_confirms;
    int trials = EVIDENCE_MOST_SCREENING / 2 + 1 + (is_majority ? 0 : EVIDENCE_LEAST_FRESH);
    g_autofree char *label = text_for_terminal(pool->label);
    g_autofree char *time = progress_clock_text(trials * trial_ns);
    fprintf(out, "The simulation chooses %s. If all agree, %s that takes %d trials, or about %s.\n",
            label, is_majority ? "checking" : "confirming", trials, time);
}

void tuning_print_notes(const struct tuning *tuning, FILE *out)
{
    const struct candidate *first = candidate_at(tuning, 0);
    note_cpus(tuning, out);
    if (tuning->search.winner)
        note_finalist(tuning, tuning->search.winner, out);
    if (!tuning->not_simulated || !first->plan_case->traits.paced)
        return;
    bool is_long =
        first->plan_case->traits.replays && first->case_pool->length.paced_ns > LONG_TRIAL_NS;
    fprintf(out, "poolbench: note: the simulation is left out: %s%s\n", tuning->not_simulated,
            is_long ? ". Each trial replays the whole trace; busiest=1min would take a part" : "");
}

void tuning_print_trials(const struct tuning *tuning, FILE *out)
{
    const struct candidates *pools = &tuning->pools;
    double screening_ns = 0, longest_ns = 0;
    for (guint i = 0; i < pools->all->len; i++) {
        const struct candidate *pool = candidate_at(tuning, i);
        g_autofree char *label = text_for_terminal(pool->label);
        if (pool->status == SEARCH_HOPELESS) {
            fprintf(out, "%-56s no trial: offered %.1f times what it can do\n", label,
                    pool->offered_load);
            continue;
        }
        double trial_ns = estimate_trial_ns(pool->case_pool, false);
        if (pool->settling_tasks)
            trial_ns += 1e9 * (double)pool->settling_tasks /
                        traffic_mean_rate(&pool->case_pool->setting.params);
        g_autofree char *each = units_duration(trial_ns);
        fprintf(out, "%-56s %-8s a trial, pin %s\n", label, each,
                pool->plan_case->placement->policy);
        screening_ns += (EVIDENCE_MOST_SCREENING + 1) * trial_ns / 2;
        longest_ns = fmax(longest_ns, trial_ns);
    }
    if (pools->left_out) {
        g_autofree char *name = text_for_terminal(pools->first_left_out->name);
        g_autofree char *reason = text_for_terminal(pools->first_left_out->unsupported);
        fprintf(out, "Left out, since they cannot run: %u, such as %s: %s\n", pools->left_out, name,
                reason);
    }
    g_autofree char *screening = progress_clock_text(screening_ns);
    g_autofree char *least = progress_clock_text(EVIDENCE_LEAST_FRESH * longest_ns);
    g_autofree char *most = progress_clock_text(tuning->search.rounds * longest_ns);
    fprintf(out,
            "\nThey are tried in this order until one is confirmed. Screening all takes about %s,\n"
            "and a confirmation from %s to %s.\n",
            screening, least, most);
}
