#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  const char *symbol;
  guint32 colour;    /* 0xRRGGBB, after Corey, Pauling and Koltun */
  float radius;      /* van der Waals, in ångströms */
  float bond_radius; /* covalent. 0 for a metal, whose bonds only the file can tell */
} MolElement;

/* The first stands for any that is not in the table. */
extern const MolElement mol_elements[];
extern const guint mol_n_elements;

/* @symbol may be in any case. Returns: its place in mol_elements, or 0 */
guint8 mol_element_find (const char *symbol);

G_END_DECLS
