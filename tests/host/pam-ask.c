/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A PAM module that asks its first argument, and wants the second. It needs no headers of PAM’s. */

#include <stdlib.h>
#include <string.h>

#define PAM_SUCCESS 0
#define PAM_PROMPT_ECHO_OFF 1
#define PAM_AUTH_ERR 7

int pam_prompt (void *handle, int style, char **response, const char *format, ...);
int pam_sm_authenticate (void *handle, int flags, int argc, const char **argv);
int pam_sm_setcred (void *handle, int flags, int argc, const char **argv);

int
pam_sm_authenticate (void *handle, int flags, int argc, const char **argv)
{
  char *answer = NULL;
  int result;

  pam_prompt (handle, PAM_PROMPT_ECHO_OFF, &answer, "%s", argv[0]);
  result = answer != NULL && strcmp (answer, argv[1]) == 0 ? PAM_SUCCESS : PAM_AUTH_ERR;
  free (answer);
  return result;
}

int
pam_sm_setcred (void *handle, int flags, int argc, const char **argv)
{
  return PAM_SUCCESS;
}
