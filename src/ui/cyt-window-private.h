#pragma once

#include "ui/cyt-local-server.h"
#include "ui/cyt-window.h"
#include "ui/join/cyt-join-form.h"
#include "ui/teacher/cyt-class-page.h"
#include "ui/teacher/cyt-host-page.h"
#include "ui/world/cyt-world-page.h"
#include "ui/world/cyt-world-tools.h"

G_BEGIN_DECLS

struct _CytWindow
{
  GtkApplicationWindow parent_instance;

  GtkHeaderBar *header;
  GtkWidget *back, *sidebar_button, *hand_button, *play_button;
  CytWorldTools *tools;
  GtkStack *pages;
  GtkLabel *start_failure, *busy_label;
  GtkSpinner *spinner;
  CytJoinForm *join_form;
  CytHostPage *host_page;
  CytClassPage *class_page;
  CytWorldPage *world_page;

  CytLocalServer *local_server;
  GCancellable *cancellable; /* for the present visit */
  CytSession *session;
  CytSession *joining; /* becomes the session, so a lost one stays in sight until then */
  CytAddress *address; /* with the name and password, for joining again */
  char *name, *password;
  CytLocalWorld *local_world;
  gboolean has_own_server;
  char *class_folder; /* if that server hosts a class */
  GtkWidget *code_dialog;
  gboolean is_closing;
};

/* cyt-window-files.c */
void cyt_window_on_file_linked (CytWindow *self, const char *link);
void cyt_window_on_next_viewpoint (CytWindow *self);
void cyt_window_choose_file (GSimpleAction *action, GVariant *parameter, gpointer self);

/* cyt-window.c */
void cyt_window_show_page (CytWindow *self, const char *page, const char *title);
void cyt_window_end_visit (CytWindow *self);
void cyt_window_show_start (CytWindow *self, const char *failure);
void cyt_window_show_join_form (CytWindow *self, const char *failure);

G_END_DECLS
