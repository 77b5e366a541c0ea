/* Where the threads of this process are, as gdb sees it. */
#ifndef HARNESS_CHECK_STACKS_H
#define HARNESS_CHECK_STACKS_H

/* Each thread's stack, or gdb's reason for giving none. NULL without gdb. Free it with g_free. */
char *stacks_of_this_process(void);

#endif
