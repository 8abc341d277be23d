/* Preloaded into FFmpeg and ffprobe, it fails their reads of some bytes with EIO. See bad_sectors.py. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct { char program[16]; long long size, start, end; int passes; } fault;

__attribute__((constructor)) static void load(void) {
    FILE *file = getenv("BAD_SECTORS") ? fopen(getenv("BAD_SECTORS"), "r") : NULL;
    if (!file) return;
    int fields = fscanf(file, "%15s %lld %lld %lld %d", fault.program, &fault.size, &fault.start, &fault.end, &fault.passes);
    if (fields != 5 || strstr(program_invocation_short_name, fault.program) != program_invocation_short_name) fault.end = 0;
    fclose(file);
}

ssize_t read(int descriptor, void *buffer, size_t count) {
    struct stat file;
    if (fault.end && !fstat(descriptor, &file) && S_ISREG(file.st_mode) && file.st_size == fault.size) {
        off_t position = lseek(descriptor, 0, SEEK_CUR);
        if (position < fault.start && count > (size_t)(fault.start - position)) {
            count = fault.start - position;
        } else if (fault.start <= position && position < fault.end) {
            if (fault.passes) unlink(getenv("BAD_SECTORS"));
            errno = EIO;
            return -1;
        }
    }
    return syscall(SYS_read, descriptor, buffer, count);
}
