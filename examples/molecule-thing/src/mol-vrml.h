#pragma once

#include "mol-pdb.h"

G_BEGIN_DECLS

typedef enum
{
  MOL_SPACE_FILLING,
  MOL_BALL_AND_STICK,
  MOL_BACKBONE, /* what has none is shown as ball-and-stick */
  MOL_N_STYLES
} MolStyle;

extern const char *const mol_style_names[MOL_N_STYLES];

/* Forgives letter case, and other marks between the words. */
gboolean mol_style_parse (const char *name, MolStyle *style);

/* Returns: VRML97 nodes, with no header */
char *mol_write_vrml (const MolStructure *structure, MolStyle style);

G_END_DECLS
