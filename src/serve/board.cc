#include "serve/board.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

#include "io/error.h"

namespace gyre::serve {

void Slot::count_request(Millis latency) {
  size_t bucket = 0;
  while (bucket < kLatencyBounds.size() && latency > kLatencyBounds[bucket]) bucket++;
  latencies[bucket]++;
  if (latency > 0) latency_ms += latency;
}

Result<std::unique_ptr<Board>> Board::create(int loops) {
  Fd memory(memfd_create("gyre-board", MFD_CLOEXEC));
  if (!memory || ftruncate(memory.get(), sizeof(Page)) < 0) {
    return io::system_error(errno, "memfd_create");
  }
  return join(std::move(memory), loops);
}

Result<std::unique_ptr<Board>> Board::join(Fd memory, int loops) {
  void* page = mmap(nullptr, sizeof(Page), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
  if (page == MAP_FAILED) return io::system_error(errno, "mmap");
  return std::unique_ptr<Board>(new Board(std::move(memory), static_cast<Page*>(page), loops));
}

Board::~Board() { munmap(page_, sizeof(Page)); }

const Seat* Board::occupant(int slot) const {
  const Seat* found = nullptr;
  for (const Seat& seat : seats()) {
    const Phase phase = seat.phase;
    if (phase == Phase::kVacant || seat.slot != slot) continue;
    if (phase == Phase::kServing) return &seat;
    found = &seat;
  }
  return found;
}

const Seat* Board::with_room(int port, const Seat* except) const {
  const Seat* best = nullptr;
  for (const Seat& seat : seats()) {
    if (!seat.takes(port) || seat.stuck || (except && seat.slot == except->slot)) continue;
    if (!best || load(seat) < load(*best)) best = &seat;
  }
  return best;
}

}  // namespace gyre::serve
