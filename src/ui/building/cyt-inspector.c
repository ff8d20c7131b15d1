#include "config.h"

#include "ui/building/cyt-inspector.h"

#include <glib/gi18n.h>

#include "ui/cyt-widgets.h"
#include "wire/cyt-json-value.h"

#define DEGREES (180 / CYT_PI)
#define LARGEST_NUMBER 1e9

typedef enum
{
  EDITOR_VECTOR,
  EDITOR_ANGLES,
  EDITOR_SWITCH,
  EDITOR_COLOUR,
  EDITOR_TEXT,
  EDITOR_JSON,
} EditorKind;

typedef struct
{
  CytInspector *inspector;
  char *name;
  EditorKind kind;
  GtkWidget *widgets[3];
  char *shown[3];    /* what each entry was last given, so that one left alone sends nothing */
  double numbers[3]; /* behind a vector's texts, which are rounded */
} Editor;

struct _CytInspector
{
  GtkGrid parent_instance;

  CytBuilder *builder;
  CytObjectId object;
  char *layout; /* the object, names and kinds that the editors were made for */
  GPtrArray *editors;
  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (CytInspector, cyt_inspector, GTK_TYPE_GRID)

static void
free_editor (gpointer data)
{
  Editor *editor = data;

  for (guint i = 0; i < G_N_ELEMENTS (editor->widgets) && editor->widgets[i] != NULL; i++)
    {
      g_signal_handlers_disconnect_by_data (editor->widgets[i], editor);
      g_free (editor->shown[i]);
    }
  g_free (editor->name);
  g_free (editor);
}

static EditorKind
choose_kind (const CytValue *row)
{
  const char *type = cyt_value_get_string (cyt_value_get_item (row, 1)) ?: "";

  return g_str_equal (type, "SFVec3f")      ? EDITOR_VECTOR
         : g_str_equal (type, "SFRotation") ? EDITOR_ANGLES
         : g_str_equal (type, "SFBool")     ? EDITOR_SWITCH
         : g_str_equal (type, "SFColor")    ? EDITOR_COLOUR
         : g_str_equal (type, "SFString")
             || cyt_value_is (cyt_value_get_item (row, 2), CYT_VALUE_STRING)
           ? EDITOR_TEXT
           : EDITOR_JSON;
}

/* A rotation is shown as degrees about Z, then X, then Y, so that Y alone turns what stands up. */

static void
find_angles (const CytValue *rotation, double angles[3])
{
  double given[4] = { 0, 0, 1, 0 };

  cyt_value_get_floats (rotation, given, 4);

  CytMatrix m = cyt_matrix_rigid (CYT_VEC3_ZERO, cyt_quat_from_rotation ((CytRotation){
                                                   { given[0], given[1], given[2] }, given[3] }));
  gboolean is_on_end = fabsf (m.z.y) > 0.999999f;

  angles[0] = DEGREES * atan2f (-m.z.y, hypotf (m.z.x, m.z.z));
  angles[1] = DEGREES * (is_on_end ? atan2f (-m.x.z, m.x.x) : atan2f (m.z.x, m.z.z));
  angles[2] = is_on_end ? 0 : DEGREES * atan2f (m.x.y, m.y.y);
}

static CytValue *
make_rotation (const double angles[3])
{
  CytQuat tilt = cyt_quat_multiply (cyt_quat_about (CYT_VEC3 (1, 0, 0), angles[0] / DEGREES),
                                    cyt_quat_about (CYT_VEC3 (0, 0, 1), angles[2] / DEGREES));
  CytRotation rotation = cyt_quat_to_rotation (
    cyt_quat_multiply (cyt_quat_about (CYT_VEC3_UP, angles[1] / DEGREES), tilt));

  return cyt_builder_round (
    (float[]){ rotation.axis.x, rotation.axis.y, rotation.axis.z, rotation.angle }, 4);
}

/* From the server */

/* What is half typed stays. Takes @text. */
static void
fill_entry (Editor *editor, guint index, char *text)
{
  GtkEntry *entry = GTK_ENTRY (editor->widgets[index]);
  gboolean is_being_typed = gtk_widget_is_focus (GTK_WIDGET (entry))
                            && g_strcmp0 (gtk_entry_get_text (entry), editor->shown[index]) != 0;

  if (!is_being_typed && !g_str_equal (gtk_entry_get_text (entry), text))
    gtk_entry_set_text (entry, text);
  g_free (editor->shown[index]);
  editor->shown[index] = text;
}

static void
fill (Editor *editor, const CytValue *value)
{
  double *numbers = editor->numbers, precision = editor->kind == EDITOR_ANGLES ? 10 : 1000;
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (editor->kind == EDITOR_ANGLES)
    find_angles (value, numbers);
  else
    cyt_value_get_floats (value, numbers, 3);

  if (editor->kind == EDITOR_SWITCH)
    gtk_switch_set_active (GTK_SWITCH (editor->widgets[0]), cyt_value_get_int (value) != 0);
  else if (editor->kind == EDITOR_COLOUR)
    gtk_color_chooser_set_rgba (GTK_COLOR_CHOOSER (editor->widgets[0]),
                                &(GdkRGBA){ numbers[0], numbers[1], numbers[2], 1 });
  else if (editor->kind == EDITOR_TEXT || value == NULL)
    for (guint i = 0; i < G_N_ELEMENTS (editor->widgets) && editor->widgets[i] != NULL; i++)
      fill_entry (editor, i, g_strdup (cyt_value_get_string (value) ?: ""));
  else if (editor->kind == EDITOR_JSON)
    fill_entry (editor, 0, cyt_value_to_json_text (value));
  else
    for (guint i = 0; i < 3; i++)
      fill_entry (editor, i,
                  g_strdup (g_ascii_formatd (text, sizeof text, "%.9g",
                                             round (numbers[i] * precision) / precision + 0.0)));
}

/* To the server */

static void
send (const Editor *editor, CytValue *value)
{
  cyt_builder_set (editor->inspector->builder, editor->inspector->object, editor->name, value,
                   NULL);
}

static CytValue *
read_numbers (Editor *editor, guint index, const char *typed, GError **error)
{
  g_autofree char *text = g_strdelimit (g_strstrip (g_strdup (typed)), ",", '.');
  char *end;
  double number = g_ascii_strtod (text, &end);

  if (end == text || *end != '\0' || !(fabs (number) < LARGEST_NUMBER))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("“%s” is not a number."), typed);
      return NULL;
    }
  editor->numbers[index] = number;
  return editor->kind == EDITOR_ANGLES ? make_rotation (editor->numbers)
                                       : cyt_value_new_floats (editor->numbers, 3);
}

static void
on_entered (GtkWidget *entry, Editor *editor)
{
  guint index = entry == editor->widgets[0] ? 0 : entry == editor->widgets[1] ? 1 : 2;
  const char *text = gtk_entry_get_text (GTK_ENTRY (entry));
  g_autoptr (GError) error = NULL;

  if (g_strcmp0 (text, editor->shown[index]) == 0)
    return;

  CytValue *value = editor->kind == EDITOR_TEXT   ? cyt_value_new_string (text)
                    : editor->kind == EDITOR_JSON ? cyt_value_from_json_text (text, &error)
                                                  : read_numbers (editor, index, text, &error);

  if (error != NULL)
    {
      cyt_builder_hold (editor->inspector->builder);
      cyt_builder_answer (editor->inspector->builder, error->message, TRUE);
      return;
    }
  g_free (editor->shown[index]);
  editor->shown[index] = g_strdup (text);
  send (editor, value);
}

static void
on_focus_changed (GtkWidget *entry, GParamSpec *property, Editor *editor)
{
  if (!gtk_widget_is_focus (entry))
    on_entered (entry, editor);
}

static void
on_switched (GtkSwitch *toggle, GParamSpec *property, Editor *editor)
{
  if (!editor->inspector->is_filling)
    send (editor, cyt_value_new_int (gtk_switch_get_active (toggle)));
}

static void
on_colour_set (GtkColorChooser *chooser, Editor *editor)
{
  GdkRGBA colour;

  gtk_color_chooser_get_rgba (chooser, &colour);
  send (editor, cyt_builder_round ((float[]){ colour.red, colour.green, colour.blue }, 3));
}

/* Making the rows */

static GtkWidget *
make_widget (Editor *editor)
{
  GtkWidget *widget;

  if (editor->kind == EDITOR_SWITCH)
    {
      widget = g_object_new (GTK_TYPE_SWITCH, "halign", GTK_ALIGN_START, NULL);
      g_signal_connect (widget, "notify::active", G_CALLBACK (on_switched), editor);
    }
  else if (editor->kind == EDITOR_COLOUR)
    {
      widget = gtk_color_button_new ();
      g_signal_connect (widget, "color-set", G_CALLBACK (on_colour_set), editor);
    }
  else
    {
      widget = g_object_new (GTK_TYPE_ENTRY, "width-chars", 5, "max-width-chars", 5, "hexpand",
                             TRUE, NULL);
      g_signal_connect (widget, "activate", G_CALLBACK (on_entered), editor);
      g_signal_connect (widget, "notify::is-focus", G_CALLBACK (on_focus_changed), editor);
    }
  return widget;
}

static void
add_editor (CytInspector *self, const char *name, EditorKind kind)
{
  Editor *editor = g_new (Editor, 1);
  int row = (int) self->editors->len,
      count = kind == EDITOR_VECTOR || kind == EDITOR_ANGLES ? 3 : 1;
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 1.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, "width-chars", 10, "max-width-chars", 10,
                                   "margin-end", 4, "tooltip-text", name, NULL);

  *editor = (Editor){ self, g_strdup (name), kind };
  g_ptr_array_add (self->editors, editor);
  gtk_grid_attach (GTK_GRID (self), label, 0, row, 1, 1);
  for (int i = 0; i < count; i++)
    {
      g_autofree char *title = g_strdup_printf (count == 1              ? "%s"
                                                : kind == EDITOR_ANGLES ? _ ("%s: degrees about %c")
                                                                        : "%s: %c",
                                                name, 'X' + i);

      editor->widgets[i] = make_widget (editor);
      atk_object_set_name (gtk_widget_get_accessible (editor->widgets[i]), title);
      gtk_widget_set_tooltip_text (editor->widgets[i], count > 1 ? title : NULL);
      gtk_grid_attach (GTK_GRID (self), editor->widgets[i], 1 + i, row, 3 / count, 1);
    }
}

/* What every object has comes first and last, so that a class's own are together. */
static int
rank (gconstpointer row)
{
  static const char *const first[] = { "name", "position", "orientation", "scale" };
  static const char *const last[] = { "allows_uploads", "capacity",      "file",
                                      "pace",           "reach",         "vrml_inputs",
                                      "vrml_outputs",   "vrml_specials", NULL };
  const char *name = cyt_value_get_string (cyt_value_get_item (row, 0));
  int count = G_N_ELEMENTS (first);

  for (int i = 0; i < count; i++)
    if (g_str_equal (name, first[i]))
      return i;
  return count
         + (g_strv_contains (last, name)
              ? 2
              : g_strv_contains ((const char *[]){ "behaviour", "description", "url", NULL },
                                 name));
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return rank (*(gconstpointer *) a) - rank (*(gconstpointer *) b);
}

void
cyt_inspector_show (CytInspector *self, CytBuilder *builder)
{
  const CytValue *given =
    builder != NULL ? cyt_value_get_item (cyt_builder_get_details (builder), 2) : NULL;
  CytObjectId object = given != NULL ? cyt_builder_get_selection (builder) : CYT_NOTHING;
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  g_autoptr (GString) layout = g_string_new (NULL);
  const char *name;

  g_string_printf (layout, "%" G_GINT64_FORMAT, object);
  for (guint i = 0; cyt_value_unpack (cyt_value_get_item (given, i), "s", &name); i++)
    {
      g_ptr_array_add (rows, cyt_value_get_item (given, i));
      g_string_append_printf (layout, " %s %d", name, choose_kind (rows->pdata[i]));
    }
  g_ptr_array_sort (rows, compare_rows);

  if (g_strcmp0 (layout->str, self->layout) != 0)
    {
      g_ptr_array_set_size (self->editors, 0);
      cyt_container_empty (GTK_CONTAINER (self));
      for (guint i = 0; i < rows->len; i++)
        add_editor (self, cyt_value_get_string (cyt_value_get_item (rows->pdata[i], 0)),
                    choose_kind (rows->pdata[i]));
      gtk_widget_show_all (GTK_WIDGET (self));
      g_free (self->layout);
      self->layout = g_strdup (layout->str);
    }

  self->builder = builder;
  self->object = object;
  self->is_filling = TRUE;
  for (guint i = 0; i < rows->len; i++)
    fill (self->editors->pdata[i], cyt_value_get_item (rows->pdata[i], 2));
  self->is_filling = FALSE;
}

static void
cyt_inspector_destroy (GtkWidget *widget)
{
  CytInspector *self = CYT_INSPECTOR (widget);

  g_clear_pointer (&self->editors, g_ptr_array_unref);
  g_clear_pointer (&self->layout, g_free);

  GTK_WIDGET_CLASS (cyt_inspector_parent_class)->destroy (widget);
}

static void
cyt_inspector_class_init (CytInspectorClass *klass)
{
  GTK_WIDGET_CLASS (klass)->destroy = cyt_inspector_destroy;
}

static void
cyt_inspector_init (CytInspector *self)
{
  self->editors = g_ptr_array_new_with_free_func (free_editor);
  g_object_set (self, "row-spacing", 4, "column-spacing", 4, NULL);
}
