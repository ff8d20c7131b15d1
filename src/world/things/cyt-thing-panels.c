/* What a Thing can put in the student's panels. */

#include "world/session/cyt-session-private.h"

/* A server names its windows as it likes, but has no reason to begin with "#". */
static char *
get_window_id (CytThing *self)
{
  return g_strdup_printf ("#%" G_GINT64_FORMAT, cyt_thing_get_id (self));
}

void
cyt_thing_show_text (CytThing *self, const char *title, const char *text)
{
  g_return_if_fail (title != NULL && text != NULL);

  const CytStub *stub = cyt_thing_get_stub (self);
  g_autofree char *id = get_window_id (self);
  g_autoptr (CytValue) values = cyt_value_pack ("sss", id, title, text);

  if (stub != NULL)
    cyt_panels_read (cyt_session_get_panels (stub->session), "Text", values);
}

void
cyt_thing_show_commands (CytThing *self, const char *title, CytValue *commands)
{
  g_return_if_fail (title != NULL && commands != NULL);

  const CytStub *stub = cyt_thing_get_stub (self);
  g_autofree char *id = get_window_id (self);
  g_autoptr (CytValue) values =
    cyt_value_pack ("ssov", id, title, cyt_thing_get_id (self), commands);

  if (stub != NULL && !cyt_panels_read (cyt_session_get_panels (stub->session), "Commands", values))
    g_critical ("%s: each command must be {label, verb, {arguments}}", G_STRFUNC);
}

void
cyt_thing_close_window (CytThing *self)
{
  g_autofree char *id = get_window_id (self);

  cyt_panels_remove (cyt_session_get_panels (cyt_thing_get_stub (self)->session), CYT_PANEL_WINDOWS,
                     id);
}

void
cyt_thing_write_note (CytThing *self, const char *text)
{
  g_return_if_fail (text != NULL);

  const CytStub *stub = cyt_thing_get_stub (self);
  g_autoptr (CytValue) arguments = cyt_value_pack ("s", text);

  if (stub != NULL)
    cyt_session_act (stub->session, cyt_graph_get_player (cyt_session_get_graph (stub->session)),
                     "note", arguments);
}
