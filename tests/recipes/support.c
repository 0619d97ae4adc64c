#include "tests/recipes/support.h"

#include <fcntl.h>
#include <sys/stat.h>

static char *path_before;

int jobs_enter(void **state)
{
    const int failed = scratch_enter(state);
    g_autofree char *program = g_build_filename(g_getenv("HOME"), "bin", "crontab", NULL);
    put_file(program, "#!/bin/sh\n"
                      "if [ -e ~/denied ]; then echo 'You are not allowed to use this program' >&2; exit 1\n"
                      "elif [ \"$1\" = - ]; then cat >~/crontab\n"
                      "elif [ -e ~/crontab ]; then cat ~/crontab\n"
                      "else echo 'no crontab for you' >&2; exit 1; fi\n");
    path_before = g_strdup(g_getenv("PATH"));
    g_autofree char *path = g_strdup_printf("%s/bin:%s", g_getenv("HOME"), path_before);
    g_setenv("PATH", path, true);
    return failed || chmod(program, 0755);
}

int jobs_leave(void **state)
{
    g_setenv("PATH", path_before, true);
    g_clear_pointer(&path_before, g_free);
    return scratch_leave(state);
}

void wait_until(const char *line)
{
    const int64_t deadline = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND;
    while (run_shell("%s", line)->status != 0) {
        if (g_get_monotonic_time() > deadline)
            fail_msg("this never held: %s\n%s", line, run_shell("rowstack jobs")->out);
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    }
}

int start_slow_job(void)
{
    put_file("slow.yaml", "inputs: [slow.csv]\noutput: slow-out.csv\nmode: replace\n");
    assert_int_equal(mkfifo("slow.csv", 0600), 0);
    const int end = open("slow.csv", O_RDWR | O_CLOEXEC);
    assert_true(end >= 0);
    expect_output("rowstack run slow.yaml >/dev/null 2>slow.err & echo $! >pid", "");
    // It opens the pipe once it has made sure that it is the job's only run.
    wait_until("ls -l /proc/$(cat pid)/fd | grep slow.csv");
    return end;
}
