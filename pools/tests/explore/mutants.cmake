# Bugs planted in the real source: mutant(NAME FILE OLD NEW). FILE is any header or source under
# pools/. OLD is an expression that occurs exactly once in it, and NEW is one of the same type. A
# case runs with NEW if its subject is called NAME.

mutant(jdk6-no-recheck designs/jdk6.c
  "state_of(pool) != RUNNING || size_of(pool) == 0 ? repair_after_offer(pool, task) : 0"
  "0")
mutant(jdk8-no-recheck designs/jdk8.c
  "recheck_after_offer(pool, task)"
  "0")

mutant(weak-ring-publish designs/steal/ring.h
  "atomic_store_explicit(&ring->tail, tail, memory_order_release)"
  "atomic_store_explicit(&ring->tail, tail, memory_order_relaxed)")
mutant(weak-ring-pop designs/steal/ring.h
  "atomic_store(&ring->tail, last)"
  "atomic_store_explicit(&ring->tail, last, memory_order_release)")
mutant(weak-join-push join.h
  "__atomic_store_n(&own->depth, depth + 1, __ATOMIC_RELEASE)"
  "__atomic_store_n(&own->depth, depth + 1, __ATOMIC_RELAXED)")
mutant(weak-idle-load designs/steal/steal.h
  "atomic_load(&pool->idle)"
  "atomic_load_explicit(&pool->idle, memory_order_acquire)")
mutant(weak-idle-open designs/steal/ring.h
  "atomic_exchange(&ring->open, true)"
  "atomic_exchange_explicit(&ring->open, true, memory_order_acq_rel)")
mutant(no-join-membarrier designs/steal/join_stack.c
  "platform_fence_others()"
  "true")
mutant(no-bias-membarrier designs/steal/bias.c
  "platform_fence_others()"
  "true")
mutant(no-bias-signal-fence designs/steal/bias.h
  "atomic_signal_fence(memory_order_seq_cst)"
  "(void)0")
