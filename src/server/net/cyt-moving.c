/* The "move" command: where a player may go, how fast, and how often the others hear of it. */

#include "server/net/cyt-client.h"
#include "server/objects/cyt-interest.h"
#include "server/objects/cyt-places.h"
#include "server/objects/cyt-types.h"
#include "server/players/cyt-progress.h"

/* A stalled network delivers several seconds of walking at once. */
#define SECONDS_OF_SPEED_IN_HAND 3
/* More than a client's rounding. */
#define LEAST_STEP 1e-3

static const CytRate move_rate = { .per_second = 20, .burst = 10 };

static gboolean
on_pose_due (gpointer user_data)
{
  CytClient *self = user_data;

  self->pose_source = 0;
  cyt_allowance_try (&self->moves, &move_rate, 1);
  cyt_interest_tell_pose (self->player);
  return G_SOURCE_REMOVE;
}

/* Of moves that come too fast, only the latest is passed on. */
static void
pass_on (CytClient *self)
{
  if (self->pose_source != 0)
    return;
  if (cyt_allowance_try (&self->moves, &move_rate, 1))
    cyt_interest_tell_pose (self->player);
  else
    self->pose_source = g_timeout_add (1000 / move_rate.per_second, on_pose_due, self);
}

gboolean
cyt_client_run_move (CytClient *self, const CytValue *values)
{
  CytPlayer *player = self->player;
  const CytObject *body = player->body;
  CytValue *wanted = cyt_value_get_item (values, 0), *orientation = cyt_value_get_item (values, 1);
  const CytValue *meant = cyt_value_get_item (values, 2);
  double from[3], to[3], speed = cyt_places_get_speed (body->location);

  if (!cyt_type_admits ("SFVec3f", wanted) || !cyt_type_admits ("SFRotation", orientation))
    return FALSE;
  if (meant != NULL && cyt_value_get_object (meant) != body->location->id)
    return TRUE;

  if (cyt_class_forbids (player->realm->class, player, CYT_DOING_MOVE) != NULL)
    {
      g_autoptr (GString) pose = cyt_player_write_pose (body);

      cyt_player_tell_written (player, "Pose", pose);
      return TRUE;
    }

  cyt_value_get_floats (cyt_object_get (body, "position", NULL), from, 3);
  cyt_value_get_floats (wanted, to, 3);

  gboolean was_outside = cyt_places_confine (body->location, to);
  double distance = cyt_places_get_distance (from, to);
  gboolean is_too_fast =
    !player->is_wizard
    && !cyt_allowance_try (&self->distance, &(CytRate){ 1, SECONDS_OF_SPEED_IN_HAND },
                           distance / speed);
  g_autoptr (CytValue) position = is_too_fast || was_outside
                                    ? cyt_value_new_floats (is_too_fast ? from : to, 3)
                                    : cyt_value_ref (wanted);

  cyt_player_take_pose (player, position, orientation);
  pass_on (self);
  if (position != wanted)
    cyt_player_tell (player, "Pose", "ovv", body->id, position, orientation);
  if (distance > LEAST_STEP && !is_too_fast)
    cyt_progress_achieve (player->progress, "player", "move");
  return TRUE;
}
