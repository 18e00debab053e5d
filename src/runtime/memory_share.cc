#include "runtime/memory_share.h"

#include <algorithm>
#include <bit>

#include "io/process/allowance.h"

namespace gyre::runtime {
namespace {

int sharers = 1;

}  // namespace

void share_memory_among(int processes) { sharers = processes; }

uint64_t memory_share() {
  static const uint64_t whole = io::allowed_memory();
  return whole / sharers;
}

v8::ResourceConstraints default_heap_limits() {
  constexpr size_t kMegabyte = 1 << 20;
  constexpr size_t kSmallestHeap = 24 * kMegabyte;
  v8::ResourceConstraints limits;
  limits.ConfigureDefaults(memory_share(), 0);
  // V8 never chooses less than 256 MB. A quarter of the share is left for what is not heap.
  const size_t most = std::max<size_t>(memory_share() / 4 * 3, kSmallestHeap);
  // The young generation is three spaces, each a power of two.
  const size_t young =
      std::min(limits.max_young_generation_size_in_bytes(), 3 * std::bit_floor(most / 12));
  if (young + limits.max_old_generation_size_in_bytes() <= most) return limits;
  limits.set_max_young_generation_size_in_bytes(young);
  limits.set_max_old_generation_size_in_bytes(most - young);
  return limits;
}

}  // namespace gyre::runtime
