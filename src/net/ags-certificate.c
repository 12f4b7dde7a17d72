/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-certificate.h"

static GTlsCertificate *
parse (const char *pem)
{
  return pem != NULL ? g_tls_certificate_new_from_pem (pem, -1, NULL) : NULL;
}

gboolean
ags_certificate_is_self_signed (GTlsCertificate *certificate)
{
  g_autofree char *subject = g_tls_certificate_get_subject_name (certificate);
  g_autofree char *issuer = g_tls_certificate_get_issuer_name (certificate);

  return g_strcmp0 (subject, issuer) == 0;
}

gboolean
ags_certificate_can_be_pinned (GTlsCertificate *certificate)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autoptr (GDateTime) start = g_tls_certificate_get_not_valid_before (certificate);
  g_autoptr (GDateTime) end = g_tls_certificate_get_not_valid_after (certificate);

  /* A handshake need not report more than one of a certificate's problems. */
  return start != NULL && g_date_time_compare (start, now) <= 0
         && (end == NULL || g_date_time_compare (now, end) <= 0)
         && ags_certificate_is_self_signed (certificate);
}

gboolean
ags_certificate_matches (GTlsCertificate *certificate, const char *pem)
{
  g_autoptr (GTlsCertificate) other = parse (pem);

  return other != NULL && g_tls_certificate_is_same (certificate, other);
}

char *
ags_certificate_dup_fingerprint (const char *pem)
{
  g_autoptr (GTlsCertificate) certificate = parse (pem);
  g_autoptr (GByteArray) der = NULL;
  g_autofree char *digits = NULL;
  GString *fingerprint;

  if (certificate == NULL)
    return NULL;

  g_object_get (certificate, "certificate", &der, NULL);
  digits = g_compute_checksum_for_data (G_CHECKSUM_SHA256, der->data, der->len);
  fingerprint = g_string_new (NULL);
  for (const char *pair = digits; *pair != '\0'; pair += 2)
    g_string_append_printf (fingerprint, "%s%.2s", pair > digits ? ":" : "", pair);

  return g_string_free (g_string_ascii_up (fingerprint), FALSE);
}
