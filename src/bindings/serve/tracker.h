#pragma once

#include "bindings/serve/host.h"
#include "http/head.h"
#include "http/syntax.h"

namespace gyre::bindings {

// Keeps a connection's ticket in step with its requests. All of this runs for each request, so none
// of it takes a lock, reads a clock or calls the system.
class Tracker {
 public:
  Tracker(ServingHost& host, std::shared_ptr<serve::Ticket> ticket, bool movable)
      : sentinel_(host.sentinel()),
        slot_(host.station().slot()),
        ticket_(std::move(ticket)),
        movable_(movable) {}

  void on_head(const http::Head& head) {
    owes_response_ = true;
    began_ = sentinel_.time();
    sentinel_.count_start();
    ticket_->describe_request(http::kMethods[head.facts.method], head.text);
  }
  // The next callback is for this connection.
  void before_callback() {
    if (owes_response_) ticket_->set_beat(io::heartbeat.beats() + 1);
  }
  void on_response(bool awaits_request) {
    slot_.count_request(sentinel_.time() - began_);
    if (!awaits_request) return;
    owes_response_ = false;
    ticket_->set_beat(0);
  }
  // Nothing is unparsed or unsent.
  void on_quiet() {
    if (movable_ && !owes_response_) ticket_->rest();
  }
  // From now on, there may be state that the socket alone would not carry to another loop.
  void pin() {
    movable_ = false;
    ticket_->enter();
  }

 private:
  serve::Sentinel& sentinel_;
  serve::Slot& slot_;
  std::shared_ptr<serve::Ticket> ticket_;
  serve::Millis began_ = 0;
  bool movable_;
  bool owes_response_ = false;
};

}  // namespace gyre::bindings
