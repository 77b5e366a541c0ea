#include "pools/tests/explore/explorer.h"

#include <inttypes.h>
#include <string.h>

enum { SEARCH_LIMIT = 1000000 };

static const struct script *const script_lists[] = {
    executor_scripts,  admission_scripts, shedding_scripts,     future_scripts,
    sync_scripts,      steal_scripts,     steal_future_scripts, ring_scripts,
    fork_join_scripts, fault_scripts,     litmus_scripts,       detector_scripts,
};

static void add_case(GArray *cases, const struct script *script, struct subject subject,
                     struct flavour flavour)
{
    struct explore_case test = {.script = script, .subject = subject, .flavour = flavour};
    g_snprintf(test.name, sizeof test.name, "%s%s%s%s%s", script->name, subject.name ? "/" : "",
               subject.name ? subject.name : "", flavour.name ? "/" : "",
               flavour.name ? flavour.name : "");
    g_array_append_val(cases, test);
}

static void add_flavours(GArray *cases, const struct script *script, struct subject subject)
{
    if (!script->flavours)
        add_case(cases, script, subject, (struct flavour){0});
    for (const struct flavour *flavour = script->flavours; flavour && flavour->name; flavour++)
        add_case(cases, script, subject, *flavour);
}

GArray *explorer_cases(void)
{
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(struct explore_case));
    for (size_t list = 0; list < G_N_ELEMENTS(script_lists); list++) {
        for (const struct script *script = script_lists[list]; script->name; script++) {
            if (!script->subjects)
                add_flavours(cases, script, (struct subject){0});
            for (const struct subject *each = script->subjects; each && each->name; each++)
                add_flavours(cases, script, *each);
        }
    }
    return cases;
}

static void run_script(const void *test)
{
    ((const struct explore_case *)test)->script->run(test);
}

struct sim_outcome explorer_run(const struct explore_case *test, uint64_t seed)
{
    sim_select_mutant(test->subject.name);
    return sim_run(run_script, test, seed, test->script->faults);
}

static bool is_finding(const struct sim_outcome *outcome, const char *finding)
{
    if (g_str_has_prefix(finding, WEAK_ONLY))
        return outcome->weak_memory &&
               g_str_has_prefix(outcome->failure, finding + strlen(WEAK_ONLY));
    return g_str_has_prefix(outcome->failure, finding);
}

struct exploration explorer_explore(const struct explore_case *test, uint64_t first_seed,
                                    uint64_t schedules)
{
    const char *finding = test->subject.finding;
    struct exploration result = {.passed = true};
    while (result.passed && (result.schedules < schedules ||
                             (finding && !result.findings && result.schedules < SEARCH_LIMIT))) {
        uint64_t seed = first_seed + result.schedules++;
        struct sim_outcome outcome = explorer_run(test, seed);
        if (!outcome.failure[0])
            continue;
        result.passed = finding && is_finding(&outcome, finding);
        if (!result.passed || result.findings++ == 0) {
            result.seed = seed;
            result.outcome = outcome;
        }
    }
    if (finding && !result.findings)
        result.passed = false;
    return result;
}

char *explorer_report(const struct explore_case *test, const struct exploration *result,
                      const char *program)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%-52s %9" PRIu64 " schedules  %s", test->name, result->schedules,
                    result->passed ? "ok" : "FAILED");
    if (result->passed && result->findings)
        g_string_append_printf(text, ", found as required in %" PRIu64, result->findings);
    g_string_append_c(text, '\n');

    const struct sim_outcome *outcome = &result->outcome;
    if (outcome->failure[0])
        g_string_append_printf(
            text,
            "  %s\n  seed %" PRIu64 ", %s memory, step %" PRIu64 ", trace %016" PRIx64
            "\n  replay: %s %s --seed %" PRIu64 " --schedules 1\n",
            outcome->failure, result->seed, outcome->weak_memory ? "weak" : "sequential",
            outcome->steps, outcome->trace, program, test->name, result->seed);
    else if (!result->passed)
        g_string_append_printf(text, "  no schedule showed \"%s\"\n", test->subject.finding);
    return g_string_free(text, FALSE);
}
