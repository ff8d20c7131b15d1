/* Which atoms are joined. Each function returns an array of MolBond. */

#pragma once

#include "mol-pdb.h"

G_BEGIN_DECLS

/* Those near enough to share electrons, and those that the file lists. */
GArray *mol_find_bonds (const MolStructure *structure);
/* The main chains of proteins and nucleic acids, broken where residues are missing. */
GArray *mol_find_backbone (const MolStructure *structure);

/* Returns: a key that the points in one cube of a grid share, @offset cubes away from @at's */
guint64 mol_grid_key (const float at[3], float side, const int offset[3]);

float mol_distance (const float a[3], const float b[3]);

G_END_DECLS
