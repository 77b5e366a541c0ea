/* Escapes a user's text for the place where it is shown, and builds lists and sentences. Free each
 * returned string with g_free. */
#ifndef RESULTS_BASE_TEXT_H
#define RESULTS_BASE_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* Returns the text as one line of valid UTF-8. Control and text-direction characters become escapes
 * such as \x1b. */
char *text_for_terminal(const char *text);
char *text_for_markdown(const char *text);
char *text_for_latex(const char *text);
char *text_for_html(const char *text);
/* Returns the text as one CSV cell, quoted if necessary. The cell is escaped so that a spreadsheet
 * does not take it for a formula. */
char *text_for_csv(const char *text);
/* Returns the text as one shell word, quoted only if necessary. */
char *text_for_shell(const char *text);

/* Returns the number of terminal columns that the text takes. The text must be valid UTF-8. */
int text_width(const char *text);
double text_character_width(gunichar c);

/* A text list is a GPtrArray of strings. A list from text_list_new frees its strings. */
GPtrArray *text_list_new(void);
/* Adds a newly formatted string, which the list must free. */
void text_list_addf(GPtrArray *list, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds `text` itself, not a copy, unless the list already has an equal string. */
void text_list_add_once(GPtrArray *list, const char *text);
bool text_list_has(const GPtrArray *list, const char *text);
/* Returns the items as "a, b and c". */
char *text_list_join(const GPtrArray *items);

static inline const char *text_list_at(const GPtrArray *list, guint index)
{
    return list->pdata[index];
}

/* Returns the ending for a counted noun: "" if `count` is 1, and otherwise "s". */
const char *text_plural(double count);
/* Appends "1 case" or "2 cases". */
void text_append_count(GString *text, size_t count, const char *noun);
/* Appends "a", "a and b" or "a, b and c", using `conjunction` in place of "and". */
void text_append_list(GString *text, const GPtrArray *items, const char *conjunction);
/* Appends the formatted words, after a space unless `text` is empty. */
void text_append_words(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Like text_append_words, but gives `words` a capital letter. */
void text_start_sentence(GString *text, const char *words);
/* Appends the formatted words, after "; " unless `text` is empty. */
void text_append_clause(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Frees `text`, and adds its contents to `list` unless they are empty. `text` may be NULL. */
void text_move_to_list(GString *text, GPtrArray *list);

#endif
