/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/composer/ags-attachment-tray.h"
#include "ui/composer/ags-completer.h"
#include "ui/composer/ags-composer.h"
#include "ui/composer/ags-options-button.h"
#include "ui/composer/ags-paster.h"
#include "ui/composer/ags-recall.h"
#include "ui/composer/ags-usage-meter.h"

G_BEGIN_DECLS

typedef struct _AgsSending AgsSending;

struct _AgsComposer
{
  GtkBox parent_instance;

  GtkScrolledWindow *window;
  GtkTextView *text_view;
  GtkTextBuffer *buffer;
  GtkWidget *placeholder;
  AgsAttachmentTray *tray;
  AgsCompleter *completer;
  AgsOptionsButton *options_button;
  AgsUsageMeter *meter;
  GtkWidget *steer_button;
  GtkWidget *stop_button;
  GtkWidget *send_button;

  AgsPaster *paster;
  AgsConversation *conversation;
  GSignalGroup *conversation_signals;
  GSignalGroup *draft_signals;
  gboolean has_read_draft;
  gboolean has_text;
  gboolean has_preedit;
  AgsSending *sending;
  AgsRecall *recall; /* while an earlier prompt stands in for the draft */
  double text_height;
  gboolean is_narrow;
  guint resize_id;
};

char *ags_composer_dup_text (AgsComposer *self);
/* All that would be lost if it were not kept: while recalling, more than is shown. */
char *ags_composer_dup_draft (AgsComposer *self);
void ags_composer_text_changed (AgsComposer *self);

void ags_composer_submit (AgsComposer *self, gboolean steers);
/* Lets what is being sent finish by itself, as the composer turns to another conversation. */
void ags_composer_leave_sending (AgsComposer *self);

/* Those that work wherever the focus is. */
void ags_composer_add_window_keys (AgsComposer *self);
gboolean ags_composer_handle_key (GtkEventController *controller, guint keyval, guint keycode,
                                  GdkModifierType state, AgsComposer *self);

G_END_DECLS
