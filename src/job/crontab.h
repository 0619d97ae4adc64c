/* The user's crontab, through crontab(1). */
#pragma once

#include "base/problem.h"

bool cron_is_installed(void);
/* False only if the system's processes can be seen and no cron is among them. */
bool cron_may_be_running(void);

/* Its lines, none if the user has no crontab yet; or NULL. The caller frees them with g_strfreev. */
char **crontab_read(Problems *problems);
bool crontab_write(const char *text, Problems *problems);

/* Quoted for the shell that cron starts. It must hold no line break. The caller frees it. */
char *crontab_word(const char *word);
/* The words of a command, unquoted; or NULL. The caller frees them with g_strfreev. */
char **crontab_words(const char *command);
