#include "harness/catalog/sanitizer.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

static const struct sanitizer {
    const char *flag, *symbol, *runtime;
} sanitizers[] = {{"address", "__asan_init", "asan"}, {"thread", "__tsan_init", "tsan"}};

static bool mentions(GMappedFile *file, const char *text)
{
    size_t size = g_mapped_file_get_length(file);
    return size > 0 && memmem(g_mapped_file_get_contents(file), size, text, strlen(text));
}

char *sanitizer_advice(const char *path)
{
    /* Opening a pipe would block. */
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    for (size_t i = 0; file && i < G_N_ELEMENTS(sanitizers); i++) {
        const struct sanitizer *sanitizer = &sanitizers[i];
        if (!mentions(file, sanitizer->symbol) || dlsym(RTLD_DEFAULT, sanitizer->symbol))
            continue;
        return g_strdup_printf("the plug-in was built with -fsanitize=%s, whose runtime must load "
                               "first; if gcc built it, put LD_PRELOAD=$(gcc "
                               "-print-file-name=lib%s.so) before the command; else build "
                               "poolbench with its compiler and -DPOOLBENCH_SANITIZE=%s",
                               sanitizer->flag, sanitizer->runtime, sanitizer->flag);
    }
    return NULL;
}
