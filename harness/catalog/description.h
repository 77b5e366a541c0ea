/* A child process that has loaded a plug-in sends this description of it to the parent. */
#ifndef HARNESS_CATALOG_DESCRIPTION_H
#define HARNESS_CATALOG_DESCRIPTION_H

#include "harness/catalog/plugin.h"

/* The GVariant type of a description. description_pack shows the members. */
#define DESCRIPTION_TYPE "(msmsmsuii(ssbbb)asa(smss))"

/* Returns the body of the child's reply, with the plug-in's text made safe for terminals and files.
 * For a managed pool, this starts the runtime to learn its version. */
GBytes *description_pack(const struct plugin *plugin);

#endif
