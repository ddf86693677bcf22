/* Seeded random scenes with extreme but legal values. `test_extremes FIRST COUNT` runs other seeds. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "scratch.h"
#include "trial.h"

enum { USUAL_SEEDS = 200 };

/* Past either, a trial counts as hung. Most take a hundredth of a second and a few MiB. */
enum { MOST_CPU_SECONDS = 60, MOST_KIB = 1 << 20 };

typedef struct seeds {
    uint64_t first, count;
} seeds;

/* Each trial has a process of its own, so that a crash or a hang is reported like any other fault. */
static bool passes(uint64_t seed)
{
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        const int caught_by_cmocka[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};
        for (size_t i = 0; i < sizeof caught_by_cmocka / sizeof *caught_by_cmocka; i++)
            signal(caught_by_cmocka[i], SIG_DFL);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
        run_trial(seed);
        exit(EXIT_SUCCESS);
    }
    int status;
    struct rusage usage;
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    if (status == 0 && usage.ru_maxrss <= MOST_KIB)
        return true;
    print_error("seed %llu failed: %s, after %ld s and in %ld KiB\n", (unsigned long long)seed,
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "as above", usage.ru_utime.tv_sec, usage.ru_maxrss);
    static char scene[1 << 18];
    load(TRIAL_FILE, scene, sizeof scene);
    fputs(scene, stderr);
    return false;
}

static void test_extreme_scenes_stay_finite_and_can_be_sent_and_saved(void **state)
{
    const seeds *range = *state;
    int failures = 0;
    for (uint64_t i = 0; i < range->count; i++)
        failures += !passes(range->first + i);
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv)
{
    seeds range = {argc > 1 ? strtoull(argv[1], NULL, 10) : 0, argc > 1 ? 1 : USUAL_SEEDS};
    if (argc > 2)
        range.count = strtoull(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(test_extreme_scenes_stay_finite_and_can_be_sent_and_saved,
                                                 enter_scratch, leave_scratch, &range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
