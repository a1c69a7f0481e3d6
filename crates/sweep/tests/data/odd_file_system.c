/* Preloaded, it makes the file system lack what some shared ones do, and fail one read. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int fail(int code) {
    errno = code;
    return -1;
}

int fsync(int file) { return fail(ENOTSUP); }
int flock(int file, int operation) { return fail(ENOLCK); }
int link(const char *from, const char *to) { return fail(EPERM); }
int linkat(int a, const char *from, int b, const char *to, int flags) { return fail(EPERM); }

/* The read of a file of runs whose number is $STALE_READ finds that its handle is stale. */
ssize_t read(int file, void *buffer, size_t length) {
    static int reads;
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    int holds_runs = readlink(link, path, sizeof path - 1) > 0 &&
                     (strstr(path, ".part") || strstr(path, "runs.parquet"));
    if (holds_runs && getenv("STALE_READ") && ++reads == atoi(getenv("STALE_READ"))) {
        fputs("a stale read\n", stderr);
        return fail(ESTALE);
    }
    return syscall(SYS_read, file, buffer, length);
}
