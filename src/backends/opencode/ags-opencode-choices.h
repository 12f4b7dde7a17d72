/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The options of a prompt, as they are offered and chosen. This does no I/O. */

#pragma once

#include "backends/opencode/ags-opencode-rulebook.h"

G_BEGIN_DECLS

#define AGS_OPENCODE_CHOICES_TYPE G_VARIANT_TYPE ("a(ss)")
#define AGS_OPENCODE_OPTION_VARIANT "variant"
#define AGS_OPENCODE_STRICT_ASKING "always"
/* The server's name for no variant of a model. */
#define AGS_OPENCODE_NO_VARIANT "default"

/* The value that stands for a model. */
char *ags_opencode_name_model (const char *provider_id, const char *model_id);

/* These add to an AGS_OPENCODE_CHOICES_TYPE. @provider is NULL where there is only one. */
void ags_opencode_add_model_choice (GVariantBuilder *choices, const char *value, const char *name,
                                    const char *provider);
void ags_opencode_add_named_choice (GVariantBuilder *choices, const char *name);

/* These add to an AGS_OPTIONS_TYPE. The labels are NULL where the usual ones are true. */
void ags_opencode_add_variants (GVariantBuilder *options, GList *names, const char *present);
void ags_opencode_add_askings (GVariantBuilder *options, AgsOpencodeAsking present,
                               const char *strict_label, const char *commands_label);

AgsOpencodeAsking ags_opencode_choose_asking (GVariant *chosen, AgsOpencodeAsking present);

G_END_DECLS
