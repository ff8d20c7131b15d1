/* cytosol-server check-lesson */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Prints each lesson's answer key, or what is wrong with it. Returns: the exit status */
int cyt_check_lesson (int argc, char **argv);

G_END_DECLS
