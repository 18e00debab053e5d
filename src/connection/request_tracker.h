#pragma once

#include "connection/serving_host.h"
#include "http/head.h"
#include "http/syntax.h"
#include "serve/loop/request_meter.h"
#include "serve/loop/sentinel.h"

namespace gyre::connection {

// Keeps a TrackedConnection in step with its requests. All of this runs for each request, so
// none of it takes a lock, reads a clock or calls the system.
class RequestTracker {
 public:
  RequestTracker(ServingHost& host, std::shared_ptr<serve::TrackedConnection> tracked, bool movable)
      : host_(host),
        sentinel_(host.sentinel()),
        meter_(host.registry().loop_record(), host.registry().process()),
        tracked_(std::move(tracked)),
        movable_(movable) {}

  void on_head(const http::Head& head) {
    owes_response_ = true;
    began_ = sentinel_.time();
    sentinel_.count_start();
    meter_.begin();
    tracked_->describe_request(http::kMethods[head.facts.method], head.text);
    host_.router().count(http::kMethods[head.facts.method], head.text);
  }
  // The next callback is for this connection.
  void before_callback() {
    if (owes_response_) tracked_->set_beat(io::heartbeat.beats() + 1);
  }
  void on_response(int status, bool awaits_request) {
    meter_.answer(status, sentinel_.time() - began_);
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
  ServingHost& host_;
  serve::Sentinel& sentinel_;
  serve::RequestMeter meter_;
  std::shared_ptr<serve::TrackedConnection> tracked_;
  serve::Millis began_ = 0;
  bool movable_;
  bool owes_response_ = false;
};

}  // namespace gyre::connection
