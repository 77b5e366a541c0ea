#include "harness/run/resume.h"

#include "results/base/error.h"
#include "results/file/context_json.h"
#include "results/file/reader.h"

#include <math.h>
#include <string.h>

/* Returns whether exactly the pools that the suite expects to fail have failed. This decides the
 * run's exit status. */
static bool went_as_expected(const struct result_set *set, const struct plan *plan)
{
    g_autoptr(GHashTable) to_fail = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan_case_at(plan, i);
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = case_pool_at(plan_case, j);
            if (case_pool->expected)
                g_hash_table_add(to_fail, case_pool->name);
        }
    }
    bool any_ran = false;
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *result_case = set->cases->pdata[i];
        for (guint j = 0; j < result_case->results->len; j++) {
            const struct result_pool *result = result_case->results->pdata[j];
            if (result_pool_failed(result)
                    ? !result->failure.expected
                    : result->rounds > 0 && g_hash_table_contains(to_fail, result->name))
                return false;
            any_ran |= result->rounds > 0 || result_pool_failed(result);
        }
    }
    return any_ran;
}

bool resume_find(const char *path, struct resumed_run *run, GError **error)
{
    *run = (struct resumed_run){.state = RESUME_NOTHING};
    g_autofree char *journal_path = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    /* A journal with no whole line is from a run that died before it had saved anything. */
    g_autoptr(GMappedFile) journal = g_file_test(journal_path, G_FILE_TEST_IS_REGULAR)
                                         ? g_mapped_file_new(journal_path, false, NULL)
                                         : NULL;
    size_t length = journal ? g_mapped_file_get_length(journal) : 0;
    bool has_journal = length && memchr(g_mapped_file_get_contents(journal), '\n', length);
    if (!has_journal && !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    struct result_set *set = result_set_load(has_journal ? journal_path : path, error);
    if (!set)
        return false;
    bool complete = result_set_complete(set);
    *run = (struct resumed_run){has_journal ? RESUME_UNFINISHED : RESUME_FINISHED, set, false};
    if (!set->run->format)
        return input_error(error, "'%s' is not from poolbench; give -o another name", path);
    return has_journal || complete ||
           input_error(error,
                       "cannot resume without '%s'; put it back, or start again with --force",
                       journal_path);
}

GStrv resume_command(const struct resumed_run *run, const char *path, GError **error)
{
    const char *command = run->set ? facts_text(&run->set->run->run, "command") : NULL;
    GStrv words = NULL;
    if (command && g_shell_parse_argv(command, NULL, &words, NULL) && words[1])
        return words;
    g_strfreev(words);
    g_set_error(error, INPUT_ERROR, 0,
                "there is no run in '%s' to resume; check -o, or give the run's suite and options",
                path);
    return NULL;
}

static int64_t saved_ns(double value)
{
    return value > 0 && value < 0x1p62 ? (int64_t)value : 0;
}

/* Copies the saved rounds, horizon and budget. Planning again might give other values: they depend
 * on timings taken while planning, and an earlier --resume may have raised them. */
static void adopt_limits(const struct run_context *saved, struct plan *plan,
                         struct stopping_rule *rule)
{
    int64_t horizon_ns = 0;
    for (guint i = 0; i < MIN(plan->cases->len, saved->plan->len); i++) {
        const struct planned_case *planned = &g_array_index(saved->plan, struct planned_case, i);
        struct plan_case *plan_case = plan_case_at(plan, i);
        if (!plan_case->rounds_is_set)
            plan_case->rounds = CLAMP(planned->rounds, 1, MAX_ROUNDS);
        plan_case->max_rounds = CLAMP(planned->max_rounds, plan_case->rounds, MAX_ROUNDS);
        if (!plan_case->setting.time_is_set)
            horizon_ns = MAX(horizon_ns, saved_ns(planned->horizon_ns));
    }
    if (rule->strict && horizon_ns)
        plan_limit_horizon(plan, horizon_ns);
    rule->added_ns = saved_ns(facts_number(&saved->options, "added_budget_ns"));
    if (rule->added_ns || !rule->strict)
        rule->budget_ns = saved_ns(facts_number(&saved->options, "budget_ns"));
    rule->strict |= rule->added_ns != 0;
    rule->chosen |= rule->strict;
}

bool resume_adopt(struct resumed_run *run, const char *path, struct plan *plan,
                  const struct topology *topology, bool seed_given, struct run_basis *basis,
                  GError **error)
{
    static const char *const keys[] = {"host_name", "machine",   "format", "version",
                                       "build",     "options",   "seed",   "plan",
                                       "plugins",   "libraries", "traces", NULL};
    static const char *const meanings[G_N_ELEMENTS(keys)] = {
        "machine", "machine",   "release",
        "build",   "build",     "plan",
        "plan",    "plan",      "build of a plug-in",
        "library", "trace file"};
    const struct run_context *saved = run->set->run;
    const char *seed = facts_text(&saved->run, "seed");
    basis->speed = speed_recall(&saved->calibration);
    if (!(basis->speed.steps_per_us > 0) || !seed)
        return input_error(error, "'%s' has no calibration or seed; start again with --force",
                           path);
    if (!seed_given)
        basis->seed = g_ascii_strtoull(seed, NULL, 10);

    adopt_limits(saved, plan, &basis->stopping);
    struct run_context *context = record_context(plan, topology, basis);
    size_t which = 0;
    g_autofree char *difference = context_difference(saved, context, keys, &which);
    run_context_free(context);
    if (difference)
        return input_error(
            error,
            "cannot resume '%s' with a different %s: %s. Resume it as it began (%s), or "
            "start a new run",
            path, meanings[which], difference, facts_text(&saved->run, "command"));
    run->any_failed = !went_as_expected(run->set, plan);
    return true;
}

static int64_t elapsed_ns(const struct result_set *set)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    result_set_list_pools(set, pools);
    double latest_ns = 0;
    for (guint i = 0; i < pools->len; i++) {
        g_autoptr(GArray) ends = result_pool_values(pools->pdata[i], METRIC_RUN_ELAPSED_NS);
        if (ends->len)
            latest_ns =
                fmax(latest_ns, g_array_index(ends, struct round_value, ends->len - 1).value);
    }
    return saved_ns(latest_ns);
}

void resume_extend(struct resumed_run *run, int64_t more_ns, struct plan *plan,
                   struct stopping_rule *rule)
{
    struct run_context *saved = run->set->run;
    stopping_extend(rule, elapsed_ns(run->set), more_ns, plan);
    facts_put_count(&saved->options, "budget_ns", rule->budget_ns);
    facts_put_count(&saved->options, "added_budget_ns", rule->added_ns);
    for (guint i = 0; i < plan->cases->len; i++)
        g_array_index(saved->plan, struct planned_case, i).max_rounds =
            plan_case_at(plan, i)->max_rounds;
    saved->unfinished = true;
    run->state = RESUME_UNFINISHED;
}
