/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-connect-dialog.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "ui/servers/ags-certificate-view.h"
#include "ui/servers/ags-header-group.h"
#include "ui/widgets/ags-compat.h"

struct _AgsConnectDialog
{
  AgsFormDialog parent_instance;

  GtkEditable *name;
  GtkEditable *address;
  GtkEditable *secret;
  GtkLabel *hint;
  GtkWidget *certificate_group;
  GtkWidget *offered_row;
  GtkWidget *review_button;
  AdwActionRow *trusted_row;
  AgsHeaderGroup *headers;

  AgsServer *edited;
  gboolean had_headers;
  char *trusted_certificate;

  /* These hold for the address as it stands. */
  char *offered_certificate;
  AgsConnectFlags consents;
};

G_DEFINE_FINAL_TYPE (AgsConnectDialog, ags_connect_dialog, AGS_TYPE_FORM_DIALOG)

static gboolean
is_editing_local_agent (AgsConnectDialog *self)
{
  return self->edited != NULL && ags_server_get_record (self->edited)->origin != AGS_ORIGIN_REMOTE;
}

static char *
dup_name (AgsConnectDialog *self)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (self->name)));
}

static void
show_certificates (AgsConnectDialog *self)
{
  g_autofree char *fingerprint = ags_certificate_format_fingerprint (self->trusted_certificate);

  adw_action_row_set_subtitle (self->trusted_row, fingerprint != NULL ? fingerprint : "");
  gtk_widget_set_visible (GTK_WIDGET (self->trusted_row), fingerprint != NULL);
  gtk_widget_set_visible (self->offered_row, self->offered_certificate != NULL);
  gtk_widget_set_visible (self->certificate_group,
                          fingerprint != NULL || self->offered_certificate != NULL);
}

static void
field_changed_cb (AgsConnectDialog *self, gpointer field)
{
  g_autofree char *name = dup_name (self);

  if (field == self->address)
    {
      if (self->consents & AGS_CONNECT_CERTIFICATE_REVIEWED)
        g_clear_pointer (&self->trusted_certificate, g_free);
      g_clear_pointer (&self->offered_certificate, g_free);
      self->consents = 0;
      show_certificates (self);
    }

  ags_form_dialog_set_complete (
      AGS_FORM_DIALOG (self),
      !ags_is_empty (is_editing_local_agent (self) ? name : gtk_editable_get_text (self->address)));
}

static void
consent (AgsConnectDialog *self, AgsConnectFlags flag)
{
  self->consents |= flag;
  ags_form_dialog_submit (AGS_FORM_DIALOG (self));
}

static void
cleartext_allowed_cb (AgsConnectDialog *self)
{
  consent (self, AGS_CONNECT_ALLOW_CLEARTEXT);
}

static void
new_origin_allowed_cb (AgsConnectDialog *self)
{
  consent (self, AGS_CONNECT_ALLOW_NEW_ORIGIN);
}

static void
trusted_cb (AgsConnectDialog *self, const char *response, GObject *review)
{
  ags_set_string (&self->trusted_certificate, ags_certificate_review_get_pem (review));
  g_clear_pointer (&self->offered_certificate, g_free);
  consent (self, AGS_CONNECT_CERTIFICATE_REVIEWED);
  show_certificates (self);
}

static void
on_confirmation (AgsConnectDialog *self, GObject *question, GCallback callback)
{
  g_signal_connect_object (question, "response::confirm", callback, self, G_CONNECT_SWAPPED);
}

static void
review_offered (AgsConnectDialog *self)
{
  on_confirmation (self,
                   ags_certificate_review (GTK_WIDGET (self), self->offered_certificate,
                                           self->trusted_certificate != NULL),
                   G_CALLBACK (trusted_cb));
}

static void
forget_cb (AgsConnectDialog *self)
{
  ags_form_dialog_focus_submit (AGS_FORM_DIALOG (self));
  ags_connect_dialog_set_certificate (self, NULL);
}

static void
ask_for_consent (AgsConnectDialog *self, const GError *error)
{
  GtkWidget *widget = GTK_WIDGET (self);

  ags_form_dialog_fail (AGS_FORM_DIALOG (self), NULL, NULL);
  if (ags_set_string (&self->offered_certificate, ags_error_get_certificate (error)))
    show_certificates (self);

  if (self->offered_certificate != NULL)
    review_offered (self);
  else if (error->code == AGS_CONSENT_ERROR_NEW_ORIGIN)
    on_confirmation (self,
                     ags_compat_confirm (widget, _ ("Send Credentials to the New Address?"),
                                         error->message, C_ ("credentials", "_Send")),
                     G_CALLBACK (new_origin_allowed_cb));
  else
    on_confirmation (
        self,
        ags_compat_confirm (
            widget, _ ("Connect Without Encryption?"),
            _ ("Others on the network could read the password, any extra headers and the "
               "conversation, and then use the agent. An HTTPS address or an SSH tunnel prevents "
               "that."),
            _ ("Connect _Anyway")),
        G_CALLBACK (cleartext_allowed_cb));
}

static GtkWidget *
find_faulty_field (AgsConnectDialog *self, const GError *error)
{
  /* Only a gateway's refusal comes with a status. */
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    return ags_error_get_status (error) == 0 ? GTK_WIDGET (self->secret) : NULL;
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT))
    return ags_header_group_find_faulty_field (self->headers, gtk_editable_get_text (self->secret));

  return gtk_editable_get_editable (self->address) ? GTK_WIDGET (self->address) : NULL;
}

static void
connected_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsConnectDialog) self = user_data;
  AgsFormDialog *dialog = AGS_FORM_DIALOG (self);
  g_autoptr (GError) error = NULL;
  g_autofree char *session_id = NULL;
  g_autoptr (AgsServer) server =
      ags_engine_connect_finish (AGS_ENGINE (engine), result, &session_id, &error);

  if (ags_form_dialog_is_closed (dialog))
    return;

  if (server != NULL)
    ags_form_dialog_conclude_with_server (dialog, server, session_id);
  else if (error->domain == AGS_CONSENT_ERROR || ags_error_get_certificate (error) != NULL)
    ask_for_consent (self, error);
  else
    ags_form_dialog_fail (dialog, error->message, find_faulty_field (self, error));
}

/* Leaves alone what the user has typed. */
static void
show_credentials (AgsConnectDialog *self, AgsCredentials *credentials)
{
  g_auto (AgsAccess) held = { 0 };
  g_auto (GStrv) typed = ags_header_group_dup_headers (self->headers);

  if (ags_form_dialog_is_closed (AGS_FORM_DIALOG (self)))
    return;

  ags_credentials_get (credentials, &held);
  if (self->edited != NULL && held.secret != NULL
      && ags_is_empty (gtk_editable_get_text (self->secret)))
    gtk_editable_set_text (self->secret, held.secret);
  self->had_headers |= held.headers != NULL;
  if (typed == NULL)
    ags_header_group_add_headers (self->headers, (const char *const *) held.headers);
}

static void
show_server (AgsConnectDialog *self, AgsServer *server)
{
  AgsCredentials *credentials = ags_connection_get_credentials (
      ags_engine_get_connection (ags_form_dialog_get_engine (AGS_FORM_DIALOG (self)), server));

  self->offered_certificate = g_strdup (ags_server_get_offered_certificate (server));
  ags_connect_dialog_set_certificate (self, ags_server_get_record (server)->certificate);
  show_credentials (self, credentials);

  /* A keyring that was locked gets another chance. */
  AGS_WATCH (self, credentials, "read", show_credentials);
  ags_credentials_read (credentials);
}

static void
ags_connect_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  AgsConnectDialog *self = AGS_CONNECT_DIALOG (dialog);
  const char *address = gtk_editable_get_text (self->address);
  AgsConnectFlags flags = AGS_CONNECT_REMEMBER_SECRET | self->consents;
  g_autofree char *name = dup_name (self);
  g_auto (AgsAccess) access = {
    .secret = g_strdup (gtk_editable_get_text (self->secret)),
    .headers = ags_header_group_dup_headers (self->headers),
    .certificate = g_strdup (self->trusted_certificate),
  };

  if (access.headers == NULL && self->had_headers)
    access.headers = g_new0 (char *, 1);

  if (self->edited == NULL)
    ags_engine_connect_async (engine, address, &access, flags, cancellable, connected_cb,
                              g_object_ref (self));
  else if (!is_editing_local_agent (self))
    ags_engine_edit_async (engine, self->edited, name, address, &access, flags, cancellable,
                           connected_cb, g_object_ref (self));
  else
    {
      AgsConnection *connection = ags_engine_get_connection (engine, self->edited);

      if (connection != NULL)
        ags_connection_rename (connection, name);
      ags_form_dialog_close (dialog);
    }
}

static void
ags_connect_dialog_finalize (GObject *object)
{
  AgsConnectDialog *self = AGS_CONNECT_DIALOG (object);

  g_clear_object (&self->edited);
  g_free (self->trusted_certificate);
  g_free (self->offered_certificate);

  G_OBJECT_CLASS (ags_connect_dialog_parent_class)->finalize (object);
}

static void
ags_connect_dialog_class_init (AgsConnectDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_connect_dialog_finalize;
  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_connect_dialog_submit;

  g_type_ensure (AGS_TYPE_HEADER_GROUP);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-connect-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, name);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, address);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, secret);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, hint);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, certificate_group);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, offered_row);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, review_button);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, trusted_row);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectDialog, headers);
  gtk_widget_class_bind_template_callback (widget_class, field_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, review_offered);
  gtk_widget_class_bind_template_callback (widget_class, forget_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
}

static void
ags_connect_dialog_init (AgsConnectDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

AgsFormDialog *
ags_connect_dialog_new (AgsEngine *engine, const char *address)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_CONNECT_DIALOG, engine);
  AgsConnectDialog *self = AGS_CONNECT_DIALOG (dialog);
  AgsServer *known = address != NULL ? ags_engine_find_server (engine, address) : NULL;
  const char *advice = known != NULL ? ags_protocol_of (known)->sign_in_advice : NULL;

  if (address != NULL)
    {
      g_object_set (self, "title", C_ ("title", "Sign In"), "submit-label", _ ("_Sign In"), NULL);
      gtk_editable_set_text (self->address, address);
      gtk_editable_set_editable (self->address, FALSE);
      gtk_label_set_text (
          self->hint, ags_translate (advice)
                          ?: _ ("Enter the password or token that the server was started with."));
    }
  if (known != NULL)
    show_server (self, known);

  ags_form_dialog_set_first_field (dialog,
                                   GTK_WIDGET (address != NULL ? self->secret : self->address));
  return dialog;
}

void
ags_connect_dialog_set_certificate (AgsConnectDialog *self, const char *pem)
{
  ags_set_string (&self->trusted_certificate, pem);
  show_certificates (self);
}

AgsFormDialog *
ags_connect_dialog_new_for_server (AgsEngine *engine, AgsServer *server)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_CONNECT_DIALOG, engine);
  AgsConnectDialog *self = AGS_CONNECT_DIALOG (dialog);
  const AgsServerRecord *record = ags_server_get_record (server);
  gboolean is_remote = record->origin == AGS_ORIGIN_REMOTE;

  self->edited = g_object_ref (server);
  g_object_set (self, "title", _ ("Edit Server"), "submit-label", _ ("_Save"), NULL);
  gtk_editable_set_text (self->name, record->name);

  gtk_widget_set_visible (GTK_WIDGET (self->name), TRUE);
  gtk_widget_set_visible (GTK_WIDGET (self->hint), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self->address), is_remote);
  gtk_widget_set_visible (GTK_WIDGET (self->secret), is_remote);
  gtk_widget_set_visible (GTK_WIDGET (self->headers), is_remote);
  if (is_remote)
    {
      gtk_editable_set_text (self->address, record->address);
      show_server (self, server);
    }

  ags_form_dialog_set_first_field (
      dialog, self->offered_certificate != NULL ? self->review_button : GTK_WIDGET (self->name));
  return dialog;
}
