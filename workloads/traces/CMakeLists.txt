# The reader of recorded traffic.
