/* What a scene's Sound nodes come to at the viewer's ears (6.42). */

#pragma once

#include "geometry/cyt-stage.h"

G_BEGIN_DECLS

typedef struct _CytMixer CytMixer;

CytMixer *cyt_mixer_new (void);
void cyt_mixer_free (CytMixer *self);

/* Lets it open the sound device, which it does when there is first something to hear. */
void cyt_mixer_allow_output (CytMixer *self);

/* Takes the sounds that are playing, and how loud each is from @camera. */
void cyt_mixer_update (CytMixer *self, const CytStage *stage, const CytCamera *camera);

/* Plays @media once from its start, from nowhere in the scene and by no clock, so that none of it
 * is missed while the device opens. It replaces the last. NULL stops it. */
void cyt_mixer_play (CytMixer *self, CytMedia *media);

/* Plays on by @n_frames. A CytMixFunc, which any thread may call. */
void cyt_mixer_mix (gint16 *samples, guint n_frames, gpointer mixer);

G_END_DECLS
