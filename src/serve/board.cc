#include "serve/board.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

#include "io/error.h"

namespace gyre::serve {
namespace {

// Seats change meanwhile, so each is asked about once.
const Seat* best_of(std::span<const Seat> seats, auto is_eligible, auto cost_of) {
  const Seat* best = nullptr;
  decltype(cost_of(seats.front())) least{};
  for (const Seat& seat : seats) {
    if (!is_eligible(seat)) continue;
    const auto cost = cost_of(seat);
    if (best && cost >= least) continue;
    best = &seat;
    least = cost;
  }
  return best;
}

}  // namespace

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
  const auto has_room = [&](const Seat& seat) {
    return seat.takes(port) && !seat.behind && !(except && seat.slot == except->slot);
  };
  return best_of(seats(), has_room, [&](const Seat& seat) { return load(seat); });
}

double Board::expected_wait(const Seat& seat, double request_ms) const {
  return static_cast<double>(seat.in_callback) +
         (seat.backlog + slots()[seat.slot].queued) * request_ms;
}

const Seat* Board::soonest(int port, const Seat& from) const {
  const auto is_other = [&](const Seat& seat) {
    return seat.takes(port) && seat.slot != from.slot;
  };
  return best_of(seats(), is_other, [&](const Seat& seat) {
    return std::pair(expected_wait(seat, from.request_ms), load(seat));
  });
}

}  // namespace gyre::serve
