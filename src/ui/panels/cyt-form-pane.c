#include "config.h"

#include "ui/panels/cyt-form-pane.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ui/cyt-widgets.h"
#include "ui/panels/cyt-entry-view.h"
#include "ui/panels/cyt-questions.h"

#define SHORT_LABEL 16

struct _CytFormPane
{
  GtkBox parent_instance;

  GtkLabel *title, *failure, *saving;
  GtkScrolledWindow *scroller;
  GtkContainer *body, *bar;

  CytSession *session;
  CytCard *card;
  GPtrArray *actions; /* their buttons */
  GdkEvent *click;    /* nullable: what pressed the latest of them, unless that was a key */
  GtkWidget *entrance,
    *suggested; /* each nullable: the first tile or question, and the bar's first button */
};

G_DEFINE_FINAL_TYPE (CytFormPane, cyt_form_pane, GTK_TYPE_BOX)

static guint page_wanted_signal;

/* Parts */

static GtkWidget *
create_label (const CytPart *part)
{
  static const char *const icons[][2] = { { "good", "object-select-symbolic" },
                                          { "bad", "dialog-error-symbolic" },
                                          { "unsure", "edit-find-symbolic" },
                                          { "hint", "dialog-information-symbolic" } };
  GtkContainer *lines = GTK_CONTAINER (gtk_box_new (GTK_ORIENTATION_VERTICAL, 2));
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10);

  for (guint i = 0; i < G_N_ELEMENTS (icons); i++)
    if (g_str_equal (part->style, icons[i][0]))
      {
        cyt_widget_add_class (row, "banner");
        cyt_widget_add_class (row, part->style);
        gtk_container_add (GTK_CONTAINER (row),
                           g_object_new (GTK_TYPE_IMAGE, "icon-name", icons[i][1], "valign",
                                         GTK_ALIGN_START, "margin-top", 2, NULL));
      }
  if (part->label[0] != '\0')
    gtk_container_add (lines, cyt_label_new (part->label, "heading"));
  if (part->text[0] != '\0')
    gtk_container_add (lines, g_str_equal (part->style, "caption")
                                ? cyt_caption_new (part->text)
                                : cyt_label_new (part->text, NULL));
  gtk_container_add (GTK_CONTAINER (row), GTK_WIDGET (lines));
  gtk_widget_show_all (row);
  return row;
}

static void
on_link (CytFormPane *self, GObject *button)
{
  g_signal_emit (self, page_wanted_signal, 0, g_object_get_data (button, "page"));
}

static GtkWidget *
create_link (CytFormPane *self, const CytCard *page)
{
  g_autofree char *text = g_strdup_printf (_ ("Read “%s”"), page->title);
  GtkWidget *button =
    g_object_new (GTK_TYPE_BUTTON, "visible", TRUE, "relief", GTK_RELIEF_NONE, "child",
                  cyt_row_new ("accessories-dictionary-symbolic", text, NULL), NULL);

  cyt_widget_add_class (button, "page-link");
  g_object_set_data_full (G_OBJECT (button), "page", g_strdup (page->id), g_free);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_link), self);
  return button;
}

static gboolean
is_double_click (CytFormPane *self, GdkEvent *first, GdkEvent *second)
{
  int interval, reach;

  g_object_get (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-double-click-time", &interval,
                "gtk-double-click-distance", &reach, NULL);
  return first != NULL && second != NULL
         && second->button.time - first->button.time < (guint) interval
         && fabs (second->button.x_root - first->button.x_root) <= reach
         && fabs (second->button.y_root - first->button.y_root) <= reach;
}

static void
on_action (CytFormPane *self, GObject *button)
{
  g_autoptr (GdkEvent) click = gtk_get_current_event ();

  if (click != NULL && click->type != GDK_BUTTON_RELEASE)
    g_clear_pointer (&click, gdk_event_free);
  /* By the second click the next form is here, and its button would skip what that has to say. */
  if (is_double_click (self, self->click, click))
    return;
  g_clear_pointer (&self->click, gdk_event_free);
  self->click = g_steal_pointer (&click);
  cyt_label_show_text (self->failure, NULL);
  cyt_session_submit (self->session, self->card->form, g_object_get_data (button, "action"));
}

static GtkWidget *
bind_action (CytFormPane *self, GtkWidget *button, CytOption *action)
{
  g_object_set_data (G_OBJECT (button), "action", action);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_action), self);
  gtk_widget_show (button);
  g_ptr_array_add (self->actions, button);
  return button;
}

/* The first is the one to press next, and goes at the end of the row. */
static void
fill_bar (CytFormPane *self, const CytPart *part)
{
  for (guint i = part->options->len; i-- > 0;)
    {
      CytOption *action = cyt_part_get_option (part, i);
      GtkWidget *button = bind_action (self, gtk_button_new_with_label (action->label), action);

      gtk_label_set_ellipsize (GTK_LABEL (gtk_bin_get_child (GTK_BIN (button))),
                               PANGO_ELLIPSIZE_END);
      gtk_label_set_max_width_chars (GTK_LABEL (gtk_bin_get_child (GTK_BIN (button))),
                                     i == 0 ? 1 : SHORT_LABEL);

      gtk_widget_set_hexpand (button, i == 0);
      gtk_container_add (self->bar, button);
      self->suggested = button;
    }
  if (part->options->len > 0)
    {
      cyt_widget_add_class (self->suggested, GTK_STYLE_CLASS_SUGGESTED_ACTION);
      /* After a click the pointer rests here, and the tip would cover the end of each result. */
      if (self->click == NULL)
        gtk_widget_set_tooltip_text (self->suggested, _ ("Ctrl+Enter"));
    }
}

static GtkWidget *
create_actions (CytFormPane *self, const CytPart *part)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "visible", TRUE, "column-homogeneous", TRUE,
                                "row-spacing", 6, "column-spacing", 6, NULL);
  guint columns = g_str_equal (part->style, "tiles") ? 2 : 1;

  for (guint i = 0; i < part->options->len; i++)
    {
      CytOption *action = cyt_part_get_option (part, i);
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child",
                                        cyt_row_new (NULL, action->label, action->detail), NULL);

      cyt_container_name_by_content (button);
      cyt_widget_add_class (button, "tile");
      if (self->entrance == NULL && columns > 1)
        self->entrance = button;
      if (action->detail[0] != '\0')
        cyt_widget_add_class (button, columns > 1 ? "answered" : "described");
      gtk_grid_attach (grid, bind_action (self, button, action), i % columns, i / columns, 1, 1);
    }
  return GTK_WIDGET (grid);
}

static void
add_part (CytFormPane *self, CytPart *part)
{
  CytPanels *panels = cyt_session_get_panels (self->session);
  CytCard *card = cyt_panels_lookup (
    panels, part->kind == CYT_PART_PAGE ? CYT_PANEL_SHELF : CYT_PANEL_LAB_BOOK, part->id);

  if (part->kind == CYT_PART_LABEL)
    gtk_container_add (self->body, create_label (part));
  else if (part->kind == CYT_PART_ACTIONS && g_str_equal (part->style, "bar"))
    fill_bar (self, part);
  else if (part->kind == CYT_PART_ACTIONS)
    gtk_container_add (self->body, create_actions (self, part));
  else if (part->kind >= CYT_PART_ONE)
    {
      GtkWidget *question = cyt_question_new (self->card->form, part);

      gtk_container_add (self->body, question);
      self->entrance = self->entrance ?: cyt_question_get_entrance (question);
    }
  else if (card != NULL && part->kind == CYT_PART_PAGE)
    gtk_container_add (self->body, create_link (self, card));
  else if (card != NULL)
    {
      GtkWidget *entry = cyt_entry_view_new (card);

      cyt_widget_add_class (entry, "card");
      gtk_container_add (self->body, entry);
    }
}

/* The focus. A server answers an action with the whole form again, and the user must find the
 * keyboard where they left it. */

static void
place_focus (CytFormPane *self, const CytOption *pressed)
{
  GtkWidget *focus = self->entrance ?: self->suggested;

  for (guint i = 0; i < self->actions->len; i++)
    {
      const CytOption *action = g_object_get_data (self->actions->pdata[i], "action");

      if (focus == NULL
          || (pressed != NULL && g_str_equal (action->label, pressed->label)
              && cyt_value_equal (action->arguments, pressed->arguments)))
        focus = self->actions->pdata[i];
    }
  if (focus != NULL)
    gtk_widget_grab_focus (focus);
}

void
cyt_form_pane_focus (CytFormPane *self)
{
  place_focus (self, NULL);
}

static void
on_focus_moved (CytFormPane *self, GtkWidget *focus)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (self->scroller);
  int x, y;

  if (focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (self->body))

      && gtk_widget_translate_coordinates (focus, GTK_WIDGET (self->body), 0, 0, &x, &y))
    gtk_adjustment_clamp_page (adjustment, y,
                               y + gtk_widget_get_allocated_height (focus)
                                 + gtk_widget_get_margin_bottom (GTK_WIDGET (self->body)));
}

/* It comes here before the window, or a text view, can take it. */
static gboolean
on_window_key (CytFormPane *self, GdkEventKey *event)
{
  if (self->suggested == NULL || gtk_container_get_focus_child (GTK_CONTAINER (self)) == NULL
      || !(event->state & GDK_CONTROL_MASK) || !cyt_key_is_enter (event->keyval))
    return GDK_EVENT_PROPAGATE;
  gtk_button_clicked (GTK_BUTTON (self->suggested));
  return GDK_EVENT_STOP;
}

static void
cyt_form_pane_realize (GtkWidget *widget)
{
  GtkWidget *window = gtk_widget_get_toplevel (widget);

  GTK_WIDGET_CLASS (cyt_form_pane_parent_class)->realize (widget);
  g_signal_connect_object (window, "set-focus", G_CALLBACK (on_focus_moved), widget,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (window, "key-press-event", G_CALLBACK (on_window_key), widget,
                           G_CONNECT_SWAPPED);
}

/* The pane */

static void
on_refused (CytFormPane *self, const char *message, CytForm *form)
{
  if (self->card != NULL && self->card->form == form)
    cyt_label_show_text (self->failure, message);
}

static void
show_saving (CytFormPane *self, CytDrafts *drafts)
{
  const char *failure = cyt_drafts_get_failure (drafts);
  g_autofree char *warning =
    failure != NULL ? g_strdup_printf (_ ("Your answer has not been saved. %s"), failure) : NULL;

  if (self->card == NULL || self->card->form->draft.value == NULL)
    return;
  cyt_label_show_text (self->failure, warning);
  gtk_label_set_text (self->saving, failure != NULL                   ? ""
                                    : cyt_drafts_are_pending (drafts) ? _ ("Saving…")
                                                                      : _ ("Saved"));
}

void
cyt_form_pane_refresh (CytFormPane *self, gboolean may_focus)
{
  CytCard *card =
    self->session != NULL ? cyt_panels_get_form (cyt_session_get_panels (self->session)) : NULL;

  if (card == self->card)
    return;

  g_autoptr (CytCard) previous = g_steal_pointer (&self->card);
  GtkWidget *focus =
    gtk_window_get_focus (GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))));
  const CytOption *action = focus != NULL ? g_object_get_data (G_OBJECT (focus), "action") : NULL;

  cyt_container_empty (self->body);
  cyt_container_empty (self->bar);
  g_ptr_array_set_size (self->actions, 0);
  self->entrance = self->suggested = NULL;
  gtk_widget_set_visible (GTK_WIDGET (self), card != NULL);
  if (card == NULL)
    return;

  self->card = g_object_ref (card);
  gtk_label_set_text (self->title, card->title);
  gtk_label_set_text (self->saving, "");
  cyt_label_show_text (self->failure, NULL);
  g_signal_connect_object (card->form, "refused", G_CALLBACK (on_refused), self, G_CONNECT_SWAPPED);
  for (guint i = 0; i < card->form->parts->len; i++)
    add_part (self, cyt_form_get_part (card->form, i));

  gtk_widget_set_visible (GTK_WIDGET (self->bar), self->suggested != NULL);
  /* Tab goes by where things are, and on a slow computer a key may come before the next frame. */
  gtk_container_check_resize (GTK_CONTAINER (gtk_widget_get_toplevel (GTK_WIDGET (self))));
  if (may_focus)
    place_focus (self, action);

  /* What is at the top is the news. */
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
}

void
cyt_form_pane_set_session (CytFormPane *self, CytSession *session)
{
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (cyt_session_get_drafts (self->session), self);
  self->session = session;
  if (session != NULL)
    g_signal_connect_swapped (cyt_session_get_drafts (session), "changed", G_CALLBACK (show_saving),
                              self);
  cyt_form_pane_refresh (self, FALSE);
}

static void
on_close (CytFormPane *self)
{
  g_autoptr (CytCard) card = g_object_ref (self->card);

  cyt_session_close_window (self->session, card->id);
}

static void
cyt_form_pane_finalize (GObject *object)
{
  g_ptr_array_unref (CYT_FORM_PANE (object)->actions);
  g_clear_pointer (&CYT_FORM_PANE (object)->click, gdk_event_free);

  G_OBJECT_CLASS (cyt_form_pane_parent_class)->finalize (object);
}

static void
cyt_form_pane_class_init (CytFormPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = cyt_form_pane_finalize;
  widget_class->realize = cyt_form_pane_realize;

  page_wanted_signal = g_signal_new ("page-wanted", CYT_TYPE_FORM_PANE, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class, CYT_TEMPLATE ("form-pane"));
  gtk_widget_class_bind_template_child (widget_class, CytFormPane, title);
  gtk_widget_class_bind_template_child (widget_class, CytFormPane, failure);
  gtk_widget_class_bind_template_child (widget_class, CytFormPane, saving);
  gtk_widget_class_bind_template_child (widget_class, CytFormPane, scroller);
  gtk_widget_class_bind_template_child (widget_class, CytFormPane, body);
  gtk_widget_class_bind_template_child (widget_class, CytFormPane, bar);
  gtk_widget_class_bind_template_callback (widget_class, on_close);
}

static void
cyt_form_pane_init (CytFormPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  cyt_widget_steady_scrollbars (GTK_WIDGET (self));
  self->actions = g_ptr_array_new ();
}
