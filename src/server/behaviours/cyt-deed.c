#include "config.h"

#include <glib/gi18n.h>

#include "server/behaviours/cyt-deed-private.h"
#include "server/cyt-log.h"
#include "server/players/cyt-progress.h"

#define MAX_EFFECTS 1000

/* One value of one property, which the deed has read or written. */
typedef struct
{
  CytObjectId object, player;
  char *name;
  CytValue *value; /* nullable */
} Cell;

/* An object that the deed has had to do with. */
typedef struct
{
  CytObjectId id;
  gboolean is_new, is_destroyed;
  CytObjectId parent, owner; /* if it is new */
  int n_new_children;        /* less those that are destroyed */
  guint n_entries;           /* for a player's lab book */
  gsize entries_size;
} Party;

typedef struct
{
  CytEffectFunc apply;
  CytObjectId object;
  CytValue *values;
} Step;

struct _CytDeed
{
  CytRealm *realm;
  CytObjectId player;
  GHashTable *parties;
  GHashTable *read, *written; /* of Cell */
  GPtrArray *moved;           /* the written cells that are locations */
  GArray *steps;
  guint n_clones;
  char *refusal;
};

static guint
hash_cell (gconstpointer cell)
{
  return g_int64_hash (&((const Cell *) cell)->object) * 31
         + g_str_hash (((const Cell *) cell)->name);
}

static gboolean
is_same_cell (gconstpointer a, gconstpointer b)
{
  const Cell *first = a, *second = b;

  return first->object == second->object && first->player == second->player
         && g_str_equal (first->name, second->name);
}

static void
free_cell (gpointer data)
{
  Cell *cell = data;

  g_clear_pointer (&cell->value, cyt_value_unref);
  g_free (cell->name);
  g_free (cell);
}

static Cell *
add_cell (GHashTable *cells, const Cell *like)
{
  Cell *cell = g_new (Cell, 1);

  *cell = (Cell){ like->object, like->player, g_strdup (like->name) };
  g_hash_table_add (cells, cell);
  return cell;
}

static void
clear_step (gpointer step)
{
  cyt_value_unref (((Step *) step)->values);
}

CytDeed *
cyt_deed_new (CytRealm *realm, CytObjectId player)
{
  CytDeed *self = g_new (CytDeed, 1);

  *self = (CytDeed){ realm,
                     player,
                     g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free),
                     g_hash_table_new_full (hash_cell, is_same_cell, free_cell, NULL),
                     g_hash_table_new_full (hash_cell, is_same_cell, free_cell, NULL),
                     g_ptr_array_new (),
                     g_array_new (FALSE, FALSE, sizeof (Step)) };
  g_array_set_clear_func (self->steps, clear_step);
  return self;
}

void
cyt_deed_free (CytDeed *self)
{
  g_hash_table_unref (self->parties);
  g_hash_table_unref (self->read);
  g_hash_table_unref (self->written);
  g_ptr_array_unref (self->moved);
  g_array_unref (self->steps);
  g_free (self->refusal);
  g_free (self);
}

CytRealm *
cyt_deed_get_realm (const CytDeed *self)
{
  return self->realm;
}

/* Objects */

static Party *
get_party (CytDeed *self, CytObjectId id)
{
  Party *party = g_hash_table_lookup (self->parties, &id);

  if (party == NULL)
    {
      party = g_new0 (Party, 1);
      party->id = id;
      g_hash_table_insert (self->parties, &party->id, party);
    }
  return party;
}

CytPlayer *
cyt_deed_find_player (CytDeed *self, const CytValue *value)
{
  CytPlayer *player = cyt_realm_lookup_player (
    self->realm,
    cyt_value_get_object (value) != CYT_NOTHING ? cyt_value_get_object (value) : self->player);

  if (player != NULL)
    get_party (self, player->body->id);
  return player;
}

gboolean
cyt_deed_find (CytDeed *self, const CytValue *value, CytSubject *subject, GError **error)
{
  CytObjectId id = cyt_value_get_object (value);
  const Party *party = g_hash_table_lookup (self->parties, &id), *made = party;

  while (made != NULL && made->is_new)
    made = g_hash_table_lookup (self->parties, &made->parent);

  *subject = (CytSubject){ id, cyt_realm_lookup (self->realm, made != NULL ? made->id : id) };
  if (subject->model == NULL || (party != NULL && party->is_destroyed))
    return cyt_refuse (error, _ ("that is not an object, or it has been destroyed"));

  subject->owner = get_party (self, id)->is_new
                     ? cyt_realm_lookup_player (self->realm, get_party (self, id)->owner)
                     : subject->model->owner;
  return TRUE;
}

/* Properties */

static Cell
make_cell (const CytSubject *subject, const char *name, const CytPlayer *player)
{
  gboolean is_own =
    player != NULL
    && (cyt_object_is_personal_value (subject->model, name) || g_str_equal (name, "contents"));

  return (Cell){ subject->id, is_own ? player->body->id : CYT_NOTHING, (char *) name };
}

static CytValue *
read_now (const CytDeed *self, const Cell *cell)
{
  return cyt_object_read (cyt_realm_lookup (self->realm, cell->object), cell->name,
                          cyt_realm_lookup_player (self->realm, cell->player));
}

static CytValue *
read_made (CytDeed *self, const Cell *like)
{
  /* A player is always on the move, and to wait for them to stand still would be to wait
   * for ever. */
  if (cyt_realm_lookup_player (self->realm, like->object) != NULL
      && (g_str_equal (like->name, "position") || g_str_equal (like->name, "orientation")))
    return read_now (self, like);

  Cell *cell = g_hash_table_lookup (self->read, like);

  if (cell == NULL)
    {
      cell = add_cell (self->read, like);
      cell->value = read_now (self, like);
    }
  return cell->value != NULL ? cyt_value_ref (cell->value) : NULL;
}

static CytValue *
read_contents (CytDeed *self, const CytSubject *subject, Cell like)
{
  g_autoptr (CytValue) before = subject->id == subject->model->id ? read_made (self, &like) : NULL;
  GPtrArray *after = g_ptr_array_new ();

  for (guint i = 0; i < cyt_value_get_length (before); i++)
    if (!g_hash_table_contains (self->written,
                                &(Cell){ cyt_value_get_object (cyt_value_get_item (before, i)),
                                         CYT_NOTHING, "location" }))
      g_ptr_array_add (after, cyt_value_ref (cyt_value_get_item (before, i)));

  for (guint i = 0; i < self->moved->len; i++)
    if (cyt_value_get_object (((Cell *) self->moved->pdata[i])->value) == subject->id)
      g_ptr_array_add (after, cyt_value_new_object (((Cell *) self->moved->pdata[i])->object));
  return cyt_value_new_list_take (after);
}

/* Returns: the object that @cell's own inherits the value from, or CYT_NOTHING */
static CytObjectId
find_heritage (CytDeed *self, const Cell *cell)
{
  const Party *party = g_hash_table_lookup (self->parties, &cell->object);
  const CytObject *object = cyt_realm_lookup (self->realm, cell->object);

  if (g_str_equal (cell->name, "location"))
    return CYT_NOTHING;
  if (object == NULL)
    return party != NULL && party->is_new ? party->parent : CYT_NOTHING;

  const CytPlayer *player = cyt_realm_lookup_player (self->realm, cell->player);

  return cyt_object_get (object, cell->name, player)
             == cyt_object_get (object->parent, cell->name, player)
           ? object->parent->id
           : CYT_NOTHING;
}

CytValue *
cyt_deed_read (CytDeed *self, const CytSubject *subject, const char *name, const CytPlayer *player)
{
  Cell like = make_cell (subject, name, player);

  if (g_str_equal (name, "contents"))
    return read_contents (self, subject, like);

  for (Cell heir = like; heir.object != CYT_NOTHING; heir.object = find_heritage (self, &heir))
    if (g_hash_table_contains (self->written, &heir))
      return cyt_value_ref (((Cell *) g_hash_table_lookup (self->written, &heir))->value);

  if (subject->id != subject->model->id && g_str_equal (name, "location"))
    return cyt_value_new_object (CYT_NOTHING);
  like.object = subject->model->id;
  return read_made (self, &like);
}

void
cyt_deed_write (CytDeed *self,
                const CytSubject *subject,
                const char *name,
                const CytPlayer *player,
                CytValue *value)
{
  Cell like = make_cell (subject, name, player), *cell = g_hash_table_lookup (self->written, &like);

  if (cell == NULL)
    {
      cell = add_cell (self->written, &like);
      if (g_str_equal (name, "location"))
        g_ptr_array_add (self->moved, cell);
    }
  g_clear_pointer (&cell->value, cyt_value_unref);
  cell->value = cyt_value_ref (value);
}

/* Other changes */

gboolean
cyt_deed_add_effect (
  CytDeed *self, CytEffectFunc apply, CytObjectId object, CytValue *values, GError **error)
{
  g_autoptr (CytValue) taken = values;

  if (self->steps->len >= MAX_EFFECTS)
    return cyt_refuse (error, _ ("one run can make at most %d changes"), MAX_EFFECTS);

  g_array_append_vals (self->steps, &(Step){ apply, object, g_steal_pointer (&taken) }, 1);
  return TRUE;
}

gboolean
cyt_deed_add_clone (
  CytDeed *self, const CytSubject *parent, const CytPlayer *owner, CytObjectId *id, GError **error)
{
  if (self->realm->n_clones + self->n_clones >= CYT_MAX_CLONES)
    return cyt_refuse (error, _ ("a world can have at most %d clones"), CYT_MAX_CLONES);

  *id = cyt_realm_reserve_id (self->realm);
  *get_party (self, *id) = (Party){ *id, .is_new = TRUE, .parent = parent->id,
                                    .owner = owner != NULL ? owner->body->id : CYT_NOTHING };
  get_party (self, parent->id)->n_new_children++;
  self->n_clones++;
  return TRUE;
}

static gboolean
has_children (const CytDeed *self, const Party *party)
{
  return party->n_new_children
           + (party->is_new ? 0 : (int) cyt_realm_lookup (self->realm, party->id)->children->len)
         > 0;
}

gboolean
cyt_deed_add_destruction (CytDeed *self, const CytSubject *subject, GError **error)
{
  Party *party = get_party (self, subject->id);
  g_autoptr (CytValue) nowhere = cyt_value_new_object (CYT_NOTHING);

  if (!party->is_new && !subject->model->is_clone)
    return cyt_refuse (error, _ ("only a clone can be destroyed; move anything else to null"));
  if (has_children (self, party))
    return cyt_refuse (error, _ ("its own clones must be destroyed first"));

  party->is_destroyed = TRUE;
  get_party (self, party->is_new ? party->parent : subject->model->parent->id)->n_new_children--;
  cyt_deed_write (self, subject, "location", NULL, nowhere);
  return TRUE;
}

gboolean
cyt_deed_add_entry (CytDeed *self, const CytPlayer *player, gsize size, GError **error)
{
  Party *party = get_party (self, player->body->id);

  if (!cyt_progress_has_room (player->progress, party->n_entries + 1, party->entries_size + size,
                              error))
    return FALSE;
  party->n_entries++;
  party->entries_size += size;
  return TRUE;
}

void
cyt_deed_refuse (CytDeed *self, const char *words)
{
  if (self->refusal == NULL)
    self->refusal = g_strdup (words);
}

const char *
cyt_deed_get_refusal (const CytDeed *self)
{
  return self->refusal;
}

/* The end */

static gboolean
is_party_current (const CytDeed *self, const Party *party)
{
  const CytObject *object = cyt_realm_lookup (self->realm, party->id);

  return party->is_new
         || (object != NULL && !(party->is_destroyed && has_children (self, party))
             && (party->n_entries == 0
                 || cyt_progress_has_room (object->player->progress, party->n_entries,
                                           party->entries_size, NULL)));
}

gboolean
cyt_deed_is_current (const CytDeed *self)
{
  GHashTableIter iter;
  const Party *party;
  const Cell *cell;

  for (g_hash_table_iter_init (&iter, self->parties);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &party);)
    if (!is_party_current (self, party))
      return FALSE;

  for (g_hash_table_iter_init (&iter, self->read);
       g_hash_table_iter_next (&iter, (gpointer *) &cell, NULL);)
    {
      g_autoptr (CytValue) now = read_now (self, cell);

      if (!cyt_value_equal (now, cell->value))
        return FALSE;
    }
  return TRUE;
}

void
cyt_deed_commit (CytDeed *self)
{
  for (guint i = 0; i < self->steps->len; i++)
    {
      const Step *step = &g_array_index (self->steps, Step, i);
      const CytEffect effect = { self->realm, cyt_realm_lookup (self->realm, step->object),
                                 cyt_realm_lookup_player (self->realm, self->player),
                                 step->values };
      g_autoptr (GError) error = NULL;

      /* Only a built-in verb that the behaviour has called can refuse now. */
      if (effect.object != NULL && !step->apply (&effect, &error))
        cyt_log ("%s: %s", effect.object->key, error->message);
    }
}
