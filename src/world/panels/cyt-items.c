#include "config.h"

#include "world/panels/cyt-items.h"

#include <glib/gi18n-lib.h>

/* An item's type needs nothing but its own way to free its fields. */
#define DEFINE_ITEM_TYPE(TypeName, type_name)                                                      \
  G_DEFINE_FINAL_TYPE (TypeName, type_name, G_TYPE_OBJECT)                                         \
  static void type_name##_finalize (GObject *object)                                               \
  {                                                                                                \
    type_name##_clear ((TypeName *) object);                                                       \
    G_OBJECT_CLASS (type_name##_parent_class)->finalize (object);                                  \
  }                                                                                                \
  static void type_name##_class_init (TypeName##Class *klass)                                      \
  {                                                                                                \
    G_OBJECT_CLASS (klass)->finalize = type_name##_finalize;                                       \
  }                                                                                                \
  static void type_name##_init (TypeName *self) {}

static void
cyt_chat_line_clear (CytChatLine *self)
{
  g_free (self->speaker);
  g_free (self->text);
}

DEFINE_ITEM_TYPE (CytChatLine, cyt_chat_line)

CytChatLine *
cyt_chat_line_new (CytChatKind kind, gboolean is_own, const char *speaker, const char *text)
{
  CytChatLine *self = g_object_new (CYT_TYPE_CHAT_LINE, NULL);

  self->kind = kind;
  self->is_own = is_own;
  self->speaker = g_strdup (speaker);
  self->text = g_utf8_make_valid (text, -1);
  return self;
}

static void
cyt_card_clear (CytCard *self)
{
  g_free (self->id);
  g_free (self->title);
  g_free (self->text);
  g_clear_pointer (&self->fields, cyt_value_unref);
  g_clear_object (&self->form);
  g_clear_object (&self->attachment);
  g_clear_pointer (&self->commands, cyt_value_unref);
  g_clear_pointer (&self->picture, cairo_surface_destroy);
}

DEFINE_ITEM_TYPE (CytCard, cyt_card)

CytCard *
cyt_card_new (const char *id, const char *title, const char *text)
{
  CytCard *self = g_object_new (CYT_TYPE_CARD, NULL);

  self->id = g_strdup (id);
  self->title = g_strdup (title);
  self->text = g_strdup (text);
  return self;
}

char *
cyt_card_format_time (const CytCard *self)
{
  double seconds = cyt_value_get_float (cyt_value_lookup (self->fields, "time"));
  g_autoptr (GDateTime) time =
    seconds > 0 ? g_date_time_new_from_unix_local (MIN (seconds, G_MAXUINT32)) : NULL;

  /* Translators: when a lab-book entry was made, as for g_date_time_format(). */
  return time != NULL ? g_date_time_format (time, _ ("%-d %b, %H:%M")) : NULL;
}

static void
cyt_nearby_item_clear (CytNearbyItem *self)
{
  g_free (self->name);
  g_free (self->description);
  g_free (self->controls);
}

DEFINE_ITEM_TYPE (CytNearbyItem, cyt_nearby_item)

CytNearbyItem *
cyt_nearby_item_new (CytObjectId object,
                     CytNearbyKind kind,
                     const char *name,
                     const char *description,
                     const char *controls)
{
  CytNearbyItem *self = g_object_new (CYT_TYPE_NEARBY_ITEM, NULL);

  self->object = object;
  self->kind = kind;
  self->name = g_strdup (name);
  self->description = g_strdup (description);
  self->controls = g_strdup (controls);
  return self;
}
