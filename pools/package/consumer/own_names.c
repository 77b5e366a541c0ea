/* The library uses these names internally. A user's program must still be able to define them. */
int ring_free = 1, queue_array_create = 1, lock_acquire_contended = 1, batch_create = 1;
