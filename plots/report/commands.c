/* Writes the report's section that gives the command to repeat each run. */
#include "plots/report/parts.h"

/* Returns the saved command with the run's seed added. The options that name, overwrite or resume
 * the result file are removed. Each word keeps its own quoting. */
static char *repeat_command(const struct result_set *set)
{
    static const char *const dropped[] = {"--force", "--resume", NULL};
    g_autoptr(GRegex) word_pattern = g_regex_new("(?:'[^']*+'|\\\\.|\\S)++", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *saved = facts_text(&set->run->run, "command");
    g_regex_match(word_pattern, saved ? saved : "", 0, &match);
    GString *command = g_string_new(NULL);
    bool names_output = false, has_seed = false;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        bool is_output = names_output || g_str_has_prefix(word + (*word == '\''), "--output=");
        names_output = !is_output && (g_str_equal(word, "-o") || g_str_equal(word, "--output"));
        has_seed |= g_str_has_prefix(word, "--seed");
        if (!is_output && !names_output && !g_strv_contains(dropped, word))
            g_string_append_printf(command, "%s%s", command->len ? " " : "", word);
    }
    const char *seed = facts_text(&set->run->run, "seed");
    if (seed && !has_seed && g_str_has_prefix(command->str, "poolbench run") &&
        g_ascii_string_to_unsigned(seed, 10, 0, G_MAXUINT64, NULL, NULL))
        g_string_append_printf(command, " --seed %s", seed);
    return g_string_free(command, FALSE);
}

void report_add_commands(struct report *report)
{
    const GPtrArray *sets = report->source->sets;
    html_add(report->html, "<section id=repeat>\n<h2>Repeat the run</h2>\n");
    for (guint file = 0; file < sets->len; file++) {
        g_autofree char *command = repeat_command(result_set_at(sets, file));
        report_add_file_heading(report, file);
        if (*command)
            html_add(report->html, "<pre>%s</pre>\n", command);
        else
            html_add(report->html, "<p>The file does not record its command.</p>\n");
    }
    html_add(report->html, "<p class=quiet>A suite file, a trace or a plug-in that a command names "
                           "is not part of this report.</p>\n</section>\n");
}
