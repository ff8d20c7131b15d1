#include "config.h"

#include "world/session/cyt-graph.h"

#include <glib/gi18n-lib.h>

#include "world/session/cyt-session-private.h"

#define IDS_PER_LINE 100
/* Enough to fill a slow link; but after an overflow, few enough for a MOO's queue. */
#define MAX_REQUESTS 2000
#define MAX_REQUESTS_AFTER_LOSS 100
/* Deeper containment is not shown, since drawing it recurses. */
#define MAX_DEPTH 200
#define MAX_OBJECTS 200000
#define OBJECTS_PER_MS_OF_REST 50

struct _CytGraph
{
  CytSession *session;
  void (*rebuilt) (CytSession *session);

  CytObjectId player, leader;
  GHashTable *stubs;
  GPtrArray *shown;
  GQueue wanted; /* of CytStub, in the order of the last walk */
  guint n_requested, max_requests;

  guint visit;
  guint rebuild_source;
};

static void rebuild (CytGraph *self);

CytGraph *
cyt_graph_new (CytSession *session, void (*rebuilt) (CytSession *session))
{
  CytGraph *self = g_new (CytGraph, 1);

  *self = (CytGraph){ session,
                      rebuilt,
                      CYT_NOTHING,
                      CYT_NOTHING,
                      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL,
                                             (GDestroyNotify) cyt_stub_free),
                      g_ptr_array_new () };
  return self;
}

void
cyt_graph_free (CytGraph *self)
{
  g_clear_handle_id (&self->rebuild_source, g_source_remove);
  g_hash_table_unref (self->stubs);
  g_ptr_array_unref (self->shown);
  g_queue_clear (&self->wanted);
  g_free (self);
}

static gboolean
on_rebuild_due (gpointer user_data)
{
  CytGraph *self = user_data;

  self->rebuild_source = 0;
  rebuild (self);
  return G_SOURCE_REMOVE;
}

guint
cyt_graph_get_rest_ms (const CytGraph *self)
{
  return g_hash_table_size (self->stubs) / OBJECTS_PER_MS_OF_REST;
}

static void
queue_rebuild (CytGraph *self)
{
  if (self->rebuild_source == 0)
    self->rebuild_source = g_timeout_add (cyt_graph_get_rest_ms (self), on_rebuild_due, self);
  /* To wait pays only while more answers are on their way. */
  if (self->n_requested == 0)
    g_source_set_ready_time (g_main_context_find_source_by_id (NULL, self->rebuild_source), 0);
}

static void
catch_up (CytGraph *self)
{
  if (self->rebuild_source == 0)
    return;
  g_clear_handle_id (&self->rebuild_source, g_source_remove);
  rebuild (self);
}

CytStub *
cyt_graph_lookup (CytGraph *self, CytObjectId id)
{
  CytStub *stub = g_hash_table_lookup (self->stubs, &id);

  return stub != NULL && stub->properties != NULL ? stub : NULL;
}

CytObjectId
cyt_graph_get_player (const CytGraph *self)
{
  return self->player;
}

const GPtrArray *
cyt_graph_get_shown (CytGraph *self)
{
  catch_up (self);
  return self->shown;
}

gboolean
cyt_graph_is_complete (const CytGraph *self)
{
  return self->rebuild_source == 0 && self->n_requested == 0;
}

static CytObjectId
location_of (const CytStub *stub)
{
  return cyt_value_get_object (cyt_stub_get_value (stub, "location"));
}

/* The walk */

/* Marks @id as connected to the player, and so to be watched. */
static CytStub *
reach (CytGraph *self, CytObjectId id)
{
  CytStub *stub = g_hash_table_lookup (self->stubs, &id);

  if (stub == NULL)
    {
      stub = cyt_stub_new (self->session, id, id == self->player);
      g_hash_table_insert (self->stubs, &stub->id, stub);
    }
  if (stub->visit < self->visit && stub->request == CYT_STUB_WANTED)
    g_queue_push_tail (&self->wanted, stub);
  stub->visit = MAX (stub->visit, self->visit);
  return stub;
}

/* Returns: (nullable): the outermost known object around the player */
static CytStub *
climb (CytGraph *self)
{
  CytStub *top = NULL, *stub = reach (self, self->player);

  for (guint depth = 0; stub->properties != NULL && stub != top && !stub->holds_player
                        && !(stub->is_self && top != NULL) && depth < MAX_DEPTH;
       depth++)
    {
      top = stub;
      stub->holds_player = !stub->is_self;
      if (location_of (stub) < 0 || cyt_stub_has_role (stub, CYT_THING_SCENE_ROOT))
        break;
      stub = reach (self, location_of (stub));
    }
  return top;
}

static gboolean
is_placed (const CytGraph *self, const CytStub *stub)
{
  return stub->visit > self->visit;
}

static void
place (CytGraph *self, CytStub *stub, const CytStub *holder)
{
  CytObjectId holder_id = holder != NULL ? holder->id : CYT_NOTHING;

  stub->visit = self->visit + 1;
  stub->has_moved =
    !stub->is_shown || stub->hangs_from != holder_id || (holder != NULL && holder->has_moved);
  if (!stub->is_shown || stub->hangs_from != holder_id)
    cyt_socket_arrive (stub->socket);
  if (stub->has_moved)
    cyt_socket_set_parent (stub->socket, holder != NULL ? holder->socket : NULL);
  /* Followers stand around their leader, and would be all that anyone saw. */
  CytPlacementFlags player_flags =
    CYT_PLACEMENT_INTANGIBLE | (self->leader != CYT_NOTHING ? CYT_PLACEMENT_INVISIBLE : 0);

  stub->is_in_bag = holder != NULL
                    && (holder->is_in_bag
                        || (cyt_stub_has_role (holder, CYT_THING_PLAYER)
                            && cyt_stub_has_role (stub, CYT_THING_PORTABLE)));
  cyt_socket_set_flags (stub->socket, stub->is_in_bag
                                        ? CYT_PLACEMENT_INVISIBLE | CYT_PLACEMENT_INTANGIBLE
                                      : cyt_stub_has_role (stub, CYT_THING_PLAYER) ? player_flags
                                                                                   : 0);

  if (cyt_stub_has_role (stub, CYT_THING_PLAYER) && !stub->is_self)
    cyt_space_keep_apart (stub->space, stub->socket);

  stub->hangs_from = holder_id;
  stub->is_shown = TRUE;
  g_ptr_array_add (self->shown, stub);
}

static gboolean
has_room_for (CytGraph *self, CytObjectId id)
{
  if (g_hash_table_size (self->stubs) < MAX_OBJECTS || g_hash_table_contains (self->stubs, &id))
    return TRUE;

  const char *sentence = _ ("This place has more than 200,000 objects, and the rest are left out.");

  cyt_space_add_problem (cyt_session_get_space (self->session), TRUE, sentence, sentence);
  return FALSE;
}

/* An object hangs where its own location says. A contents list only says what to watch, and
 * where to put an object that gives no location. */
static void
place_contents (CytGraph *self, const CytStub *holder)
{
  const CytValue *contents = cyt_stub_get_value (holder, "contents");

  for (guint i = 0; i < cyt_value_get_length (contents); i++)
    {
      CytObjectId id = cyt_value_get_object (cyt_value_get_item (contents, i));
      CytStub *stub = id >= 0 && has_room_for (self, id) ? reach (self, id) : NULL;

      if (stub != NULL && stub->properties != NULL && !is_placed (self, stub)
          && (cyt_stub_get_value (stub, "location") == NULL || location_of (stub) == holder->id))
        place (self, stub, holder);
    }

  for (CytStub *stub = holder->first_held; stub != NULL; stub = stub->next_held)
    if (!is_placed (self, stub))
      place (self, reach (self, stub->id), holder);
}

static void
index_by_location (CytGraph *self)
{
  GHashTableIter iter;
  CytStub *stub;

  for (g_hash_table_iter_init (&iter, self->stubs);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &stub);)
    {
      stub->first_held = NULL;
      stub->holds_player = FALSE;
    }

  for (g_hash_table_iter_init (&iter, self->stubs);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &stub);)
    {
      CytStub *holder = cyt_graph_lookup (self, location_of (stub));

      if (holder != NULL)
        {
          stub->next_held = holder->first_held;
          holder->first_held = stub;
        }
    }
}

/* Takes @ids. */
static void
send_ids (CytGraph *self, const char *command, GPtrArray *ids)
{
  for (guint first = 0; first < ids->len; first += IDS_PER_LINE)
    {
      g_autoptr (CytValue) values =
        cyt_value_new_list ((CytValue **) ids->pdata + first, MIN (IDS_PER_LINE, ids->len - first));

      cyt_link_send_values (cyt_session_get_link (self->session), command, values, NULL);
    }
  g_ptr_array_unref (ids);
}

static void
discard_unreached (CytGraph *self)
{
  GPtrArray *unwatched = g_ptr_array_new ();
  GHashTableIter iter;
  CytStub *stub;

  for (g_hash_table_iter_init (&iter, self->stubs);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &stub);)
    {
      if (stub->is_shown && !is_placed (self, stub))
        {
          cyt_socket_set_parent (stub->socket, NULL);
          cyt_socket_set_flags (stub->socket, CYT_PLACEMENT_INVISIBLE | CYT_PLACEMENT_INTANGIBLE);
          stub->is_shown = FALSE;
        }
      if (stub->visit >= self->visit)
        continue;

      if (stub->request == CYT_STUB_REQUESTED || stub->properties != NULL)
        g_ptr_array_add (unwatched, cyt_value_new_object (stub->id));
      self->n_requested -= stub->request == CYT_STUB_REQUESTED;
      g_hash_table_iter_remove (&iter);
    }
  send_ids (self, "unwatch", unwatched);
}

static void
request_wanted (CytGraph *self)
{
  GPtrArray *watched = g_ptr_array_new ();

  for (CytStub *stub;
       self->n_requested < self->max_requests && (stub = g_queue_pop_head (&self->wanted)) != NULL;
       self->n_requested++)
    {
      stub->request = CYT_STUB_REQUESTED;
      g_ptr_array_add (watched, cyt_value_new_object (stub->id));
    }
  g_queue_clear (&self->wanted);
  send_ids (self, "watch", watched);
}

static void
rebuild (CytGraph *self)
{
  /* A stub's mark is this walk's number once reached, and one more once placed. */
  self->visit += 2;
  g_ptr_array_set_size (self->shown, 0);
  index_by_location (self);

  CytStub *top = climb (self);

  if (top != NULL)
    place (self, top, NULL);
  for (guint i = 0, level_end = 1, depth = 0; i < self->shown->len && depth < MAX_DEPTH; i++)
    {
      place_contents (self, self->shown->pdata[i]);
      if (i + 1 == level_end)
        {
          level_end = self->shown->len;
          depth++;
        }
    }

  discard_unreached (self);
  request_wanted (self);
  cyt_graph_bind_room (self);

  for (guint i = 0; i < self->shown->len; i++)
    {
      const CytStub *stub = self->shown->pdata[i];

      if (stub->has_moved)
        CYT_THING_GET_CLASS (stub->thing)->moved (stub->thing);
    }
  self->rebuilt (self->session);
}

void
cyt_graph_bind_room (CytGraph *self)
{
  CytSpace *space = cyt_session_get_space (self->session);
  const CytStub *player = cyt_graph_lookup (self, self->player);
  const CytStub *room =
    player != NULL && player->is_shown ? cyt_graph_lookup (self, player->hangs_from) : NULL;
  const CytStub *leader =
    self->leader != self->player ? cyt_graph_lookup (self, self->leader) : NULL;

  cyt_space_ride (space, room != NULL ? room->socket : NULL);
  cyt_space_look_through (space, room != NULL && leader != NULL && leader->hangs_from == room->id
                                   ? leader->socket
                                   : NULL);
  for (CytNodeKind kind = CYT_NODE_Background; kind <= CYT_NODE_NavigationInfo; kind++)
    {
      CytNode *node = NULL;

      for (const CytStub *place = room; node == NULL && place != NULL && place->is_shown;
           place = cyt_graph_lookup (self, place->hangs_from))
        if (cyt_socket_get_model (place->socket) != NULL)
          node = cyt_model_find_kind (cyt_socket_get_model (place->socket), kind);
      cyt_scene_set_default (cyt_space_get_scene_now (space), kind, node);
    }
}

/* Directives */

void
cyt_graph_follow (CytGraph *self, CytObjectId leader)
{
  if (leader == self->leader)
    return;

  self->leader = leader;
  cyt_space_look_through (cyt_session_get_space (self->session), NULL);
  queue_rebuild (self);
}

void
cyt_graph_start (CytGraph *self, CytObjectId player)
{
  GHashTableIter iter;
  CytStub *stub;

  self->max_requests = self->player == CYT_NOTHING ? MAX_REQUESTS : MAX_REQUESTS_AFTER_LOSS;
  if (player != self->player)
    g_hash_table_remove_all (self->stubs);
  for (g_hash_table_iter_init (&iter, self->stubs);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &stub);)
    stub->request = CYT_STUB_WANTED;

  self->player = player;
  self->n_requested = 0;
  queue_rebuild (self);
  catch_up (self);
}

void
cyt_graph_clear (CytGraph *self)
{
  g_clear_handle_id (&self->rebuild_source, g_source_remove);
  g_ptr_array_set_size (self->shown, 0);
  g_hash_table_remove_all (self->stubs);
  self->player = CYT_NOTHING;
  self->n_requested = 0;
}

static gboolean
lists (const CytValue *objects, CytObjectId id)
{
  for (guint i = 0; i < cyt_value_get_length (objects); i++)
    if (cyt_value_get_object (cyt_value_get_item (objects, i)) == id)
      return TRUE;
  return cyt_value_get_object (objects) == id;
}

/* An object that had gone may be back when a location or a contents list names it anew. */
static void
want_newcomers (CytGraph *self, const CytValue *before, const CytValue *after)
{
  for (guint i = 0; i < MAX (cyt_value_get_length (after), 1); i++)
    {
      CytObjectId id = cyt_value_get_object (cyt_value_get_item (after, i) ?: after);
      CytStub *stub = g_hash_table_lookup (self->stubs, &id);

      if (stub != NULL && stub->properties == NULL && stub->request == CYT_STUB_ANSWERED
          && !lists (before, id))
        stub->request = CYT_STUB_WANTED;
    }
}

/* Returns: (nullable): the stub, if the answer was wanted */
static CytStub *
take_answer (CytGraph *self, CytObjectId id)
{
  CytStub *stub = g_hash_table_lookup (self->stubs, &id);

  if (stub == NULL || (stub->request == CYT_STUB_WANTED && stub->properties == NULL))
    return NULL;

  self->n_requested -= stub->request == CYT_STUB_REQUESTED;
  if (stub->request == CYT_STUB_REQUESTED)
    stub->request = CYT_STUB_ANSWERED;
  queue_rebuild (self);
  return stub;
}

gboolean
cyt_graph_read_object (CytGraph *self, const CytValue *values)
{
  CytValue *properties;
  CytObjectId id = CYT_NOTHING;
  gboolean is_whole = cyt_value_unpack (values, "ol", &id, &properties);
  CytStub *stub = take_answer (self, id);

  if (stub == NULL || !is_whole)
    return is_whole;

  want_newcomers (self, cyt_stub_get_value (stub, "location"),
                  cyt_value_lookup (properties, "location"));
  want_newcomers (self, cyt_stub_get_value (stub, "contents"),
                  cyt_value_lookup (properties, "contents"));
  cyt_stub_represent (stub, properties);
  return TRUE;
}

gboolean
cyt_graph_read_gone (CytGraph *self, const CytValue *values)
{
  CytObjectId id;

  if (!cyt_value_unpack (values, "o", &id))
    return FALSE;

  /* The stub stays while something lists it, so that it is not asked for again and again. */
  CytStub *stub = take_answer (self, id);

  if (stub != NULL)
    cyt_stub_drop_representation (stub);
  return TRUE;
}

gboolean
cyt_graph_read_update (CytGraph *self, const CytValue *values)
{
  static const char *const structural[] = { "location", "contents",    "Class",
                                            "name",     "description", NULL };
  const char *name;
  CytValue *value;
  CytObjectId id;

  if (!cyt_value_unpack (values, "osv", &id, &name, &value))
    return FALSE;

  CytStub *stub = cyt_graph_lookup (self, id);

  if (stub == NULL)
    return TRUE;
  if (g_str_equal (name, "contents") || g_str_equal (name, "location"))
    want_newcomers (self, cyt_stub_get_value (stub, name), value);
  cyt_stub_update (stub, name, value);
  if (g_strv_contains (structural, name))
    queue_rebuild (self);
  return TRUE;
}

gboolean
cyt_graph_read_pose (CytGraph *self, const CytValue *values)
{
  CytValue *position, *orientation;
  CytObjectId id;
  double numbers[4];

  if (!cyt_value_unpack (values, "oll", &id, &position, &orientation)
      || !cyt_value_get_floats (position, numbers, 3)
      || !cyt_value_get_floats (orientation, numbers, 4))
    return FALSE;

  if (cyt_graph_lookup (self, id) != NULL)
    cyt_stub_update_pose (cyt_graph_lookup (self, id), position, orientation);
  return TRUE;
}
