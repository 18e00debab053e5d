#pragma once

#include <cstdio>
#include <cstdlib>

// For gyre's own invariants. Nothing that a script or a peer controls may reach one.
#define GYRE_CHECK(condition)                                                          \
  do {                                                                                 \
    if (!(condition)) [[unlikely]] {                                                   \
      std::fprintf(stderr, "gyre: %s:%d: check failed: %s\n", __FILE_NAME__, __LINE__, \
                   #condition);                                                        \
      std::abort();                                                                    \
    }                                                                                  \
  } while (false)
