#include "serve/loop/router.h"

namespace gyre::serve {

Router::Side Router::side_of(const Idle& request) {
  constexpr size_t kLongestStart = 1024;
  std::array<char, kLongestStart> room;
  const std::optional<RouteShape> shape = shape_of_request(registry_.peek(request, room));
  if (!shape) return Side::kUnknown;
  return routes_.confines(routes_.find(*shape)) ? Side::kSlow : Side::kOther;
}

void Router::divert(const Idle& request) {
  const int port = request.tracked->port().id;
  if (port < 0 || process_.phase() != Phase::kServing || request.tracked->is_anchored()) return;
  const bool is_inside = in_bulkhead_;
  if (is_inside && !process_.reserved) return;
  if (side_of(request) != (is_inside ? Side::kOther : Side::kSlow)) return;

  const LoopTable& table = registry_.table();
  const ProcessRecord* other =
      is_inside ? table.soonest(port, process_) : table.soonest_in_bulkhead(port);
  if (!other || other->loop == process_.loop) return;
  // If the clear loops are all blocked, the risk of a block here is the smaller harm.
  if (is_inside &&
      table.expected_wait(*other, other->request_ms) >= table.expected_wait(process_, 0))
    return;
  if (registry_.hand_over(request, other->loop)) registry_.loop_record().diversions++;
}

void Router::count(const RouteShape& request) {
  const int place = routes_.find(request);
  if (place < 0) return;
  board_.requests[place]++;
  // The supervisor would say so too, but the block may have begun by then.
  if (routes_.confines(place) && in_bulkhead_ && board_.is_exclusive) process_.reserved = true;
}

const ProcessRecord* Router::allow(const Idle& request, const ProcessRecord& chosen) {
  if (routes().confined == 0 || side_of(request) != Side::kSlow) return &chosen;
  const ProcessRecord* inside = registry_.table().soonest_in_bulkhead(request.tracked->port().id);
  if (!inside) return &chosen;
  return inside->loop == process_.loop || (in_bulkhead_ && inside->behind) ? nullptr : inside;
}

}  // namespace gyre::serve
