#include "server/items/cyt-luggage.h"

#include "wire/cyt-message.h"

#define TAG_DIGITS 32
/* The parent of items of a kind that this world does not have. */
#define FOREIGN_KEY "/foreign-item"

static const char *const carried_properties[] = { "name", "description", "weight", "memory" };

void
cyt_luggage_start (CytRealm *realm)
{
  cyt_realm_create (realm, FOREIGN_KEY, "foreign-item",
                    g_hash_table_lookup (realm->classes, "Item"));
}

/* A clone inherits its parent's, which is not its own. Returns: (nullable) */
static const char *
get_tag (const CytObject *item)
{
  const CytProperty *property = g_hash_table_lookup (item->properties, "tag");

  return property != NULL ? cyt_value_get_string (property->value) : NULL;
}

static GPtrArray *
list_luggage (const CytPlayer *player)
{
  GPtrArray *items = g_ptr_array_new ();

  for (guint i = 0; i < player->body->contents->len; i++)
    {
      CytObject *item = player->body->contents->pdata[i];

      if (item->owner == NULL && cyt_realm_is_a (player->realm, item, "Item"))
        g_ptr_array_add (items, item);
    }
  return items;
}

static CytValue *
pack_item (CytRealm *realm, CytObject *item)
{
  GPtrArray *record = g_ptr_array_new ();

  if (get_tag (item) == NULL)
    {
      g_autofree char *tag = cyt_random_hex (TAG_DIGITS);

      cyt_realm_put (realm, item, "tag", cyt_value_new_string (tag));
    }
  g_ptr_array_add (record, cyt_value_pack ("ss", "tag", get_tag (item)));
  g_ptr_array_add (
    record, cyt_value_pack ("ss", "kind", cyt_object_get_string (item, "kind") ?: item->key));
  for (guint i = 0; i < G_N_ELEMENTS (carried_properties); i++)
    if (cyt_object_get (item, carried_properties[i], NULL) != NULL)
      g_ptr_array_add (record, cyt_value_pack ("sv", carried_properties[i],
                                               cyt_object_get (item, carried_properties[i], NULL)));
  return cyt_value_new_list_take (record);
}

CytValue *
cyt_luggage_pack (CytPlayer *player)
{
  GPtrArray *items = list_luggage (player);

  for (guint i = 0; i < items->len; i++)
    items->pdata[i] = pack_item (player->realm, items->pdata[i]);
  return cyt_value_new_list_take (items);
}

void
cyt_luggage_give_up (CytPlayer *player)
{
  g_autoptr (GPtrArray) items = list_luggage (player);

  for (guint i = 0; i < items->len; i++)
    cyt_realm_move (player->realm, items->pdata[i], NULL);
}

static CytObject *
find_tagged (const CytRealm *realm, const char *tag)
{
  GHashTableIter iter;
  CytObject *object;

  for (g_hash_table_iter_init (&iter, realm->objects);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &object);)
    if (g_strcmp0 (get_tag (object), tag) == 0 && cyt_realm_is_a (realm, object, "Item"))
      return object;
  return NULL;
}

static CytObject *
make_item (CytRealm *realm, const char *tag, const char *kind)
{
  CytObject *like = g_hash_table_lookup (realm->by_key, kind);
  gboolean is_known = cyt_realm_is_a (realm, like, "Item")
                      && cyt_value_get_int (cyt_object_get (like, "fixed", NULL)) == 0;
  CytObject *item =
    cyt_realm_clone (realm, cyt_realm_reserve_id (realm),
                     is_known ? like : cyt_realm_lookup_stored (realm, FOREIGN_KEY), NULL);

  cyt_realm_put (realm, item, "tag", cyt_value_new_string (tag));
  cyt_realm_put (realm, item, "kind", cyt_value_new_string (kind));
  return item;
}

void
cyt_luggage_unpack (CytPlayer *player, const CytValue *records)
{
  CytRealm *realm = player->realm;

  for (guint i = 0; i < cyt_value_get_length (records); i++)
    {
      const CytValue *record = cyt_value_get_item (records, i);
      const char *tag = cyt_value_lookup_string (record, "tag"),
                 *kind = cyt_value_lookup_string (record, "kind");
      CytObject *item = tag != NULL && kind != NULL
                          ? find_tagged (realm, tag) ?: make_item (realm, tag, kind)
                          : NULL;

      /* Another server cannot take from where it lies what has not left this one. */
      if (item == NULL || item->location != NULL)
        continue;

      for (guint j = 0; j < G_N_ELEMENTS (carried_properties); j++)
        {
          CytValue *value = cyt_value_lookup (record, carried_properties[j]);

          if (value != NULL
              && (item->is_clone
                  || !cyt_value_equal (value, cyt_object_get (item, carried_properties[j], NULL))))
            cyt_realm_set (realm, item, carried_properties[j], value, NULL, NULL);
        }
      cyt_realm_move (realm, item, player->body);
    }
}
