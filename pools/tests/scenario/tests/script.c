/* Seeded properties of the parser. g_test prints the seed, and --seed replays it. */
#include "pools/tests/scenario/script.h"

#include <string.h>

#define PICK(...) pick((const char *const[]){__VA_ARGS__, NULL})

static const char *pick(const char *const *choices)
{
    return choices[g_test_rand_int_range(0, (int)g_strv_length((char **)choices))];
}

/* Spells an op from its fields alone. */
static char *spell(const struct op *op)
{
    static const char *const queues[] = {"linked", "array", "sync"};
    static const char *const policies[] = {"abort", "caller", "discard", "oldest"};
    static const char *const names[] = {
        "scenario s", "new",     "exec",          "submit",          "release",
        "fail",       "cancel",  "remove",        "purge",           "prestart",
        "set core",   "set max", "set keepalive", "set coretimeout", "shutdown",
        "shutdownnow"};
    const struct pool_config *config = &op->config;
    int64_t ns = op->kind == OP_NEW ? config->keepalive_ns : op->value;
    const char *keepalive = ns == 0 ? "zero" : ns == 100000 ? "short" : "long";

    GString *text = g_string_new(names[op->kind]);
    if (op->kind == OP_NEW) {
        g_string_append_printf(text, " %d %d %s %s", config->core, config->max, keepalive,
                               queues[config->queue]);
        if (config->capacity != POOL_UNBOUNDED)
            g_string_append_printf(text, ":%d", config->capacity);
        g_string_append_printf(text, " %s", policies[config->reject]);
    }
    if (op->kind >= OP_EXEC && op->kind <= OP_REMOVE)
        g_string_append_printf(text, " %d", op->task);
    if (op->kind == OP_SET_KEEPALIVE)
        g_string_append_printf(text, " %s", keepalive);
    else if (op->kind == OP_CANCEL || (op->kind >= OP_SET_CORE && op->kind <= OP_SET_CORE_TIMEOUT))
        g_string_append_printf(text, " %" G_GINT64_FORMAT, op->value);
    return g_string_free(text, false);
}

static int any_number(void)
{
    return g_test_rand_int_range(-999999999, 1000000000) >> g_test_rand_int_range(0, 30);
}

static void add_op(GString *text, int *tasks)
{
    int dice = *tasks == 0 ? 0 : g_test_rand_int_range(0, 6);
    int task = g_test_rand_int_range(0, MAX(*tasks, 1));
    if (dice == 0)
        g_string_append_printf(text, "%s %d\n", PICK("exec", "submit"), (*tasks)++);
    else if (dice == 1)
        g_string_append_printf(text, "%s %d\n", PICK("release", "fail", "remove"), task);
    else if (dice == 2)
        g_string_append_printf(text, "cancel %d %s\n", task, PICK("0", "1"));
    else if (dice == 3)
        g_string_append_printf(text, "set %s %d\n", PICK("core", "max"), any_number());
    else if (dice == 4)
        g_string_append_printf(text, "set %s\n",
                               PICK("keepalive zero", "keepalive short", "keepalive long",
                                    "coretimeout 0", "coretimeout 1"));
    else
        g_string_append_printf(text, "%s\n", PICK("purge", "prestart", "shutdown", "shutdownnow"));
}

static GString *any_script(void)
{
    GString *text = g_string_new(NULL);
    for (int scenario = 0; scenario < 3; scenario++) {
        g_string_append_printf(
            text, "scenario s\nnew %d %d %s %s\n", any_number(), any_number(),
            PICK("zero", "short", "long"),
            PICK("linked abort", "linked:7 oldest", "array:12 discard", "sync caller"));
        for (int ops = g_test_rand_int_range(0, 12), tasks = 0; ops > 0; ops--)
            add_op(text, &tasks);
    }
    return text;
}

/* Returns the same script as another editor or author might have saved it. */
static GString *disguise(const char *clean)
{
    GString *text = g_string_new(PICK("", "\xef\xbb\xbf"));
    for (; *clean; clean++) {
        if (*clean == ' ')
            g_string_append(text, PICK(" ", "\t", "  \t "));
        else if (*clean != '\n')
            g_string_append_c(text, *clean);
        else
            g_string_append_printf(text, "%s%s", PICK("", " ", "# exec 0", "\t# caf\xe9"),
                                   clean[1] ? PICK("\n", "\r\n", "\r", "\n\n  ", "\r\n#\r\n")
                                            : PICK("", "\n", "\r"));
    }
    return text;
}

/* Returns the ops up to the first error, spelled from their fields. */
static GString *parse(GString *text, GError **error)
{
    GString *ops = g_string_new(NULL);
    struct script script = {.input = fmemopen(text->str, text->len, "r")};
    for (struct op op; script_next(&script, &op, error);) {
        g_autofree char *spelled = spell(&op);
        g_string_append_printf(ops, "%s\n", spelled);
        if (op.kind >= OP_EXEC && op.kind <= OP_REMOVE)
            g_assert_true(op.task >= 0 && op.task < script.tasks);
    }
    fclose(script.input);
    script_clear(&script);
    return ops;
}

static void test_round_trip(void)
{
    for (int round = 0; round < 300; round++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GString) clean = any_script(), text = disguise(clean->str);
        g_autoptr(GString) ops = parse(text, &error);
        g_assert_no_error(error);
        g_assert_cmpstr(ops->str, ==, clean->str);
    }
}

/* One damaged byte leaves the lines before it as they were, and any message printable. */
static void test_damage(void)
{
    int refused = 0;
    for (int round = 0; round < 1000; round++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GString) text = any_script();
        int place = g_test_rand_int_range(0, (int)text->len);
        const char *line_end = memrchr(text->str, '\n', place);
        g_autofree char *intact = g_strndup(text->str, line_end ? line_end - text->str : 0);
        text->str[place] = (char)g_test_rand_int_range(0, 256);

        g_autoptr(GString) ops = parse(text, &error);
        g_assert_true(g_str_has_prefix(ops->str, intact));
        refused += error != NULL;
        for (const char *c = error ? error->message : ""; *c; c++)
            g_assert_true(g_ascii_isprint(*c));
    }
    g_assert_cmpint(refused, >, 500);
}

static void test_task_limit(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = g_string_new("scenario s\nnew 1 1 long linked abort\n");
    for (int i = 0; i < SCRIPT_MAX_TASKS; i++)
        g_string_append_printf(text, "exec %d\n", i);
    g_autofree char *allowed = g_strdup(text->str);
    g_string_append_printf(text, "exec %d\n", SCRIPT_MAX_TASKS);
    g_autoptr(GString) ops = parse(text, &error);
    g_assert_error(error, SCRIPT_ERROR, 0);
    g_assert_true(g_str_equal(ops->str, allowed));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/script/round-trip", test_round_trip);
    g_test_add_func("/script/damage", test_damage);
    g_test_add_func("/script/task-limit", test_task_limit);
    return g_test_run();
}
