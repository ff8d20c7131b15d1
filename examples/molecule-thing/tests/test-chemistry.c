#include <string.h>

#include "mol-bonds.h"
#include "mol-elements.h"
#include "mol-exposure.h"

/* Two residues, the second in two places; a third past a gap; then iron, calcium and a water. */
static const char peptide[] =
  "HEADER    MADE UP\n"
  "MODEL        1\n"
  "ATOM      1  N   GLY A   1       0.000   0.000   0.000  1.00  0.00           N\n"
  "ATOM      2  CA  GLY A   1       1.450   0.000   0.000  1.00  0.00           C\n"
  "ATOM      3  C   GLY A   1       2.000   1.400   0.000  1.00  0.00           C\n"
  "ATOM      4  O   GLY A   1       1.300   2.400   0.000  1.00  0.00           O\n"
  "HETATM    5  N  BMSE A   2       3.330   1.500   0.000  0.60  0.00           N\n"
  "HETATM    6  N  CMET A   2       3.330   1.500   0.700  0.40  0.00           N\n"
  "ATOM      7  N   GLY A   9      13.000   0.000   0.000  1.00  0.00           N\n"
  "TER       8      GLY A   9\n"
  "HETATM    9 FE   HEM A 101       0.000  -2.000   0.000  1.00  0.00          FE\n"
  "HETATM   10 CA    CA A 102      14.500   0.000   0.000  1.00  0.00          CA\n"
  "HETATM   11  O   HOH A 103    -100.000-100.000-100.000  1.00  0.00           O\n"
  "ENDMDL\n"
  "MODEL        2\n"
  "ATOM      1  N   GLY A   1      50.000   0.000   0.000  1.00  0.00           N\n"
  "ENDMDL\n"
  "CONECT    1    9\n"
  "CONECT    9    1\n"
  "CONECT    5    6\n"
  "END\n";

static MolStructure *
read_text (const char *text, guint model, GError **error)
{
  g_autoptr (GBytes) file = g_bytes_new (text, strlen (text));

  return mol_pdb_read (file, model, error);
}

static void
assert_elements (const char *text, guint model, const char *expected)
{
  g_autoptr (MolStructure) structure = read_text (text, model, NULL);
  g_autoptr (GString) symbols = g_string_new (NULL);

  g_assert_nonnull (structure);
  for (guint i = 0; i < structure->atoms->len; i++)
    g_string_append_printf (symbols, "%s ",
                            mol_elements[mol_structure_atom (structure, i)->element].symbol);
  g_assert_cmpstr (symbols->str, ==, expected);
}

static void
assert_bonds (GArray *(*find) (const MolStructure *structure), const char *expected)
{
  g_autoptr (MolStructure) structure = read_text (peptide, 1, NULL);
  g_autoptr (GArray) bonds = find (structure);
  g_autoptr (GString) pairs = g_string_new (NULL);

  for (guint i = 0; i < bonds->len; i++)
    g_string_append_printf (pairs, "%u-%u ", g_array_index (bonds, MolBond, i).from,
                            g_array_index (bonds, MolBond, i).to);
  g_assert_cmpstr (pairs->str, ==, expected);
}

static void
test_models_and_locations (void)
{
  assert_elements (peptide, 1, "N C C O N N Fe Ca O ");
  assert_elements (peptide, 2, "N ");
  assert_elements (peptide, 0, "N C C O N N Fe Ca O N ");
}

static void
test_old_files (void)
{
  assert_elements (
    "\xEF\xBB\xBF"
    "ATOM      1  CA  GLY     1       0.000   0.000   0.000\r\n"
    "HETATM    2 CA    CA     2       0.000   0.000   0.000\r"
    "ATOM      3 HG12 VAL     3       0.000   0.000   0.000\n"
    "ATOM      4 1HB  VAL     3       0.000   0.000   0.000\n"
    "HETATM    5 HG    HG     4       0.000   0.000   0.000\n"
    "ATOM      6  SG  CYS     5       0.000   0.000   0.000  1.00  0.00      1ABC1234\n"
    "HETATM    7  U   IUM     6       0.000   0.000   0.000  1.00  0.00           U",
    1, "C Ca H H Hg S other ");
}

static void
test_bonds (void)
{
  assert_bonds (mol_find_bonds, "0-1 0-6 1-2 2-3 2-4 ");
  assert_bonds (mol_find_backbone, "0-1 1-2 2-4 ");
}

static void
test_faults (void)
{
  static const struct
  {
    const char *text;
    guint model;
    const char *message;
  } faults[] = {
    { "", 1, "not a PDB file" },
    { "<html>Not found</html>", 1, "not a PDB file" },
    { "data_1CRN\nATOM 1 N N", 1, "mmCIF" },
    { peptide, 3, "no model 3" },
    { "\r\nATOM      1  N   GLY A   1       0.000     nan   0.000", 1, "line 2: columns 39 to 46" },
    { "ATOM      1  N   GLY A   1       0.000   0.000", 1, "columns 47 to 54" },
    { "\x1F\x8B\x08", 1, "could not be unpacked" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (read_text (faults[i].text, faults[i].model, &error));
      g_assert_nonnull (strstr (error->message, faults[i].message));
    }
}

static void
test_exposure (void)
{
  const int side = 9;
  g_autoptr (GString) text = g_string_new (NULL);

  for (int i = 0; i < side * side * side; i++)
    g_string_append_printf (text, "ATOM  %5d  C   UNK A   1    %8d%8d%8d\n", i, i % side * 2,
                            i / side % side * 2, i / side / side * 2);

  g_autoptr (MolStructure) block = read_text (text->str, 1, NULL);
  g_autofree gboolean *exposed = mol_find_exposed (block);

  for (guint i = 0; i < block->atoms->len; i++)
    {
      const float *at = mol_structure_atom (block, i)->at;
      float depth = MIN (MIN (MIN (at[0], at[1]), at[2]), 16 - MAX (MAX (at[0], at[1]), at[2]));

      g_assert_cmpint (exposed[i], ==, depth == 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pdb/models-and-locations", test_models_and_locations);
  g_test_add_func ("/pdb/old-files", test_old_files);
  g_test_add_func ("/pdb/faults", test_faults);
  g_test_add_func ("/bonds", test_bonds);
  g_test_add_func ("/exposure", test_exposure);
  return g_test_run ();
}
