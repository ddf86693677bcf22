#include "proto/usage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double tl_cpu_seconds(void)
{
    struct timespec spent = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &spent);
    return (double)spent.tv_sec + (double)spent.tv_nsec * 1e-9;
}

/* Not from getrusage, whose figure starts at the size of the program that launched this one. */
uint64_t tl_peak_memory_bytes(void)
{
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return 0;
    uint64_t kibibytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            kibibytes = strtoull(line + strlen(key), NULL, 10);
    (void)fclose(status);
    return 1024 * kibibytes;
}
