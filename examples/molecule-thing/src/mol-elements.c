#include "mol-elements.h"

const MolElement mol_elements[] = {
  { "other", 0xFF69B4, 1.8f, 0 },  { "H", 0xFFFFFF, 1.2f, 0.31f },
  { "D", 0xFFFFC0, 1.2f, 0.31f },  { "C", 0x909090, 1.7f, 0.76f },
  { "N", 0x3050F8, 1.55f, 0.71f }, { "O", 0xFF0D0D, 1.52f, 0.66f },
  { "S", 0xFFFF30, 1.8f, 1.05f },  { "P", 0xFF8000, 1.8f, 1.07f },
  { "F", 0x90E050, 1.47f, 0.57f }, { "Cl", 0x1FF01F, 1.75f, 1.02f },
  { "Br", 0xA62929, 1.85f, 1.2f }, { "I", 0x940094, 1.98f, 1.39f },
  { "Se", 0xFFA100, 1.9f, 1.2f },  { "B", 0xFFB5B5, 1.92f, 0.84f },
  { "Si", 0xF0C8A0, 2.1f, 1.11f }, { "As", 0xBD80E3, 1.85f, 1.19f },
  { "Li", 0xCC80FF, 1.82f, 0 },    { "Na", 0xAB5CF2, 2.27f, 0 },
  { "K", 0x8F40D4, 2.75f, 0 },     { "Mg", 0x8AFF00, 1.73f, 0 },
  { "Ca", 0x3DFF00, 2.31f, 0 },    { "Al", 0xBFA6A6, 1.84f, 0 },
  { "Mn", 0x9C7AC7, 2, 0 },        { "Fe", 0xE06633, 2, 0 },
  { "Co", 0xF090A0, 2, 0 },        { "Ni", 0x50D050, 1.63f, 0 },
  { "Cu", 0xC88033, 1.4f, 0 },     { "Zn", 0x7D80B0, 1.39f, 0 },
  { "Mo", 0x54B5B5, 2.1f, 0 },     { "Cd", 0xFFD98F, 1.58f, 0 },
  { "Pt", 0xD0D0E0, 1.75f, 0 },    { "Au", 0xFFD123, 1.66f, 0 },
  { "Hg", 0xB8B8D0, 1.55f, 0 },
};

const guint mol_n_elements = G_N_ELEMENTS (mol_elements);

guint8
mol_element_find (const char *symbol)
{
  for (guint i = 1; i < mol_n_elements; i++)
    if (g_ascii_strcasecmp (symbol, mol_elements[i].symbol) == 0)
      return i;
  return 0;
}
