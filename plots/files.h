/* Writes figures and reports into the user's folder. */
#ifndef PLOTS_FILES_H
#define PLOTS_FILES_H

#include "plots/gnuplot.h"

bool files_make_folder(const char *folder, GError **error);
/* Replaces FOLDER/NAME.EXTENSION whole. */
bool files_write(const char *folder, const char *name, const char *extension, const char *text,
                 GError **error);

/* Writes NAME.gp, NAME.csv and, for a bare chart, its caption as NAME.txt. */
bool files_write_chart(const struct chart *chart, const char *folder, enum image_format format,
                       GError **error);
/* Runs the script that files_write_chart wrote. */
bool files_draw_chart(const struct chart *chart, const char *folder, GError **error);

#endif
