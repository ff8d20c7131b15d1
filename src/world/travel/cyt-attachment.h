/* A file from an object or another player, fetched whole and sorted by its MIME type. The type is
 * worked out here from the name and the content, whatever the sender says. */

#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

G_BEGIN_DECLS

#define CYT_ATTACHMENT_MAX_SIZE ((gsize) 32 * 1000 * 1000)

typedef enum
{
  CYT_ATTACHMENT_TEXT,
  CYT_ATTACHMENT_PICTURE,
  CYT_ATTACHMENT_SOUND,
  CYT_ATTACHMENT_DOCUMENT, /* for the desktop's handler, if the user says so */
  CYT_ATTACHMENT_OTHER,    /* which might be a program, and so can only be saved */
} CytAttachmentKind;

#define CYT_TYPE_ATTACHMENT (cyt_attachment_get_type ())
G_DECLARE_FINAL_TYPE (CytAttachment, cyt_attachment, CYT, ATTACHMENT, GObject)

/* Immutable. */
struct _CytAttachment
{
  GObject parent_instance;

  char *name; /* safe to save under */
  char *type;
  GBytes *bytes;
  CytAttachmentKind kind;
  char *text;         /* for a text */
  GdkPixbuf *picture; /* for a picture, scaled down to show */
};

/* It decodes, so call it in a thread. */
CytAttachment *cyt_attachment_new (const char *name, GBytes *bytes);
/* Returns: its name, type and size, in words */
char *cyt_attachment_describe (const CytAttachment *self);

/* Writes it under its own name or, if that is taken, a numbered one. Returns: the new file */
GFile *cyt_attachment_save_in (const CytAttachment *self, const char *folder, GError **error);

/* Reads one of the user's files, unless it is larger than @max_size. */
GBytes *cyt_attachment_read_file (GFile *file, gsize max_size, GError **error);
void cyt_attachment_read_file_async (GFile *file,
                                     gsize max_size,
                                     GCancellable *cancellable,
                                     GAsyncReadyCallback callback,
                                     gpointer user_data);
GBytes *cyt_attachment_read_file_finish (GAsyncResult *result, GError **error);

G_END_DECLS
