#include "pools/designs/steal/bias.h"

#include "pools/designs/steal/tuning.h"

/* Registers for platform_fence_others before main runs. Registering takes a microsecond while the
 * process has one thread, but up to 10 ms once it has more. */
PLATFORM_AT_START static void enable_fence_early(void)
{
    (void)platform_enable_fence();
}

void bias_revoke(struct bias *bias)
{
    unsigned word = atomic_load(&bias->word);
    if (word % BIAS_ERA == BIAS_OFF)
        return;
    unsigned asked = word - word % BIAS_ERA + BIAS_ASKED_FOR;
    if (word != asked)
        atomic_compare_exchange_strong(&bias->word, &word, asked);
    for (int spins = 0; atomic_load(&bias->word) == asked; platform_relax()) {
        if (spins < OWNER_SPINS) {
            spins++;
        } else if (platform_fence_others()) {
            atomic_compare_exchange_strong(&bias->word, &asked, bias_ended(asked));
            return;
        }
    }
}
