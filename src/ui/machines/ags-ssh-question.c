/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/machines/ags-ssh-question.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-folder-names.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_WORDS_BYTES 2000
#define MAX_WORDS_LINES 40
#define MAX_WORDS_HEIGHT 280
#define NARROWEST_WIDTH 250
#define MAX_NAME_BYTES 200
/* Of a fingerprint’s letters, and of those groups in a line. */
#define GROUP_LENGTH 4
#define LINE_GROUPS 4

typedef struct
{
  const AgsSshQuestion *question;
  const char *machine;
  GtkWidget *parent;
  GtkBox *extras;
  GtkEditable *field; /* NULL for a yes or no */
} Asking;

static char *
dup_plain (const char *text, gsize max_bytes, guint max_lines)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text ?: ""));
  g_autofree char *start = ags_text_shorten (stripped, max_bytes, max_lines);

  return ags_text_reveal_controls (start);
}

static GtkWidget *
new_label (const char *text, const char *css_class)
{
  GtkWidget *label = ags_wrapping_label_new (text, css_class);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  g_object_set (label, "attributes", attributes, "max-width-chars", 36, NULL);
  return label;
}

static GtkWidget *
add_label (Asking *self, const char *text, const char *css_class, const char *other_class)
{
  GtkWidget *label = new_label (text, css_class);

  g_object_set (label, "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, NULL);
  if (other_class != NULL)
    gtk_widget_add_css_class (label, other_class);
  gtk_box_append (self->extras, label);
  return label;
}

/* Set apart, so that they cannot pass for the app’s own. Returns their label, or NULL. */
static GtkWidget *
add_their_words (Asking *self)
{
  g_autofree char *words = dup_plain (self->question->prompt, MAX_WORDS_BYTES, MAX_WORDS_LINES);
  GtkWidget *label, *card;
  int height;

  if (*words == '\0')
    return NULL;

  label = new_label (words, "quotation");
  gtk_widget_measure (label, GTK_ORIENTATION_VERTICAL, NARROWEST_WIDTH, &height, NULL, NULL, NULL);
  card = height <= MAX_WORDS_HEIGHT
             ? label
             : g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", label, "hscrollbar-policy",
                             GTK_POLICY_NEVER, "min-content-height", MAX_WORDS_HEIGHT,
                             "overlay-scrolling", FALSE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  gtk_widget_add_css_class (card, "card");
  gtk_box_append (self->extras, card);
  return label;
}

static void
add_literal (Asking *self, const char *text)
{
  gtk_widget_set_direction (add_label (self, text, "card", "fingerprint"), GTK_TEXT_DIR_LTR);
}

static GObject *
ask_for_secret (Asking *self, const char *body, const char *field_name, const char *refusal)
{
  /* Translators: %s is the name of a machine. */
  g_autofree char *heading = g_strdup_printf (_ ("Sign In to “%s”"), self->machine);
  GObject *dialog = ags_compat_alert (self->parent, heading, body);

  self->field = g_object_new (GTK_TYPE_PASSWORD_ENTRY, "placeholder-text", field_name,
                              "show-peek-icon", TRUE, "activates-default", TRUE, NULL);
  ags_widget_set_accessible_label (GTK_WIDGET (self->field), field_name);
  gtk_box_append (self->extras, GTK_WIDGET (self->field));
  if (self->question->is_repeat)
    {
      add_label (self, refusal, "error", "caption");
      gtk_accessible_update_property (GTK_ACCESSIBLE (self->field),
                                      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, refusal, -1);
    }

  ags_compat_suggest (dialog, _ ("_Sign In"));
  g_object_set (dialog, "default-response", "confirm", NULL);
  return dialog;
}

static GObject *
ask_for_password (Asking *self)
{
  g_autofree char *account =
      dup_plain (self->question->subject ?: self->machine, MAX_NAME_BYTES, 1);
  /* Translators: %s is an account, such as ada@example.org. */
  g_autofree char *body = g_strdup_printf (_ ("Enter the password of “%s”."), account);

  return ask_for_secret (self, body, _ ("Password"), _ ("That password was refused."));
}

static GObject *
ask_for_passphrase (Asking *self)
{
  g_autofree char *path = ags_folder_abbreviate (self->question->subject ?: "", g_get_home_dir ());
  g_autofree char *key = dup_plain (path, MAX_NAME_BYTES, 1);
  /* Translators: %s is the path of a file. */
  g_autofree char *body = g_strdup_printf (_ ("Enter the passphrase of your key “%s”."), key);

  return ask_for_secret (self, body, _ ("Passphrase"),
                         _ ("That passphrase does not unlock the key."));
}

static GObject *
ask_for_answer (Asking *self)
{
  g_autofree char *host = dup_plain (self->question->host, MAX_NAME_BYTES, 1);
  /* Translators: %s is the name or the address of a machine. Its words follow. */
  g_autofree char *body = g_strdup_printf (_ ("“%s” asks:"), host);
  GtkWidget *words = add_their_words (self);
  GObject *dialog = ask_for_secret (self, *host != '\0' ? body : _ ("SSH asks:"),
                                    C_ ("field", "Answer"), _ ("That answer was refused."));

  if (words != NULL)
    gtk_accessible_update_relation (GTK_ACCESSIBLE (self->field),
                                    GTK_ACCESSIBLE_RELATION_DESCRIBED_BY, words, NULL, -1);
  return dialog;
}

/* In short groups, which the eye can compare. The last line is filled, to keep the columns. */
static char *
format_fingerprint (const char *letters)
{
  GString *text = g_string_new (NULL);
  guint count = 0;

  for (const char *p = letters; *p != '\0' || count % (GROUP_LENGTH * LINE_GROUPS) != 0; count++)
    {
      if (count > 0 && count % GROUP_LENGTH == 0)
        g_string_append (text, count % (GROUP_LENGTH * LINE_GROUPS) == 0 ? "\n" : "\u00A0");
      g_string_append_unichar (text, *p != '\0' ? g_utf8_get_char (p) : 0xA0);
      p = *p != '\0' ? g_utf8_next_char (p) : p;
    }
  return g_string_free (text, FALSE);
}

static GObject *
ask_about_host_key (Asking *self)
{
  g_autofree char *key = dup_plain (self->question->subject, MAX_NAME_BYTES, 1);
  g_autofree char *host = dup_plain (self->question->host ?: self->machine, MAX_NAME_BYTES, 1);
  g_auto (GStrv) parts = g_strsplit (key, " SHA256:", 2);
  /* Translators: %s is the name or the address of a machine. */
  g_autofree char *body = g_strdup_printf (
      _ ("This computer has not connected to “%s” before. Unless its own key has this "
         "fingerprint, someone may be intercepting the connection."),
      host);

  if (g_strv_length (parts) == 2)
    {
      /* Translators: %s is a type of key, such as ED25519. */
      g_autofree char *caption =
          g_strdup_printf (_ ("SHA-256 Fingerprint of Its %s Key"), parts[0]);
      g_autofree char *fingerprint = format_fingerprint (parts[1]);

      add_label (self, caption, "caption-heading", NULL);
      add_literal (self, fingerprint);
    }
  else if (*key != '\0')
    add_literal (self, key);
  else
    add_their_words (self);

  return ags_compat_confirm (self->parent, _ ("Trust This Machine?"), body, _ ("_Trust"));
}

static GObject *
ask_to_confirm (Asking *self)
{
  /* Translators: %s is the name of a machine. */
  g_autofree char *heading = g_strdup_printf (_ ("Go On Connecting to “%s”?"), self->machine);

  add_their_words (self);
  return ags_compat_confirm (self->parent, heading, _ ("SSH asks:"), _ ("_Yes"));
}

static GObject *
give_notice (Asking *self)
{
  g_autofree char *heading = g_strdup_printf (_ ("Sign In to “%s”"), self->machine);
  GObject *dialog =
      ags_compat_alert (self->parent, heading,
                        _ ("SSH is waiting for you. If your security key is blinking, touch it."));

  add_their_words (self);
  ags_compat_offer_cancel (dialog);
  return dialog;
}

static GObject *
ask_about_relay (Asking *self)
{
  /* Translators: %s is the name of a machine. */
  g_autofree char *heading = g_strdup_printf (_ ("Copy the Relay to “%s”?"), self->machine);
  g_autofree char *folder = dup_plain (self->question->subject, MAX_NAME_BYTES, 1);
  GObject *dialog = ags_compat_alert (
      self->parent, heading,
      _ ("The relay is a small program that keeps agents working there while this computer is "
         "asleep or offline. It runs as you, and goes in this folder:"));

  add_literal (self, folder);
  add_label (self, _ ("You can delete it again by removing the machine."), "caption", "dim-label");
  ags_compat_suggest (dialog, _ ("C_opy"));
  return dialog;
}

static GObject *
present (Asking *self)
{
  switch (self->question->kind)
    {
    case AGS_SSH_ASK_PASSWORD:
      return ask_for_password (self);
    case AGS_SSH_ASK_PASSPHRASE:
      return ask_for_passphrase (self);
    case AGS_SSH_ASK_SECRET:
      return ask_for_answer (self);
    case AGS_SSH_ASK_HOST_KEY:
      return ask_about_host_key (self);
    case AGS_SSH_ASK_NOTICE:
      return give_notice (self);
    case AGS_SSH_ASK_RELAY:
      return ask_about_relay (self);
    case AGS_SSH_ASK_CONFIRM:
    default:
      return ask_to_confirm (self);
    }
}

static void
responded_cb (GObject *dialog, const char *response, AgsFuture *answered)
{
  ags_future_settle (answered, GINT_TO_POINTER (g_str_equal (response, "confirm")), NULL);
}

char *
ags_ssh_question_ask (const AgsSshQuestion *question, const char *machine, GtkWidget *parent)
{
  g_autoptr (GtkBox) extras =
      GTK_BOX (g_object_ref_sink (gtk_box_new (GTK_ORIENTATION_VERTICAL, 9)));
  g_autoptr (AgsFuture) answered = ags_future_new (NULL, NULL);
  Asking self = { question, machine, parent, extras };
  g_autoptr (GObject) dialog = g_object_ref (present (&self));
  gpointer is_confirmed = NULL;
  char *answer = NULL;
  gboolean has_lapsed;

  g_object_set (dialog, "extra-child", extras, NULL);
  if (self.field != NULL)
    ags_compat_focus_alert (dialog, GTK_WIDGET (self.field));

  g_signal_connect (dialog, "response", G_CALLBACK (responded_cb), answered);
  has_lapsed = !ags_future_await (answered, &is_confirmed, NULL);
  g_signal_handlers_disconnect_by_data (dialog, answered);

  if (is_confirmed != NULL)
    answer = g_strdup (self.field != NULL ? gtk_editable_get_text (self.field) : "yes");
  if (has_lapsed)
    ags_compat_dismiss_alert (dialog);
  return answer;
}
