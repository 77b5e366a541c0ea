/* Each simulated thread is a coroutine, called a fiber. ucontext only sets up a fiber's stack.
 * Switches use _longjmp, because ucontext makes a system call on every switch. */
#include "pools/tests/explore/sim/parts.h"

#include <glib.h>
#include <setjmp.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 256 * 1024, GUARD_BYTES = 64 * 1024, LOCAL_BYTES = 256 };

/* The linker's bounds for the thread-local variables. */
extern char __start_sim_locals[], __stop_sim_locals[];

static struct fiber {
    /* Saved in a frame that never returns, so it stays valid after a run is abandoned. */
    jmp_buf base;
    jmp_buf resume;
    void (*entry)(void);
    char locals[LOCAL_BYTES];
} fibers[FIBERS + 1];

static ucontext_t creator;

static void stack_base(int fiber)
{
    if (_setjmp(fibers[fiber].base) == 0)
        setcontext(&creator);
    fibers[fiber].entry();
}

static void create_stack(int fiber)
{
    char *guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ucontext_t context;
    if (guard == MAP_FAILED || mprotect(guard, GUARD_BYTES, PROT_NONE) || getcontext(&context))
        g_error("cannot make a stack for a simulated thread");
    context.uc_stack = (stack_t){.ss_sp = guard + GUARD_BYTES, .ss_size = STACK_BYTES};
    context.uc_link = NULL;
    makecontext(&context, (void (*)(void))stack_base, 1, fiber);
    swapcontext(&creator, &context);
}

void fiber_reset(int fiber, void (*entry)(void))
{
    if (!fibers[fiber].entry)
        create_stack(fiber);
    fibers[fiber].entry = entry;
    memcpy(fibers[fiber].resume, fibers[fiber].base, sizeof(jmp_buf));
    memset(fibers[fiber].locals, 0, LOCAL_BYTES);
}

void fiber_switch(int from, int to)
{
    size_t size = (uintptr_t)__stop_sim_locals - (uintptr_t)__start_sim_locals;
    g_assert_true(size <= LOCAL_BYTES);
    memcpy(fibers[from].locals, __start_sim_locals, size);
    memcpy(__start_sim_locals, fibers[to].locals, size);
    if (_setjmp(fibers[from].resume) == 0)
        _longjmp(fibers[to].resume, 1);
}

bool fiber_is_local(const void *address)
{
    return (uintptr_t)address >= (uintptr_t)__start_sim_locals &&
           (uintptr_t)address < (uintptr_t)__stop_sim_locals;
}
