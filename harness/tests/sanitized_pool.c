/* Stands for a plug-in built with a sanitizer. No process has both runtimes, so it loads in no
 * build of poolbench. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __asan_init(void);
void __tsan_init(void);
/* NOLINTEND(bugprone-reserved-identifier) */
void poolbench_destroy(void *pool);

void poolbench_destroy(void *pool)
{
    (void)pool;
    __asan_init();
    __tsan_init();
}
