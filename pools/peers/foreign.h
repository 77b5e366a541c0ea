/* The former names of pools/managed.h. */
#include "pools/managed.h"

#define foreign_books managed_books
#define foreign_tasks managed_tasks
#define foreign_series managed_series
#define foreign_trip managed_trip
#define foreign_pool managed_pool
#define foreign_pool_of managed_pool_of
