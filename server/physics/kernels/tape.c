#define TL_DOUBLES (TL_LANES / 2)
#include "kernels/kernels.h"
#include "lagrange/tape_run.h"

void TL_KERNEL(run_tape)(const tl_tape *tape, double *registers)
{
    tl_array_each (step, &tape->instructions)
        tl_execute(tape, step, (tl_doubles *)registers, TL_TAPE_WIDTH / TL_DOUBLES);
}
