#include "server/players/cyt-replies.h"

#define MAX_REPLIES 1000

struct _CytReplies
{
  CytPlayer *player;
  GHashTable *by_call;
  GQueue order; /* of its keys, the oldest first */
};

CytReplies *
cyt_replies_new (CytPlayer *player)
{
  CytReplies *self = g_new (CytReplies, 1);

  *self = (CytReplies){ player, g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify) cyt_value_unref) };
  return self;
}

void
cyt_replies_free (CytReplies *self)
{
  g_hash_table_unref (self->by_call);
  g_queue_clear (&self->order);
  g_free (self);
}

CytValue *
cyt_replies_get (const CytReplies *self, const char *call)
{
  return g_hash_table_lookup (self->by_call, call);
}

void
cyt_replies_restore (CytReplies *self, const char *call, CytValue *reply)
{
  g_queue_push_tail (&self->order, g_strdup (call));
  g_hash_table_insert (self->by_call, g_queue_peek_tail (&self->order), cyt_value_ref (reply));
}

void
cyt_replies_keep (CytReplies *self, const char *call, CytValue *reply)
{
  const CytPlayer *player = self->player;
  g_autofree char *written = cyt_value_to_text (reply);

  cyt_replies_restore (self, call, reply);
  if (!player->is_guest)
    cyt_store_write (player->realm->store, "INSERT INTO replies VALUES (?, ?, ?)", "oss",
                     player->body->id, call, written);
  if (self->order.length <= MAX_REPLIES)
    return;

  const char *oldest = g_queue_pop_head (&self->order);

  if (!player->is_guest)
    cyt_store_write (player->realm->store, "DELETE FROM replies WHERE player = ? AND call = ?",
                     "os", player->body->id, oldest);
  g_hash_table_remove (self->by_call, oldest);
}
