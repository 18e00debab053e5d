#pragma once

#include <vector>

#include "connection/serving_host.h"
#include "http/head.h"
#include "http/syntax.h"
#include "serve/loop/request_meter.h"

namespace gyre::connection {

// Keeps a TrackedConnection in step with its requests. All of this runs for each request, so
// none of it takes a lock, reads a clock or calls the system.
class RequestTracker {
 public:
  RequestTracker(ServingHost& host, std::shared_ptr<serve::TrackedConnection> tracked, bool movable)
      : host_(host),
        sentinel_(host.sentinel()),
        meter_(sentinel_, host.registry()),
        tracked_(std::move(tracked)),
        movable_(movable) {}
  RequestTracker(const RequestTracker&) = delete;
  ~RequestTracker() {
    for (size_t place = 0; place < unanswered_; place++) meter_.end(at(place), 0);
  }

  // For a request's head, before its callback. False if it is to be refused.
  bool admit(const http::Head& head) {
    const std::string_view method = http::kMethods[head.facts.method];
    owes_response_ = true;
    Request& request = unanswered_++ == 0 ? first_ : pipelined_.emplace_back();
    // The sentinel refuses a late plain request itself, and knows exactly how long it has waited.
    meter_.begin(request, method, head.text, !movable_ || !tracked_->port().http);
    tracked_->describe_request(method, head.text);
    if (!request.is_refused) host_.router().count(method, head.text);
    before_callback();
    return !request.is_refused;
  }
  // The latest request has arrived whole, and the application has been told.
  void on_request_end() {
    if (unanswered_ > 0) meter_.await_response(at(unanswered_ - 1));
  }
  void on_response_begun(size_t place) {
    if (place < unanswered_) meter_.begin_response(at(place));
  }
  // The next callback is for this connection.
  void before_callback() {
    if (owes_response_) tracked_->set_beat(io::heartbeat.beats() + 1);
  }
  void on_response(int status, bool awaits_request) {
    if (unanswered_ > 0) {
      meter_.end(first_, status);
      if (--unanswered_ > 0) {
        first_ = pipelined_.front();
        pipelined_.erase(pipelined_.begin());
      }
    }
    tracked_->count_response(sentinel_.time());
    host_.tracer().on_response(*tracked_);
    if (!awaits_request) return;
    owes_response_ = false;
    tracked_->set_beat(0);
  }
  // Nothing is unparsed or unsent.
  void on_quiet() {
    if (movable_ && !owes_response_) tracked_->end_use();
  }
  // From now on, there may be state that the socket alone would not carry to another loop.
  void pin() {
    movable_ = false;
    tracked_->begin_use();
  }

 private:
  using Request = serve::RequestMeter::Request;

  Request& at(size_t place) { return place == 0 ? first_ : pipelined_[place - 1]; }

  ServingHost& host_;
  serve::Sentinel& sentinel_;
  serve::RequestMeter meter_;
  std::shared_ptr<serve::TrackedConnection> tracked_;
  size_t unanswered_ = 0;
  Request first_;
  std::vector<Request> pipelined_;
  bool movable_;
  bool owes_response_ = false;
};

}  // namespace gyre::connection
