/* Prints what the plugin would show, for "cytosol-tool bench" and "cytosol-tool snapshot". */

#include <stdio.h>
#include <stdlib.h>

#include "mol-vrml.h"

int
main (int argc, char **argv)
{
  MolStyle style;

  if (argc != 3 || !mol_style_parse (argv[2], &style))
    {
      g_printerr ("usage: pdb-to-vrml FILE space-filling|ball-and-stick|backbone\n");
      return 2;
    }

  g_autoptr (GError) error = NULL;
  g_autoptr (GFile) path = g_file_new_for_commandline_arg (argv[1]);
  g_autoptr (GBytes) file = g_file_load_bytes (path, NULL, NULL, &error);
  g_autoptr (MolStructure) structure = file != NULL ? mol_pdb_read (file, 1, &error) : NULL;

  if (structure == NULL)
    {
      g_printerr ("%s: %s\n", argv[1], error->message);
      return EXIT_FAILURE;
    }
  mol_structure_centre (structure);

  g_autofree char *nodes = mol_write_vrml (structure, style);

  printf ("#VRML V2.0 utf8\n# %u atoms\n%s", structure->atoms->len, nodes);
  return EXIT_SUCCESS;
}
