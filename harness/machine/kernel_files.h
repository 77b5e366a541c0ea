/* Reads the small files of /proc and /sys. */
#ifndef HARNESS_MACHINE_KERNEL_FILES_H
#define HARNESS_MACHINE_KERNEL_FILES_H

/* Returns "" if the file cannot be read. Free the text with g_free. */
char *kernel_text(const char *folder, const char *name);
/* Both functions return the number that follows the label, or NAN if there is none. The first
 * searches a text, and the second a file. */
double kernel_number_after(const char *text, const char *label);
double kernel_number(const char *folder, const char *name, const char *label);

#endif
