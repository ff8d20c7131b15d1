/* The class that a server holds: what its teacher has decided, and what that allows each player.
 * A teacher is a wizard, and a student is any other account. */

#pragma once

#include "server/lessons/cyt-lesson.h"
#include "server/players/cyt-player.h"

G_BEGIN_DECLS

/* Stands for the hash of an account that has only a PIN or a secret. It matches no password. */
#define CYT_NO_PASSWORD "!"

#define CYT_STAGE_PREPARING "preparing"
#define CYT_STAGE_RUNNING "running"
#define CYT_STAGE_CLOSED "closed"

/* A student's "extra_until" for work that stays open until the class is next closed. */
#define CYT_UNTIL_CLOSED (-1)

typedef struct _CytBoard CytBoard;

struct _CytClass
{
  CytRealm *realm;
  CytObject *record; /* its private properties are the class's settings */
  CytPlayer *leader; /* nullable: the teacher whose view everyone has */
  guint follow_source;
  CytBoard *board;
};

typedef enum
{
  CYT_DOING_ENTER,
  CYT_DOING_MOVE,
  CYT_DOING_ACT,
  CYT_DOING_SPEAK,
} CytDoing;

/* Before the realm is restored from the store. */
CytClass *cyt_class_new (CytRealm *realm);
void cyt_class_free (CytClass *self);

/* Gives a class that has never been hosted the settings to begin with. Returns: its teacher */
CytPlayer *cyt_class_host (CytClass *self);

/* Returns: (nullable): why @player may not. For entering, NULL stands for a newcomer. */
const char *cyt_class_forbids (const CytClass *self, const CytPlayer *player, CytDoing doing);
gboolean cyt_class_is_at_stage (const CytClass *self, const char *stage);

/* Returns: (nullable): the lesson that is set */
const CytLesson *cyt_class_get_lesson (const CytClass *self);

/* Sends #Rules, if there is a teacher to make any. */
void cyt_class_tell_rules (const CytClass *self, CytPlayer *player);
void cyt_class_tell_everyone (const CytClass *self);
/* Work is open while the class runs, and for a student who has been given longer. */
void cyt_class_settle_work (CytClass *self, CytPlayer *student);
void cyt_class_note_arrival (CytClass *self, CytPlayer *player);
void cyt_class_note_departure (CytClass *self, CytPlayer *player);

/* @leader may be NULL. */
void cyt_class_set_leader (CytClass *self, CytPlayer *leader);
/* Brings the students to @teacher: all of them, or only those who are in another room. */
void cyt_class_gather (CytClass *self, const CytPlayer *teacher, gboolean only_strays);

/* For the record's properties and the students'. Each setter stores only a change. */
gint64 cyt_class_get_number (const CytObject *object, const char *name);
void cyt_class_set_number (CytClass *self, CytObject *object, const char *name, gint64 number);
void cyt_class_set_text (CytClass *self, CytObject *object, const char *name, const char *text);

/* cyt-teacher-verbs.c */
void cyt_class_define_verbs (CytObject *player_class);

G_END_DECLS
