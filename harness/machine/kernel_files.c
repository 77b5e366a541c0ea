#include "harness/machine/kernel_files.h"

#include <glib.h>
#include <math.h>
#include <string.h>

char *kernel_text(const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, "/", name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : g_strdup("");
}

double kernel_number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    char *end = NULL;
    double number = at ? g_ascii_strtod(at + strlen(label), &end) : NAN;
    return at && end != at + strlen(label) ? number : NAN;
}

double kernel_number(const char *folder, const char *name, const char *label)
{
    g_autofree char *text = kernel_text(folder, name);
    return kernel_number_after(text, label);
}
