/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One question of ssh’s, from the program that it runs to ask it, and the way back for the answer.
 *
 * ssh begins whatever a server asks with “(user@host) ”, and nothing of its own. So the start of a
 * prompt tells whose it is, and no server can word one to get another’s secret. */

#pragma once

#include "host/ags-ssh-dialer.h"

G_BEGIN_DECLS

/* That program. It leaves its question in the folder that it is in, and writes its id to the pipe
 * called “bell” there. */
extern const char ags_ssh_prompt_script[];

typedef struct
{
  AgsSshAsking kind;
  char *words;
  char *subject;
  char *host;
  gboolean is_from_server;
  gboolean has_other_key; /* the host was known by a key of another type */

  char *asker;  /* the same, at each dial, for the ssh that talks to one host */
  char *topic;  /* the same whenever that ssh asks for the same thing */
  char *memory; /* the name under which the answer may be remembered; or NULL */

  GCancellable *lapsed; /* cancelled when ssh no longer waits */
  int fd;
  guint source;
} AgsSshPrompt;

/* NULL if it has lapsed already. */
AgsSshPrompt *ags_ssh_prompt_take (const char *folder, const char *id);
void ags_ssh_prompt_free (AgsSshPrompt *self);

void ags_ssh_prompt_answer (AgsSshPrompt *self, const char *answer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsSshPrompt, ags_ssh_prompt_free)

G_END_DECLS
