/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a lane is opened for. Reading one runs nothing. */

#pragma once

#include <netinet/in.h>

#include "wire/ags-trunk-frames.h"
#include "wire/ags-wire.h"

typedef struct
{
  AgsLaneKind kind;
  bool needs_login;
  char **words;
  union
  {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
  } address;
} AgsServeRequest;

/* From the rest of an OPEN frame. Returns false for one that has to be refused. */
bool ags_serve_request_read (AgsServeRequest *self, AgsWireFrame *frame);
/* Either way. */
void ags_serve_request_clear (AgsServeRequest *self);
