#include "harness/run/resume.h"

#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/model/result_set.h"

#include <string.h>

/* Whether the pools failed just as the suite expects, which decides the run's exit status. */
static bool went_as_expected(const struct result_set *set, const struct plan *plan)
{
    g_autoptr(GHashTable) to_fail = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        for (guint j = 0; j < plan_case->pools->len; j++) {
            const struct case_pool *case_pool = plan_case->pools->pdata[j];
            if (case_pool->expected)
                g_hash_table_add(to_fail, case_pool->name);
        }
    }
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *result_case = set->cases->pdata[i];
        for (guint j = 0; j < result_case->results->len; j++) {
            const struct result_pool *result = result_case->results->pdata[j];
            if (result_pool_failed(result)
                    ? !result->expected
                    : result->rounds > 0 && g_hash_table_contains(to_fail, result->name))
                return false;
        }
    }
    return true;
}

bool resume_find(const char *path, struct resumed_run *run, GError **error)
{
    *run = (struct resumed_run){RESUME_NOTHING};
    g_autofree char *journal_path = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    g_autofree char *journal = NULL;
    bool has_journal = g_file_test(journal_path, G_FILE_TEST_IS_REGULAR) &&
                       g_file_get_contents(journal_path, &journal, NULL, NULL) &&
                       strchr(journal, '\n');
    if (!has_journal && !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;

    struct result_set *set = result_set_load(has_journal ? journal_path : path, error);
    if (!set)
        return false;
    bool complete = result_set_complete(set);
    *run = (struct resumed_run){has_journal ? RESUME_UNFINISHED : RESUME_FINISHED,
                                json_object_get(set->context), set, false};
    if (!field_of_type(run->context, "poolbench", json_type_object))
        return input_error(error, "'%s' is not from poolbench; give -o another name", path);
    return has_journal || complete ||
           input_error(error,
                       "cannot resume without '%s'; put it back, or start again with --force",
                       journal_path);
}

GStrv resume_command(const struct resumed_run *run, const char *path, GError **error)
{
    const char *command = field_text(json_object_object_get(run->context, "poolbench"), "command");
    GStrv words = NULL;
    if (command && g_shell_parse_argv(command, NULL, &words, NULL) && words[1])
        return words;
    g_strfreev(words);
    g_set_error(error, INPUT_ERROR, 0,
                "there is no run in '%s' to resume; check -o, or give the run's suite and options",
                path);
    return NULL;
}

static const char *json_text(json_object *value)
{
    return value ? json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE) : "absent";
}

/* The first place at which the two differ, such as "plan[2].rounds was 15 and is now 9"; or NULL.
 * Keys that only a later release records do not count. */
static char *first_difference(const char *place, json_object *then, json_object *now)
{
    char *difference = NULL;
    if (json_object_is_type(then, json_type_object) && json_object_is_type(now, json_type_object)) {
        struct json_object_iter field;
        json_object_object_foreachC(then, field)
        {
            g_autofree char *inner = g_strconcat(place, ".", field.key, NULL);
            if (!difference)
                difference =
                    first_difference(inner, field.val, json_object_object_get(now, field.key));
        }
    } else if (json_object_is_type(then, json_type_array) &&
               json_object_is_type(now, json_type_array) &&
               json_object_is_type(json_object_array_get_idx(now, 0), json_type_object)) {
        size_t length = MAX(json_object_array_length(then), json_object_array_length(now));
        for (size_t i = 0; i < length && !difference; i++) {
            g_autofree char *inner = g_strdup_printf("%s[%zu]", place, i);
            difference = first_difference(inner, json_object_array_get_idx(then, i),
                                          json_object_array_get_idx(now, i));
        }
    } else if (!json_object_equal(then, now)) {
        difference = g_strdup_printf("%s was %.200s and is now %.200s", place, json_text(then),
                                     json_text(now));
    }
    return difference;
}

bool resume_adopt(struct resumed_run *run, const char *path, const struct plan *plan,
                  const struct topology *topology, bool seed_given, struct run_basis *basis,
                  GError **error)
{
    static const char *const must_agree[][2] = {
        {"machine", "machine"},   {"format", "release"},
        {"version", "build"},     {"build", "build"},
        {"options", "plan"},      {"seed", "plan"},
        {"plan", "plan"},         {"plugins", "build of a plug-in"},
        {"libraries", "library"}, {"traces", "trace file"},
    };
    json_object *saved = json_object_object_get(run->context, "poolbench");
    basis->steps_per_us =
        field_number(json_object_object_get(saved, "calibration"), "work_steps_per_us");
    if (!(basis->steps_per_us > 0) || !field_text(saved, "seed"))
        return input_error(error, "'%s' has no calibration or seed; start again with --force",
                           path);
    if (!seed_given)
        basis->seed = g_ascii_strtoull(field_text(saved, "seed"), NULL, 10);

    json_object *context = record_context(plan, topology, basis);
    const char *what = "machine";
    g_autofree char *difference =
        first_difference("host_name", json_object_object_get(run->context, "host_name"),
                         json_object_object_get(context, "host_name"));
    for (size_t i = 0; i < G_N_ELEMENTS(must_agree) && !difference; i++) {
        const char *key = must_agree[i][0];
        what = must_agree[i][1];
        difference = first_difference(
            key, json_object_object_get(saved, key),
            json_object_object_get(json_object_object_get(context, "poolbench"), key));
    }
    json_object_put(context);
    run->any_failed = !went_as_expected(run->set, plan);
    g_clear_pointer(&run->set, result_set_free);
    return !difference ||
           input_error(error,
                       "cannot resume '%s' with a different %s: %s. Resume it as it began (%s), or "
                       "start a new run",
                       path, what, difference, field_text(saved, "command"));
}
