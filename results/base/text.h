/* Escapes a user's text for the place where it is shown. Free each result with g_free. */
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

/* A text list is a GPtrArray of strings. text_list_add_once does not copy the text, and does
 * nothing if the list already has an equal one. */
bool text_list_has(const GPtrArray *list, const char *text);
void text_list_add_once(GPtrArray *list, const char *text);

static inline const char *text_list_at(const GPtrArray *list, guint index)
{
    return list->pdata[index];
}

/* Appends "a", "a and b" or "a, b and c", using `conjunction` in place of "and". */
void text_append_list(GString *text, const GPtrArray *items, const char *conjunction);
/* Returns the items as "a, b and c". Free the text with g_free. */
char *text_list_join(const GPtrArray *items);
/* Appends "1 case" or "2 cases". */
void text_append_count(GString *text, size_t count, const char *noun);
/* Appends a space if the text is not empty, and then these words with a capital letter. */
void text_start_sentence(GString *text, const char *words);
/* Appends `text` to `sentences` unless it is empty. Frees `text` in either case. */
void text_move_to_list(GString *text, GPtrArray *sentences);

#endif
