/* What a child that has loaded a plug-in tells its parent about the plug-in. */
#ifndef HARNESS_CATALOG_DESCRIPTION_H
#define HARNESS_CATALOG_DESCRIPTION_H

#include "harness/catalog/plugin.h"

/* The GVariant type of a description. description_pack shows the members. */
#define DESCRIPTION_TYPE "(msmsmsuii(ssbbb)asa(smss))"

/* For the child: returns the body of its reply, with the plug-in's text made safe for terminals and
 * files. It starts a managed pool's runtime, to learn its version. */
GBytes *description_pack(const struct plugin *plugin);

#endif
