#include "plots/scale.h"

#include "results/units.h"

#include <math.h>

static const double WIDEST_LINEAR_RATIO = 12;
static const double CLOSEST_TICS = 0.07; /* As a fraction of the x axis: room for one label. */
static const double PADDING = 0.06;

struct extent {
    double least, least_positive, most;
};
static const struct extent EMPTY_EXTENT = {INFINITY, INFINITY, 0};

static void extent_include(struct extent *extent, double value)
{
    extent->least = fmin(extent->least, value);
    extent->most = fmax(extent->most, value);
    if (value > 0)
        extent->least_positive = fmin(extent->least_positive, value);
}

static int compare_x(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

/* Every point of the panels from first to last, by rising x. */
static GArray *gather_points(const struct chart *chart, guint first, guint last)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct point));
    for (guint i = 0; i < chart->curves->len; i++) {
        const struct curve *curve = chart->curves->pdata[i];
        for (guint panel = first; panel <= last; panel++)
            g_array_append_vals(all, curve->points[panel]->data, curve->points[panel]->len);
        if (first == 0)
            g_array_append_vals(all, curve->path->data, curve->path->len);
    }
    g_array_sort(all, compare_x);
    return all;
}

static struct scale log_scale(double least, double most)
{
    double padding = fmax(pow(most / least, PADDING), 1.05);
    return (struct scale){.log = true,
                          .min = least / padding,
                          .max = most * padding,
                          .tics = g_array_new(FALSE, FALSE, sizeof(double))};
}

double scale_fraction(const struct scale *scale, double value)
{
    return log((value > 0 ? value : scale->zero) / scale->min) / log(scale->max / scale->min);
}

static struct scale percentile_scale(void)
{
    static const double tics[] = {2, 10, 100, 1000};
    struct scale scale = log_scale(1.5, 1000);
    g_array_append_vals(scale.tics, tics, G_N_ELEMENTS(tics));
    return scale;
}

struct scale scale_for_x(const struct chart *chart)
{
    if (chart->x.unit == UNIT_PERCENTILE)
        return percentile_scale();
    g_autoptr(GArray) points = gather_points(chart, 0, chart->panels - 1);
    struct extent extent = EMPTY_EXTENT;
    for (guint i = 0; i < points->len; i++)
        extent_include(&extent, g_array_index(points, struct point, i).x);
    for (guint i = 0; i < chart->marks->len; i++)
        extent_include(&extent, g_array_index(chart->marks, struct mark, i).x);
    if (extent.most == 0)
        extent_include(&extent, 1);

    double step = fmax(pow(extent.most / extent.least_positive, 0.25), 3);
    double zero = extent.least == 0 ? extent.least_positive / step : 0;
    struct scale scale = log_scale(zero > 0 ? zero : extent.least, extent.most);
    scale.zero = zero;
    double previous = -1;
    for (guint i = 0; i < points->len; i++) {
        double x = g_array_index(points, struct point, i).x;
        if (scale_fraction(&scale, x) - previous >= CLOSEST_TICS) {
            g_array_append_val(scale.tics, x);
            previous = scale_fraction(&scale, x);
        }
    }
    return scale;
}

static struct scale linear_scale(double most)
{
    double step = pow(10, floor(log10(most / 5)));
    double steps = most / step;
    step *= steps > 35 ? 10 : steps > 14 ? 5 : steps > 7 ? 2 : 1;
    struct scale scale = {.max = most * (1 + PADDING),
                          .tics = g_array_new(FALSE, FALSE, sizeof(double))};
    for (int i = 0; i * step <= scale.max; i++) {
        double tic = i * step;
        g_array_append_val(scale.tics, tic);
    }
    return scale;
}

static struct scale decade_scale(double least, double most)
{
    static const double multiples[] = {1, 2, 5};
    struct scale scale = log_scale(least, most);
    size_t per_decade = most / least < 1000 ? G_N_ELEMENTS(multiples) : 1;
    for (int power = (int)floor(log10(scale.min)); power <= (int)log10(scale.max); power++) {
        for (size_t i = 0; i < per_decade; i++) {
            double tic = multiples[i] * pow(10, power);
            if (tic >= scale.min && tic <= scale.max)
                g_array_append_val(scale.tics, tic);
        }
    }
    return scale;
}

struct scale scale_for_y(const struct chart *chart, guint panel)
{
    g_autoptr(GArray) points = gather_points(chart, panel, panel);
    struct extent extent = EMPTY_EXTENT;
    for (guint i = 0; i < points->len; i++) {
        extent_include(&extent, g_array_index(points, struct point, i).low);
        extent_include(&extent, g_array_index(points, struct point, i).high);
    }
    if (chart->y[panel].unit == UNIT_PERCENT)
        return linear_scale(fmax(extent.most, 100));
    if (extent.least > 0 && extent.most / extent.least > WIDEST_LINEAR_RATIO)
        return decade_scale(extent.least, extent.most);
    return linear_scale(extent.most > 0 ? extent.most : 1);
}

char *scale_format(enum unit unit, double value)
{
    if (unit == UNIT_PERCENT)
        return g_strdup_printf("%g%%", value);
    if (unit == UNIT_PERCENTILE)
        return g_strdup_printf("p%g", 100 - 100 / value);
    if (value == 0 || (unit == UNIT_COUNT && value < 1000))
        return g_strdup_printf("%g", value);
    g_autofree char *text = unit == UNIT_DURATION ? units_duration(value) : units_count(value);
    g_autoptr(GRegex) zeros = g_regex_new("(?:\\.0+|(\\.\\d*[1-9])0+)(?= )", 0, 0, NULL);
    return g_regex_replace(zeros, text, -1, 0, "\\1", 0, NULL);
}
