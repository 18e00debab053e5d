#include "runtime/memory_share.h"

#include <algorithm>
#include <bit>

#include "io/process/allowance.h"

namespace gyre::runtime {
namespace {

uint64_t given_share = 0;

}  // namespace

void set_memory_share(uint64_t bytes) { given_share = bytes; }

uint64_t memory_share() {
  static const uint64_t share = given_share > 0 ? given_share : io::allowed_memory();
  return share;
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
