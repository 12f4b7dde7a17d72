/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/servers/ags-certificate-view.h"

#include <glib/gi18n.h>

#include "net/ags-certificate.h"
#include "ui/widgets/ags-compat.h"

#define PEM_KEY "ags-certificate"
/* Eight bytes, each with its colon. */
#define LINE_LENGTH 24

static GtkWidget *
new_fingerprint_view (const char *pem)
{
  g_autofree char *fingerprint = ags_certificate_format_fingerprint (pem);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *caption = gtk_label_new (_ ("SHA-256 Fingerprint"));
  GtkWidget *label = gtk_label_new (fingerprint);

  gtk_widget_set_margin_top (box, 6);
  gtk_widget_add_css_class (caption, "caption-heading");
  gtk_widget_add_css_class (label, "fingerprint");
  gtk_widget_add_css_class (label, "card");
  gtk_widget_set_direction (label, GTK_TEXT_DIR_LTR);
  gtk_box_append (GTK_BOX (box), caption);
  gtk_box_append (GTK_BOX (box), label);
  return box;
}

char *
ags_certificate_format_fingerprint (const char *pem)
{
  char *fingerprint = ags_certificate_dup_fingerprint (pem);
  gsize length = fingerprint != NULL ? strlen (fingerprint) : 0;

  for (gsize i = LINE_LENGTH - 1; i < length; i += LINE_LENGTH)
    fingerprint[i] = '\n';

  return fingerprint;
}

GObject *
ags_certificate_review (GtkWidget *parent, const char *pem, gboolean has_changed)
{
  GObject *review = ags_compat_confirm (
      parent, has_changed ? _ ("Trust the New Certificate?") : _ ("Trust This Certificate?"),
      has_changed
          ? _ ("It is not the one that you trusted before. Unless the server’s own has this "
               "fingerprint, someone may be intercepting the connection.")
          : _ ("It is self-signed, so nobody vouches for it. Trust it only if the server’s "
               "own certificate has this fingerprint."),
      _ ("_Trust"));

  g_object_set (review, "extra-child", new_fingerprint_view (pem), NULL);
  g_object_set_data_full (review, PEM_KEY, g_strdup (pem), g_free);
  return review;
}

const char *
ags_certificate_review_get_pem (GObject *review)
{
  return g_object_get_data (review, PEM_KEY);
}
