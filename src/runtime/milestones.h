#pragma once

#include <cstdint>

namespace gyre::runtime {

// When a realm reached each stage, by uv_hrtime(), or 0 if it has not. It is kept in
// Realm::state().
struct Milestones {
  uint64_t isolate_ready = 0;
  uint64_t context_ready = 0;
  uint64_t program_start = 0;
  uint64_t loop_start = 0;
  uint64_t loop_exit = 0;
};

}  // namespace gyre::runtime
