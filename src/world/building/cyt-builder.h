/* A wizard's side of building: the selected object, and orders to the server, which go one at a
 * time. The window and the text client only present it.
 *
 * Signals:
 *   changed ()    the selection has, or what is known of it
 *   answered (const char *text, gboolean is_fault)    an order has ended; @text may be empty
 */

#pragma once

#include "world/session/cyt-session.h"

G_BEGIN_DECLS

#define CYT_TYPE_BUILDER (cyt_builder_get_type ())
G_DECLARE_FINAL_TYPE (CytBuilder, cyt_builder, CYT, BUILDER, GObject)

/* @session is borrowed until cyt_builder_close(), which also drops the reference. */
CytBuilder *cyt_builder_new (CytSession *session);
void cyt_builder_close (CytBuilder *self);

/* Returns: (nullable): NULL once it is closed */
CytSession *cyt_builder_get_session (CytBuilder *self);
gboolean cyt_builder_is_busy (CytBuilder *self);

/* @object may be CYT_NOTHING. */
void cyt_builder_select (CytBuilder *self, CytObjectId object);
CytObjectId cyt_builder_get_selection (CytBuilder *self);
/* Returns: (nullable): the selected object, once it is in the scene */
CytStub *cyt_builder_get_stub (CytBuilder *self);
/* Returns: (transfer none) (nullable): {key, parent, {{name, type, optionally value}, ...}} */
CytValue *cyt_builder_get_details (CytBuilder *self);

/* Takes @order, which is the arguments of the verb "build". An object that it makes is selected. */
void cyt_builder_order (CytBuilder *self, CytValue *order);
/* Takes @value. With a @gesture, all that is set under it is one step to undo. */
void cyt_builder_set (
  CytBuilder *self, CytObjectId object, const char *name, CytValue *value, const char *gesture);
/* Puts a copy beside the selected object. */
void cyt_builder_clone (CytBuilder *self);

/* Returns: the properties that stand an object on what is at @point of the view or, if that is
 * NULL, on the ground ahead, and have it face the camera */
CytValue *cyt_builder_find_spot (CytBuilder *self, const CytVec2 *point);
/* @properties is {{name, value}, ...}. */
void cyt_builder_create (CytBuilder *self, const char *class, CytValue *properties);

/* Returns: the numbers, to as many decimals as a hand can set */
CytValue *cyt_builder_round (const float *numbers, guint count);

/* For work that is not an order. Each hold is ended by one answer. */
GCancellable *cyt_builder_hold (CytBuilder *self);
void cyt_builder_answer (CytBuilder *self, const char *text, gboolean is_fault);

/* cyt-builder-files.c */

/* A model becomes an object at @point, a table a chart or the selected chart's data, and a
 * behaviour the selected object's. */
void cyt_builder_add_file (CytBuilder *self, GFile *file, const CytVec2 *point);
/* @folder must be new or empty. */
void cyt_builder_export (CytBuilder *self, GFile *folder);

G_END_DECLS
