/* Runs each seed in a process of its own, so that even a crash or a hang is told with its seed. */
#define _GNU_SOURCE
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "scratch.h"
#include "simulation.h"

enum { MOST_CPU_SECONDS = 60 }; /* Of one seed. */

typedef struct outcome {
    uint64_t counts[COUNT_KINDS];
    uint64_t fingerprint;
} outcome;

typedef struct wishes {
    bool is_traced, is_run_twice;
    uint64_t first, last;
} wishes;

static bool read_seed(const char *word, uint64_t *seed)
{
    char *end;
    *seed = strtoull(word, &end, 10);
    return end != word && !*end && *seed < UINT64_MAX;
}

static bool read_wishes(char **words, wishes *wanted)
{
    wanted->is_traced = *words && strcmp(*words, "--trace") == 0;
    wanted->is_run_twice = *words && strcmp(*words, "--twice") == 0;
    words += wanted->is_traced || wanted->is_run_twice;
    return words[0] && read_seed(words[0], &wanted->first) &&
           read_seed(words[1] ? words[1] : words[0], &wanted->last) && wanted->first <= wanted->last &&
           (!words[1] || !words[2]);
}

static _Noreturn void run_child(const char *folder, uint64_t seed, bool is_traced, outcome *shared)
{
    if (chdir(folder) != 0 || setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS + 1}) != 0)
        abort();
    shared->fingerprint = simulate(seed, is_traced, shared->counts);
    exit(EXIT_SUCCESS);
}

static bool run_seed(uint64_t seed, bool is_traced, outcome *shared)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/thrustline-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    *shared = (outcome){0};
    fflush(stdout);
    pid_t child = mkdtemp(folder) ? fork() : -1;
    if (child == 0)
        run_child(folder, seed, is_traced, shared);
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0) {
        perror(folder);
        exit(EXIT_FAILURE);
    }
    if (WIFSIGNALED(status))
        printf("%s\n", strsignal(WTERMSIG(status)));
    return status == 0;
}

static bool repeats(uint64_t seed, outcome *shared)
{
    outcome first = *shared;
    if (run_seed(seed, false, shared) && memcmp(&first, shared, sizeof first) == 0)
        return true;
    printf("the second run differs from the first\n");
    return false;
}

static void print_totals(const outcome *total)
{
#define COUNT_WORDS(name, words) words,
    static const char *const words[] = {COUNTS(COUNT_WORDS)};
    for (size_t i = 0; i < COUNT_KINDS; i++)
        printf("%12" PRIu64 " %s\n", total->counts[i], words[i]);
    printf("fingerprint %016" PRIx64 "\n", total->fingerprint);
}

int main(int count, char **words)
{
    wishes wanted;
    if (count < 1 || !read_wishes(words + 1, &wanted)) {
        fprintf(stderr, "usage: simulation [--trace | --twice] SEED [LAST_SEED]\n");
        return 2;
    }
    outcome total = {0};
    outcome *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        abort();
    uint64_t failures = 0;
    for (uint64_t seed = wanted.first; seed <= wanted.last; seed++) {
        if (!run_seed(seed, wanted.is_traced, shared) || (wanted.is_run_twice && !repeats(seed, shared))) {
            printf("seed %" PRIu64 " failed; to repeat it: %s %s %" PRIu64 "\n", seed, words[0],
                   wanted.is_run_twice ? "--twice" : "--trace", seed);
            failures++;
        }
        for (size_t i = 0; i < COUNT_KINDS; i++)
            total.counts[i] += shared->counts[i];
        total.fingerprint += shared->fingerprint;
    }
    print_totals(&total);
    printf("%" PRIu64 " failed\n", failures);
    return failures > 0;
}
