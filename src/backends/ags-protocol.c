/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-protocol.h"

#include "net/ags-address.h"

void
ags_protocol_read_link (const AgsProtocol *self, GUri *address, AgsLink *link)
{
  if (self->parse_link != NULL && self->parse_link (address, link))
    return;

  ags_link_clear (link);
  link->base_url = ags_address_to_base_url (address);
}

char *
ags_protocol_read_pairing_code (const AgsProtocol *self, const char *secret)
{
  return self->read_pairing_code != NULL && secret != NULL ? self->read_pairing_code (secret)
                                                           : NULL;
}

void
ags_link_clear (AgsLink *link)
{
  g_clear_pointer (&link->base_url, g_free);
  g_clear_pointer (&link->session_id, g_free);
  g_clear_pointer (&link->secret, g_free);
}
