#pragma once

#include <algorithm>

#include "serve/loop/sentinel.h"

namespace gyre::serve {

// Follows requests, of any protocol, for the Shedder and for the LoopTable. On the loop's thread.
class RequestMeter {
 public:
  struct Request {
    Millis began = 0;
    uint64_t shape = 0;
    // From the end of the request to the first byte of the response. Only that time can be spent
    // in a dependency's queue, so uploads, downloads and event streams say nothing of one.
    RouteLimits::Ticket wait;
    bool is_refused = false;
    bool has_response = false;
  };

  RequestMeter(Sentinel& sentinel, ConnectionRegistry& registry)
      : sentinel_(sentinel), loop_(registry.loop_record()), process_(registry.process()) {}

  // At its head. Each is followed by one end(), even if it is refused. See Shedder::admit().
  void begin(Request& request, std::string_view method, std::string_view target, bool may_be_late) {
    const Millis time = sentinel_.time();
    const std::optional<uint64_t> shape =
        sentinel_.shedder().admit(method, target, may_be_late, time);
    request = {time, shape.value_or(0), {}, !shape, !shape};
    if (request.is_refused) {
      loop_.sheds++;
      return;
    }
    sentinel_.count_start();
    add_in_flight(1);
  }
  // It has arrived whole.
  void await_response(Request& request) {
    RouteLimits* limits = sentinel_.shedder().limits();
    if (limits && !request.has_response && !request.wait)
      request.wait = limits->begin(request.shape, sentinel_.time());
  }
  void begin_response(Request& request) {
    await_response(request);  // One that is answered at once shows that its route is quick.
    request.has_response = true;
    end_wait(request, true);
  }
  // `status` is 0 if it has had no response.
  void end(Request& request, int status) {
    if (request.is_refused) return;
    end_wait(request, status != 0);
    add_in_flight(-1);
    if (status == 0) return;
    loop_.count_request(sentinel_.time() - request.began);
    // Node lets a status go up to 999.
    loop_.statuses[std::clamp(status / 100, 1, 5) - 1]++;
  }

 private:
  void end_wait(Request& request, bool was_answered) {
    if (!request.wait) return;
    sentinel_.shedder().limits()->end(request.wait, sentinel_.time(), was_answered);
    request.wait = {};
  }
  // Only this thread writes the count, so it needs no atomic addition.
  void add_in_flight(int count) {
    process_.in_flight.store(process_.in_flight.load(std::memory_order_relaxed) + count,
                             std::memory_order_relaxed);
  }

  Sentinel& sentinel_;
  LoopRecord& loop_;
  ProcessRecord& process_;
};

}  // namespace gyre::serve
