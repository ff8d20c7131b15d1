/* The selected object's properties, each with an editor that suits its type. */

#pragma once

#include <gtk/gtk.h>

#include "world/building/cyt-builder.h"

G_BEGIN_DECLS

#define CYT_TYPE_INSPECTOR (cyt_inspector_get_type ())
G_DECLARE_FINAL_TYPE (CytInspector, cyt_inspector, CYT, INSPECTOR, GtkGrid)

/* Shows what @builder knows now. It may be NULL, and is borrowed until the next call. */
void cyt_inspector_show (CytInspector *self, CytBuilder *builder);

G_END_DECLS
