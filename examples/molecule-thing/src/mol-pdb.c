#include "mol-pdb.h"

#include <math.h>
#include <string.h>

#include "mol-elements.h"

#define MAX_UNPACKED_BYTES ((gsize) 256 * 1024 * 1024)
#define COLUMNS 80
/* The most that a coordinate's eight columns can hold. */
#define MAX_COORDINATE 9999.999

typedef struct
{
  MolStructure *structure;
  GHashTable *serials;   /* the file's number for an atom, to its index + 1 */
  GHashTable *locations; /* a residue, to the alternate location taken */
  guint wanted_model, models_ended;
  guint chain;
  char chain_letter;
  gboolean is_in_polymer;
  char line[COLUMNS + 1]; /* filled out with spaces */
} Reader;

/* Columns count from 1 and include @last, as in the format's description. */
static char *
get_columns (const Reader *self, guint first, guint last, char text[COLUMNS + 1])
{
  g_strlcpy (text, self->line + first - 1, last - first + 2);
  return g_strstrip (text);
}

/* Old files have no element column, or keep a line number there. Then the symbol is the atom's name
 * up to column 14, which tells calcium's "CA  " from an alpha carbon's " CA ". */
static guint8
read_element (const Reader *self)
{
  char text[COLUMNS + 1];
  const char *name = self->line + 12, *symbol = get_columns (self, 77, 78, text);

  if (g_ascii_isalpha (symbol[0]) && !g_ascii_isdigit (symbol[1]))
    return mol_element_find (symbol);
  if (!g_ascii_isalpha (name[0]))
    return mol_element_find (get_columns (self, 14, 14, text));
  /* A hydrogen's name may need all four columns, and "HG12" is not mercury. */
  return (name[3] == ' ' || name[0] != 'H' ? mol_element_find (get_columns (self, 13, 14, text))
                                           : 0)
           ?: mol_element_find (get_columns (self, 13, 13, text));
}

static gboolean
is_location_taken (Reader *self)
{
  char location = self->line[16];

  if (location == ' ')
    return TRUE;

  /* The chain, number and insertion code, but not the name: alternates may be different residues.
   */
  g_autofree char *residue = g_strndup (self->line + 21, 6);

  if (!g_hash_table_contains (self->locations, residue))
    g_hash_table_insert (self->locations, g_strdup (residue), GINT_TO_POINTER (location));
  return GPOINTER_TO_INT (g_hash_table_lookup (self->locations, residue)) == location;
}

static void
end_chain (Reader *self)
{
  self->chain++;
  self->is_in_polymer = FALSE;
}

static gboolean
read_atom (Reader *self, GError **error)
{
  char text[COLUMNS + 1], *end;
  MolAtom atom = { .element = read_element (self) };

  for (guint axis = 0; axis < 3; axis++)
    {
      double coordinate =
        g_ascii_strtod (get_columns (self, 31 + 8 * axis, 38 + 8 * axis, text), &end);

      if (end == text || *end != '\0' || !(fabs (coordinate) <= MAX_COORDINATE))
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                       "columns %u to %u are not a coordinate", 31 + 8 * axis, 38 + 8 * axis);
          return FALSE;
        }
      atom.at[axis] = (float) coordinate;
    }
  if (!is_location_taken (self))
    return TRUE;
  if (self->structure->atoms->len == MOL_MAX_ATOMS)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, "there are more than %d atoms",
                   MOL_MAX_ATOMS);
      return FALSE;
    }

  if (self->line[21] != self->chain_letter)
    end_chain (self);
  self->chain_letter = self->line[21];
  /* A modified residue is a HETATM that comes before its chain's TER. */
  self->is_in_polymer |= self->line[0] == 'A';

  atom.chain = self->chain;
  atom.is_polymer = self->is_in_polymer;
  g_strlcpy (atom.name, g_strdelimit (get_columns (self, 13, 16, text), "*", '\''),
             sizeof atom.name);
  g_array_append_val (self->structure->atoms, atom);
  g_hash_table_insert (self->serials, g_strdup (get_columns (self, 7, 11, text)),
                       GUINT_TO_POINTER (self->structure->atoms->len));
  return TRUE;
}

static void
read_connections (Reader *self)
{
  char text[COLUMNS + 1];
  guint from =
    GPOINTER_TO_UINT (g_hash_table_lookup (self->serials, get_columns (self, 7, 11, text)));

  for (guint column = 12; from != 0 && column < 32; column += 5)
    {
      guint to = GPOINTER_TO_UINT (
        g_hash_table_lookup (self->serials, get_columns (self, column, column + 4, text)));
      MolBond bond = { MIN (from, to) - 1, MAX (from, to) - 1 };

      if (text[0] != '\0' && to != 0 && to != from)
        g_array_append_val (self->structure->listed_bonds, bond);
    }
}

static gboolean
read_record (Reader *self, GError **error)
{
  gboolean is_wanted = self->wanted_model == 0 || self->wanted_model == self->models_ended + 1;

  if (g_str_has_prefix (self->line, "ATOM ") || g_str_has_prefix (self->line, "HETATM"))
    return !is_wanted || read_atom (self, error);

  if (g_str_has_prefix (self->line, "CONECT"))
    read_connections (self);
  else if (g_str_has_prefix (self->line, "TER "))
    end_chain (self);
  else if (g_str_has_prefix (self->line, "ENDMDL"))
    {
      end_chain (self);
      self->models_ended++;
    }
  else if (g_str_has_prefix (self->line, "data_"))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                           "this is mmCIF; download the entry in PDB format");
      return FALSE;
    }
  return TRUE;
}

static gboolean
read_lines (Reader *self, const char *text, const char *end, GError **error)
{
  if (end - text >= 3 && memcmp (text, "\xEF\xBB\xBF", 3) == 0)
    text += 3;

  for (guint number = 1; text < end; number++)
    {
      const char *line_end = text;

      while (line_end < end && *line_end != '\n' && *line_end != '\r')
        line_end++;
      memset (self->line, ' ', COLUMNS);
      memcpy (self->line, text, MIN (line_end - text, COLUMNS));
      if (!read_record (self, error))
        {
          g_prefix_error (error, "line %u: ", number);
          return FALSE;
        }
      text =
        line_end + (line_end < end) + (end - line_end > 1 && memcmp (line_end, "\r\n", 2) == 0);
    }

  if (self->structure->atoms->len > 0)
    return TRUE;
  if (self->wanted_model > 1)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "it has no model %u", self->wanted_model);
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                         "it has no ATOM or HETATM records, so it is not a PDB file");
  return FALSE;
}

static GBytes *
unpack (GBytes *file, GError **error)
{
  if (g_bytes_get_size (file) < 2 || memcmp (g_bytes_get_data (file, NULL), "\x1F\x8B", 2) != 0)
    return g_bytes_ref (file);

  g_autoptr (GInputStream) packed = g_memory_input_stream_new_from_bytes (file);
  g_autoptr (GZlibDecompressor) gunzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) input = g_converter_input_stream_new (packed, G_CONVERTER (gunzip));
  g_autoptr (GByteArray) text = g_byte_array_new ();
  guint8 block[65536];
  gssize length;

  while ((length = g_input_stream_read (input, block, sizeof block, NULL, error)) > 0)
    if (g_byte_array_append (text, block, length)->len > MAX_UNPACKED_BYTES)
      {
        g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                             "it unpacks to more than 256 MiB");
        return NULL;
      }
  g_prefix_error (error, "it could not be unpacked: ");
  return length == 0 ? g_byte_array_free_to_bytes (g_steal_pointer (&text)) : NULL;
}

MolStructure *
mol_pdb_read (GBytes *file, guint model, GError **error)
{
  g_autoptr (GBytes) text = unpack (file, error);

  if (text == NULL)
    return NULL;

  g_autoptr (MolStructure) structure = g_new (MolStructure, 1);
  g_autoptr (GHashTable) serials = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) locations = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reader reader = { structure, serials, locations, model };
  const char *start = g_bytes_get_data (text, NULL) ?: "";

  structure->atoms = g_array_new (FALSE, FALSE, sizeof (MolAtom));
  structure->listed_bonds = g_array_new (FALSE, FALSE, sizeof (MolBond));
  return read_lines (&reader, start, start + g_bytes_get_size (text), error)
           ? g_steal_pointer (&structure)
           : NULL;
}

void
mol_structure_free (MolStructure *self)
{
  g_array_unref (self->atoms);
  g_array_unref (self->listed_bonds);
  g_free (self);
}

void
mol_structure_centre (MolStructure *self)
{
  MolAtom *atoms = (MolAtom *) self->atoms->data;

  for (guint axis = 0; axis < 3; axis++)
    {
      float least = INFINITY, most = -INFINITY;

      for (guint i = 0; i < self->atoms->len; i++)
        {
          least = MIN (least, atoms[i].at[axis]);
          most = MAX (most, atoms[i].at[axis]);
        }
      for (guint i = 0; i < self->atoms->len; i++)
        atoms[i].at[axis] -= (least + most) / 2;
    }
}
