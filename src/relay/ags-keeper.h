/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Owns one program and its journal, and serves one client at a time. For a journal whose keeper has
 * gone, it only tells what that holds. */

#pragma once

#include "relay/ags-keeper-hello.h"
#include "relay/ags-shelf.h"

/* Runs until there is nothing left to do. @place is locked, @socket leads to the client that said
 * @hello, and both are closed on return. The program is started unless @place has been claimed. */
void ags_keeper_run (AgsPlace *place, const AgsHello *hello, int socket);
