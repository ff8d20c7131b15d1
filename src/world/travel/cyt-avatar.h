/* How players look: one of a set of shapes in a colour, or a model of their own. */

#pragma once

#include "vrml/cyt-model.h"

G_BEGIN_DECLS

#define CYT_AVATAR_MAX_FILE_SIZE ((gsize) 256 * 1000)
#define CYT_N_AVATAR_SHAPES 4
#define CYT_N_AVATAR_TINTS 7

typedef struct
{
  const char *name, *label; /* the label is marked with N_() */
  double rgb[3];            /* a tint's */
} CytAvatarChoice;

extern const CytAvatarChoice cyt_avatar_shapes[CYT_N_AVATAR_SHAPES];
extern const CytAvatarChoice cyt_avatar_tints[CYT_N_AVATAR_TINTS];

/* The first node of each of these is a TouchSensor. */

char *cyt_avatar_write_vrml (guint shape, const double rgb[3]);
/* Makes a player's own file safe to show to others: only its shapes are kept, it is refused if they
 * are too many, and it is scaled to a player's size. Takes @bytes. Any thread may call it. */
CytModel *cyt_avatar_make_model (GBytes *bytes, const char *uri, GError **error);

/* Reads the user's file, which may be compressed. Returns: what to upload, known to make a model */
GBytes *cyt_avatar_read_file (GFile *file, GError **error);

G_END_DECLS
