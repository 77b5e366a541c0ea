#include "results/explain/gate.h"
