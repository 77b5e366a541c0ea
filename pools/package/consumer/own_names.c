/* A user's names that the library also uses inside itself. */
int ring_free = 1, queue_array_create = 1, lock_acquire_contended = 1, future_create = 1;
