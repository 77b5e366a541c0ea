/* Reads the small files of /proc and /sys. */
#ifndef HARNESS_MACHINE_KERNEL_FILES_H
#define HARNESS_MACHINE_KERNEL_FILES_H

/* Returns "" if the file cannot be read. Free the text with g_free. */
char *kernel_text(const char *folder, const char *name);
/* The number that follows the label, in a text or in a file; NAN if there is none. */
double kernel_number_after(const char *text, const char *label);
double kernel_number(const char *folder, const char *name, const char *label);

#endif
