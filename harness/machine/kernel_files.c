#include "harness/machine/kernel_files.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

char *kernel_text(const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, "/", name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : g_strdup("");
}

static double number_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    char *end = NULL;
    double number = at ? g_ascii_strtod(at + strlen(label), &end) : NAN;
    return at && end != at + strlen(label) ? number : NAN;
}

double kernel_number(const char *folder, const char *name, const char *label)
{
    g_autofree char *text = kernel_text(folder, name);
    return number_after(text, label);
}

static void read_cgroup(const char *folder, struct quota *found)
{
    g_autofree char *limit = kernel_text(folder, "cpu.max");
    double quota = *limit ? number_after(limit, "") / number_after(limit, " ")
                          : kernel_number(folder, "cpu.cfs_quota_us", "") /
                                kernel_number(folder, "cpu.cfs_period_us", "");
    if (!(quota > 0) || quota >= found->cpus)
        return;
    g_autofree char *totals = kernel_text(folder, "cpu.stat");
    found->cpus = quota;
    found->throttled_periods = number_after(totals, "nr_throttled ");
    found->throttled = *limit ? number_after(totals, "throttled_usec ") / 1e6
                              : number_after(totals, "throttled_time ") / 1e9;
}

GStrv kernel_cgroups(const char *root, const char *controller)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_autofree char *text = kernel_text(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) != 3)
            continue;
        /* Version 1 has a tree for each controller. Version 2 has one tree, and lists none here. */
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        bool version_1 = g_strv_contains((const char *const *)controllers, controller);
        char *path = fields[2];
        for (char *end = strchr(path, '\0'); end && (version_1 || !*fields[1]);
             end = strrchr(path, '/')) {
            *end = '\0';
            g_autofree char *folder =
                g_strconcat(root, "/sys/fs/cgroup/", version_1 ? controller : "", path, NULL);
            g_strv_builder_add(folders, folder);
        }
    }
    return g_strv_builder_end(folders);
}

struct quota quota_read(const char *root)
{
    struct quota found = {NAN, NAN, NAN};
    g_auto(GStrv) folders = kernel_cgroups(root, "cpu");
    for (char **folder = folders; *folder; folder++)
        read_cgroup(*folder, &found);
    return found;
}
