#include "harness/run/resume.h"

#include "results/base/error.h"
#include "results/file/context_json.h"

bool resume_open(const char *path, enum resume_mode mode, struct resumed_run *run, GError **error)
{
    run->writer = result_writer_resume(path, mode, &run->set, error);
    if (!run->writer)
        return false;
    if (!run->set)
        resume_clear(run);
    return true;
}

void resume_clear(struct resumed_run *run)
{
    g_clear_pointer(&run->writer, result_writer_free);
    g_clear_pointer(&run->set, result_set_free);
}

bool resume_is_finished(const struct resumed_run *run)
{
    return run->writer && !result_writer_context(run->writer)->unfinished;
}

bool resume_went_as_expected(const struct resumed_run *run, const struct plan *plan)
{
    bool any_ran = false;
    for (guint i = 0; i < run->set->cases->len; i++) {
        const struct result_case *result_case = result_case_at(run->set, i);
        for (guint j = 0; j < result_case->results->len; j++) {
            const struct result_pool *result = result_pool_at(result_case, j);
            const struct case_pool *case_pool = plan_find_pool(plan, result->name);
            if (result_pool_failed(result) ? !result->failure.expected
                                           : result->rounds > 0 && case_pool && case_pool->expected)
                return false;
            any_ran |= result->rounds > 0 || result_pool_failed(result);
        }
    }
    return any_ran;
}

GStrv resume_command(const struct resumed_run *run, const char *path, GError **error)
{
    const char *command =
        run->writer ? facts_text(&result_writer_context(run->writer)->run, "command") : NULL;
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

/* Returns how far into the run its last saved trial ended. */
static int64_t elapsed_ns(const struct result_set *set)
{
    struct facts last = {0};
    if (set->rows->len)
        result_set_row(set, set->rows->len - 1, &last);
    int64_t elapsed = saved_ns(facts_number(&last, METRIC_RUN_ELAPSED_NS));
    facts_clear(&last);
    return elapsed;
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
    if (rule->budget_from_user && horizon_ns)
        plan_limit_horizon(plan, horizon_ns);
    rule->added_ns = saved_ns(facts_number(&saved->options, "added_budget_ns"));
    if (rule->added_ns || !rule->budget_from_user)
        rule->budget_ns = saved_ns(facts_number(&saved->options, "budget_ns"));
    rule->budget_from_user |= rule->added_ns != 0;
    rule->budget_given |= rule->budget_from_user;
}

bool resume_adopt(struct resumed_run *run, const char *path, struct plan *plan,
                  const struct topology *topology, bool seed_given, struct run_basis *basis,
                  GError **error)
{
    static const char *const keys[] = {"host_name", "machine",   "format", "version",
                                       "build",     "options",   "seed",   "plan",
                                       "plugins",   "libraries", "traces", NULL};
    /* What the error message calls each key. */
    static const char *const meanings[G_N_ELEMENTS(keys)] = {
        "machine", "machine",   "release",
        "build",   "build",     "plan",
        "plan",    "plan",      "build of a plug-in",
        "library", "trace file"};
    const struct run_context *saved = result_writer_context(run->writer);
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
    basis->start -= elapsed_ns(run->set);
    return true;
}

void resume_extend(struct resumed_run *run, int64_t more_ns, struct plan *plan,
                   struct stopping_rule *rule)
{
    struct run_context *saved = result_writer_context(run->writer);
    stopping_extend(rule, elapsed_ns(run->set), more_ns, plan);
    facts_put_count(&saved->options, "budget_ns", rule->budget_ns);
    facts_put_count(&saved->options, "added_budget_ns", rule->added_ns);
    for (guint i = 0; i < plan->cases->len; i++)
        g_array_index(saved->plan, struct planned_case, i).max_rounds =
            plan_case_at(plan, i)->max_rounds;
}
