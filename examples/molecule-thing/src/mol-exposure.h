#pragma once

#include "mol-pdb.h"

G_BEGIN_DECLS

/* Looks at the space-filling model from many sides.
 * Returns: for each atom, whether it can be seen from outside */
gboolean *mol_find_exposed (const MolStructure *structure);

G_END_DECLS
