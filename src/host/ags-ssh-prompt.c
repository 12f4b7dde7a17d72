/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-prompt.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/uio.h>

#include "host/ags-ssh-log.h"

/* ssh reads no more, and so much always fits into the pipe. */
#define MAX_ANSWER_SIZE 1023

/* A script, as it may have to run outside our sandbox. The answer passes only through pipes. */
const char ags_ssh_prompt_script[] =
    "#!/bin/sh\n"
    "umask 077; here=${0%/*}\n"
    "{ printf '%s\\0' \"$SSH_ASKPASS_PROMPT\" \"$1\"; tr '\\0' ' ' </proc/$PPID/cmdline; } \\\n"
    "  >\"$here/$$.question\"\n"
    "mkfifo \"$here/$$.answer\" && exec 3<>\"$here/$$.answer\" && echo $$ 1<>\"$here/bell\" &&\n"
    "  exec head -n 1 <&3\n";

/* If @text is as @pattern, sets those of the two that are not NULL to its groups. */
static gboolean
scan (const char *text, const char *pattern, char **first, char **second)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_ANCHORED | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, text, 0, &match))
    return FALSE;

  if (first != NULL)
    *first = g_match_info_fetch (match, 1);
  if (second != NULL)
    *second = g_match_info_fetch (match, 2);
  return TRUE;
}

static AgsSshAsking
read_servers_prompt (AgsSshPrompt *self)
{
  g_autofree char *whole = g_steal_pointer (&self->words);
  g_autofree char *account = NULL;

  self->is_from_server = TRUE;
  if (!scan (whole, "\\(([^\\n]*?@[^@\\s]*?)\\)\\s?(.*)", &account, &self->words))
    {
      self->words = g_steal_pointer (&whole);
      self->host = g_strdup ("");
      return AGS_SSH_ASK_SECRET;
    }

  self->host = g_strdup (strrchr (account, '@') + 1);
  /* As PAM asks for the account’s password. Anything else may be good only once. */
  if (!scan (self->words, "Password( for \\S+)?:\\z", NULL, NULL))
    return AGS_SSH_ASK_SECRET;

  self->subject = g_steal_pointer (&account);
  return AGS_SSH_ASK_PASSWORD;
}

static AgsSshAsking
read_host_key (AgsSshPrompt *self)
{
  g_autofree char *type = NULL;
  g_autofree char *fingerprint = NULL;

  self->has_other_key = strstr (self->words, "keys of different type are already known") != NULL;
  if (!scan (self->words, ".*?\\n(\\S+) key fingerprint is:? ([\\w:+/=]+)", &type, &fingerprint))
    return AGS_SSH_ASK_CONFIRM;

  self->subject = g_strjoin (" ", type, fingerprint, NULL);
  return AGS_SSH_ASK_HOST_KEY;
}

static AgsSshAsking
read_prompt (AgsSshPrompt *self, const char *hint, const char *raw)
{
  self->words = ags_ssh_clean_words (raw);

  if (*raw == '(')
    return read_servers_prompt (self);
  if (g_str_equal (hint, "none"))
    return AGS_SSH_ASK_NOTICE;
  if (scan (self->words, "The authenticity of host '([^' ]+)", &self->host, NULL))
    return read_host_key (self);
  if (g_str_equal (hint, "confirm") || scan (self->words, ".*\\(yes/no[^)]*\\)[?:]\\z", NULL, NULL))
    return AGS_SSH_ASK_CONFIRM;
  if (scan (self->words, "Enter passphrase for key '(.*)':\\z", &self->subject, NULL))
    return AGS_SSH_ASK_PASSPHRASE;
  if (scan (self->words, "(.*@(.*))'s password:\\z", &self->subject, &self->host))
    return AGS_SSH_ASK_PASSWORD;

  scan (self->words, ".*@(.*)'s (?:old|new) password:\\z", &self->host, NULL);
  return AGS_SSH_ASK_SECRET;
}

static gboolean
hung_up_cb (int fd, GIOCondition condition, gpointer data)
{
  AgsSshPrompt *self = data;

  self->source = 0;
  g_cancellable_cancel (self->lapsed);
  return G_SOURCE_REMOVE;
}

AgsSshPrompt *
ags_ssh_prompt_take (const char *folder, const char *id)
{
  g_autofree char *question_path = g_strdup_printf ("%s/%s.question", folder, id);
  g_autofree char *answer_path = g_strdup_printf ("%s/%s.answer", folder, id);
  g_autoptr (AgsSshPrompt) self = g_new0 (AgsSshPrompt, 1);
  g_autofree char *hint = NULL;
  g_autoptr (GString) asker = NULL;
  const char *raw;
  gsize size;

  self->lapsed = g_cancellable_new ();
  self->fd = open (answer_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  if (self->fd < 0 || !g_file_get_contents (question_path, &hint, &size, NULL)
      || strlen (hint) == size)
    return NULL;

  unlink (question_path);
  unlink (answer_path);
  raw = hint + strlen (hint) + 1;
  /* Its command line tells hosts apart that a prompt would not, such as two ports of one name. */
  asker = g_string_new (MIN (raw + strlen (raw) + 1, hint + size));
  g_string_replace (asker, strrchr (folder, '/'), "", 0);

  self->kind = read_prompt (self, hint, raw);
  self->asker = g_strdup (asker->str);
  self->topic = g_strjoin ("\n", asker->str, raw, NULL);
  if (self->kind == AGS_SSH_ASK_PASSWORD)
    self->memory = g_strconcat ("password\n", self->topic, NULL);
  else if (self->kind == AGS_SSH_ASK_PASSPHRASE)
    self->memory = g_strconcat ("passphrase\n", raw, NULL);

  self->source = g_unix_fd_add (self->fd, G_IO_ERR, hung_up_cb, self);
  return g_steal_pointer (&self);
}

void
ags_ssh_prompt_answer (AgsSshPrompt *self, const char *answer)
{
  const struct iovec line[] = {
    { (char *) answer, MIN (strcspn (answer, "\r\n"), MAX_ANSWER_SIZE) },
    { (char *) "\n", 1 },
  };

  if (writev (self->fd, line, G_N_ELEMENTS (line)) < 0)
    g_cancellable_cancel (self->lapsed);
}

void
ags_ssh_prompt_free (AgsSshPrompt *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  if (self->fd >= 0)
    close (self->fd);
  g_object_unref (self->lapsed);
  g_free (self->words);
  g_free (self->subject);
  g_free (self->host);
  g_free (self->asker);
  g_free (self->topic);
  g_free (self->memory);
  g_free (self);
}
