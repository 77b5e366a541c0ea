#include "results/base/read_file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

int read_file_up_to(const char *path, size_t limit, GString *text)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return errno;
    struct stat status;
    int failure = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
                          (size_t)status.st_size > limit
                      ? EFBIG
                      : 0;
    char block[1 << 16];
    while (!failure && !feof(file) && !ferror(file)) {
        size_t length = fread(block, 1, sizeof block, file);
        failure = ferror(file) ? errno : text->len + length > limit ? EFBIG : 0;
        g_string_append_len(text, block, (gssize)length);
    }
    fclose(file);
    return failure;
}
