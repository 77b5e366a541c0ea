/* Builds the text of a result file, trial by trial. Each trial is kept as its JSON text from the
 * journal, which takes a fraction of the memory of a JSON tree. */
#ifndef RESULTS_FILE_DOCUMENT_H
#define RESULTS_FILE_DOCUMENT_H

#include "results/file/journal.h"

struct document;

/* A pool's position in the plan that the run began with. */
struct plan_place {
    guint case_index, pool_index;
};

struct document *document_new(const struct run_context *context);
void document_free(struct document *document);

/* Finds the pool whose `name` is CASE/POOL. Returns NULL if the plan has no such pool. */
const struct plan_place *document_find(struct document *document, const char *name, GError **error);
/* Adds a journal entry to the document. `text` is entry.item as one line of JSON. Refuses any item
 * that the reader would refuse. */
bool document_add(struct document *document, struct journal_entry entry, const char *text,
                  GError **error);
void document_drop_row(struct document *document, const char *name, int round);
GString *document_text(const struct document *document, const struct run_context *context);

#endif
