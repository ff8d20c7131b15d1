/* The Protein Data Bank's fixed-column format, version 3.3, and the older files that it served. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define MOL_MAX_ATOMS 500000

typedef struct
{
  float at[3]; /* in ångströms */
  guint8 element;
  gboolean is_polymer; /* and not water, an ion or a ligand */
  char name[5];        /* such as "CA", without spaces */
  guint chain;         /* changes wherever one chain ends */
} MolAtom;

typedef struct
{
  guint from, to; /* from < to */
} MolBond;

typedef struct
{
  GArray *atoms;
  GArray *listed_bonds; /* the file gives only those that are not obvious */
} MolStructure;

/* @file may be gzipped. @model counts from 1, and 0 is all at once, as the file of a biological
 * assembly needs. Of a residue's alternate locations, the first is taken. */
MolStructure *mol_pdb_read (GBytes *file, guint model, GError **error);
void mol_structure_free (MolStructure *self);

/* Moves the middle of its bounding box to the origin. */
void mol_structure_centre (MolStructure *self);

static inline const MolAtom *
mol_structure_atom (const MolStructure *self, guint index)
{
  return &g_array_index (self->atoms, MolAtom, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MolStructure, mol_structure_free)

G_END_DECLS
