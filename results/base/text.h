/* Escapes a user's text for the place where it is shown. Free each result with g_free. */
#ifndef RESULTS_BASE_TEXT_H
#define RESULTS_BASE_TEXT_H

#include <glib.h>
#include <stdbool.h>

/* Valid UTF-8 on one line, with control and direction characters spelled out, as in \x1b. */
char *text_for_terminal(const char *text);
char *text_for_markdown(const char *text);
char *text_for_latex(const char *text);
char *text_for_html(const char *text);
/* One cell, quoted if need be, that a spreadsheet does not take for a formula. */
char *text_for_csv(const char *text);
/* One word, quoted only if a shell needs that. */
char *text_for_shell(const char *text);

/* The terminal columns that valid UTF-8 takes. */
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

#endif
