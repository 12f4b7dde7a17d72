/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-serve-request.h"

#include <arpa/inet.h>

static bool
read_loopback (AgsServeRequest *self, const char *text, uint64_t port)
{
  struct in6_addr v6;
  struct in_addr v4;

  if (port == 0 || port > UINT16_MAX)
    return false;

  if (inet_pton (AF_INET, text, &v4) == 1
      && ntohl (v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET)
    self->address.v4 = (struct sockaddr_in){ AF_INET, htons (port), v4 };
  else if (inet_pton (AF_INET6, text, &v6) == 1 && IN6_IS_ADDR_LOOPBACK (&v6))
    self->address.v6 = (struct sockaddr_in6){ AF_INET6, htons (port), .sin6_addr = v6 };
  else
    return false;
  return true;
}

bool
ags_serve_request_read (AgsServeRequest *self, AgsWireFrame *frame)
{
  uint64_t kind = ags_wire_get_number (frame);
  uint64_t number = ags_wire_get_number (frame);

  *self = (AgsServeRequest){ .words = ags_wire_dup_strings (frame) };
  if (frame->is_malformed || kind >= AGS_N_LANE_KINDS || self->words[0] == NULL)
    return false;

  self->kind = (AgsLaneKind) kind;
  if (kind == AGS_LANE_PORT)
    return read_loopback (self, self->words[0], number);

  self->needs_login = kind != AGS_LANE_RELAY || number != 0;
  return true;
}

void
ags_serve_request_clear (AgsServeRequest *self)
{
  ags_wire_free_strings (self->words);
  self->words = NULL;
}
