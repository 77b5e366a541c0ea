#include "pools/tests/scenario/script.h"

#include <errno.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_DIGITS 9

static const struct form {
    const char *name;
    enum op_kind kind;
    unsigned arguments;
    const char *usage;
} forms[] = {
    {"new", OP_NEW, 5, "new CORE MAX KEEPALIVE QUEUE POLICY"},
    {"exec", OP_EXEC, 1, "exec ID"},
    {"submit", OP_SUBMIT, 1, "submit ID"},
    {"release", OP_RELEASE, 1, "release ID"},
    {"fail", OP_FAIL, 1, "fail ID"},
    {"cancel", OP_CANCEL, 2, "cancel ID FLAG"},
    {"remove", OP_REMOVE, 1, "remove ID"},
    {"purge", OP_PURGE, 0, "purge"},
    {"prestart", OP_PRESTART, 0, "prestart"},
    {"set", OP_SET_CORE, 2, "set SETTING VALUE"},
    {"shutdown", OP_SHUTDOWN, 0, "shutdown"},
    {"shutdownnow", OP_SHUTDOWN_NOW, 0, "shutdownnow"},
    {0},
};

/* Lines */

/* A line ends at LF, CR or CRLF. Returns false at the end of the input, or on an error. */
static bool read_line(struct script *script, GString *line, GError **error)
{
    int byte;
    script->line++;
    g_string_truncate(line, 0);
    while ((byte = getc(script->input)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0')
            return script_error(error, "a NUL byte; save the file as UTF-8 text");
        if (line->len == SCRIPT_MAX_LINE)
            return script_error(error, "longer than %d bytes; write one op to a line",
                                SCRIPT_MAX_LINE);
        g_string_append_c(line, (char)byte);
    }
    if (byte == '\r' && (byte = getc(script->input)) != '\n')
        ungetc(byte, script->input);
    if (ferror(script->input))
        return script_error(error, "cannot read the input: %s", g_strerror(errno));
    return byte != EOF || line->len > 0;
}

/* Skips byte order marks on any line, because concatenated files have one at the start of each
 * part. */
static char **split_words(char *line)
{
    if (g_str_has_prefix(line, BYTE_ORDER_MARK))
        line += strlen(BYTE_ORDER_MARK);
    line[strcspn(line, "#")] = '\0';
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char *word; (word = strsep(&line, " \t\v\f"));)
        if (*word)
            g_strv_builder_add(words, word);
    return g_strv_builder_end(words);
}

/* Words are echoed, so they must be safe for a terminal. */
static bool check_printable(const char *text, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL))
        return script_error(error, "not valid UTF-8; save the file as UTF-8 text");
    for (; *text; text = g_utf8_next_char(text))
        if (g_unichar_iscntrl(g_utf8_get_char(text)))
            return script_error(error, "the control character U+%04X; delete it",
                                g_utf8_get_char(text));
    return true;
}

/* Arguments */

/* Returns the word's index in a list that ends with NULL, or -1. */
static int find_word(const char *word, const char *const *list)
{
    for (int i = 0; list[i]; i++)
        if (g_str_equal(word, list[i]))
            return i;
    return -1;
}

static bool parse_number(const char *word, int *number, GError **error)
{
    const char *digits = word + (*word == '-');
    size_t count = strspn(digits, "0123456789");
    if (count == 0 || count > MAX_DIGITS || digits[count])
        return script_error(error, "not a number: %s; use up to %d decimal digits", word,
                            MAX_DIGITS);
    *number = (int)g_ascii_strtoll(word, NULL, 10);
    return true;
}

static bool parse_flag(const char *word, int64_t *flag, GError **error)
{
    *flag = find_word(word, (const char *const[]){"0", "1", NULL});
    return *flag >= 0 || script_error(error, "expected 0 or 1, not %s", word);
}

static bool parse_keepalive(const char *word, int64_t *ns, GError **error)
{
    static const int64_t durations[] = {0, 100000, INT64_C(3600000000000)};
    int found = find_word(word, (const char *const[]){"zero", "short", "long", NULL});
    if (found < 0)
        return script_error(error, "keep-alive must be zero, short or long, not %s", word);
    *ns = durations[found];
    return true;
}

static bool parse_queue(const char *word, struct pool_config *config, GError **error)
{
    if (g_str_equal(word, "sync"))
        config->queue = POOL_QUEUE_HANDOFF;
    else if (g_str_has_prefix(word, "array:"))
        config->queue = POOL_QUEUE_ARRAY;
    else if (g_str_equal(word, "linked") || g_str_has_prefix(word, "linked:"))
        config->queue = POOL_QUEUE_LINKED;
    else
        return script_error(error, "unknown queue %s; use linked, linked:N, array:N or sync", word);
    const char *colon = strchr(word, ':');
    return !colon || parse_number(colon + 1, &config->capacity, error);
}

static bool parse_policy(const char *word, struct pool_config *config, GError **error)
{
    static const enum pool_reject policies[] = {POOL_ABORT, POOL_CALLER_RUNS, POOL_DISCARD,
                                                POOL_DISCARD_OLDEST};
    int found =
        find_word(word, (const char *const[]){"abort", "caller", "discard", "oldest", NULL});
    if (found < 0)
        return script_error(error, "unknown policy %s; use abort, caller, discard or oldest", word);
    config->reject = policies[found];
    if (config->queue == POOL_QUEUE_HANDOFF && config->reject == POOL_DISCARD_OLDEST)
        return script_error(error, "sync with oldest overflows the stack when saturated; "
                                   "use another queue or policy");
    return true;
}

/* Ops */

static bool parse_new(char **words, struct pool_config *config, GError **error)
{
    *config = pool_config_default(1);
    return parse_number(words[1], &config->core, error) &&
           parse_number(words[2], &config->max, error) &&
           parse_keepalive(words[3], &config->keepalive_ns, error) &&
           parse_queue(words[4], config, error) && parse_policy(words[5], config, error);
}

static bool parse_setter(char **words, struct op *op, GError **error)
{
    static const enum op_kind kinds[] = {OP_SET_CORE, OP_SET_MAX, OP_SET_KEEPALIVE,
                                         OP_SET_CORE_TIMEOUT};
    int found =
        find_word(words[1], (const char *const[]){"core", "max", "keepalive", "coretimeout", NULL});
    if (found < 0)
        return script_error(error, "unknown setting %s; use core, max, keepalive or coretimeout",
                            words[1]);
    op->kind = kinds[found];
    if (op->kind == OP_SET_KEEPALIVE)
        return parse_keepalive(words[2], &op->value, error);
    if (op->kind == OP_SET_CORE_TIMEOUT)
        return parse_flag(words[2], &op->value, error);
    int number = 0;
    bool parsed = parse_number(words[2], &number, error);
    op->value = number;
    return parsed;
}

static bool parse_next_task(struct script *script, const char *word, int *task, GError **error)
{
    if (!parse_number(word, task, error))
        return false;
    if (*task != script->tasks)
        return script_error(error, "next task id is %d", script->tasks);
    if (script->tasks++ == SCRIPT_MAX_TASKS)
        return script_error(error, "more than %d tasks; start another scenario", SCRIPT_MAX_TASKS);
    return true;
}

static bool parse_known_task(struct script *script, const char *word, int *task, GError **error)
{
    return parse_number(word, task, error) &&
           ((*task >= 0 && *task < script->tasks) ||
            script_error(error, "no such task: %d; use the id of an earlier exec or submit",
                         *task));
}

static bool parse_arguments(struct script *script, char **words, struct op *op, GError **error)
{
    switch (op->kind) {
    case OP_NEW:
        script->has_pool = true;
        return parse_new(words, &op->config, error);
    case OP_EXEC:
    case OP_SUBMIT:
        return parse_next_task(script, words[1], &op->task, error);
    case OP_RELEASE:
    case OP_FAIL:
    case OP_REMOVE:
        return parse_known_task(script, words[1], &op->task, error);
    case OP_CANCEL:
        return parse_known_task(script, words[1], &op->task, error) &&
               parse_flag(words[2], &op->value, error);
    case OP_SET_CORE:
        return parse_setter(words, op, error);
    default:
        return true;
    }
}

static bool parse_op(struct script *script, char **words, struct op *op, GError **error)
{
    unsigned arguments = g_strv_length(words) - 1;
    bool is_heading = g_str_equal(words[0], "scenario");
    if (is_heading ? arguments != 1 : !script->in_scenario)
        return script_error(error, "expected: scenario NAME");
    if (is_heading) {
        *op = (struct op){.kind = OP_SCENARIO};
        script->in_scenario = true;
        script->has_pool = false;
        script->tasks = 0;
        return true;
    }

    const struct form *form = forms;
    while (form->name && !g_str_equal(form->name, words[0]))
        form++;
    if (!form->name)
        return script_error(
            error, "unknown op %s; docs/architecture.md lists them, all in lower case", words[0]);
    if (script->has_pool == (form->kind == OP_NEW))
        return script_error(error, "new must come first, and once");
    if (arguments != form->arguments)
        return script_error(error, "wrong number of arguments; expected: %s", form->usage);
    *op = (struct op){.kind = form->kind};
    return parse_arguments(script, words, op, error);
}

bool script_next(struct script *script, struct op *op, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    while (read_line(script, line, error)) {
        g_auto(GStrv) words = split_words(line->str);
        if (!words[0])
            continue;
        g_free(script->text);
        script->text = g_strjoinv(" ", words);
        return check_printable(script->text, error) && parse_op(script, words, op, error);
    }
    return false;
}

void script_clear(struct script *script)
{
    g_clear_pointer(&script->text, g_free);
}
