#include "results/model/row.h"

void row_settings_clear(struct row_settings *settings)
{
    facts_clear(&settings->params);
    facts_clear(&settings->pool_params);
}

void row_clear(struct row *row)
{
    facts_clear(&row->figures);
    facts_clear(&row->histograms);
    g_clear_pointer(&row->producer_cpus, g_strfreev);
    g_clear_pointer(&row->worker_cpus, g_strfreev);
}

void explanation_clear(struct explanation *explanation)
{
    facts_clear(&explanation->per_operation);
    g_clear_pointer(&explanation->timeline, g_array_unref);
    g_clear_pointer(&explanation->window.events, g_array_unref);
    facts_clear(&explanation->window.about);
    *explanation = (struct explanation){0};
}
