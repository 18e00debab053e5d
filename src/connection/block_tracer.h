#pragma once

#include "io/heartbeat.h"
#include "runtime/realm.h"
#include "serve/loop/membership.h"
#include "serve/loop/tracked_connection.h"
#include "serve/routes/blame.h"

namespace gyre::connection {

// Tells the supervisor which requests block this loop. lib/host/serve/marks.ts puts a mark in each
// request's async context, and this looks for the mark while a callback runs long. It lasts until
// the process ends.
class BlockTracer {
 public:
  BlockTracer(runtime::Realm& realm, serve::Membership& membership);
  BlockTracer(const BlockTracer&) = delete;

  // The key under which contexts have their marks. Returns whether marks are wanted.
  bool trace(v8::Local<v8::Object> key);
  // From the sentinel, at every tick.
  void observe(uint64_t beat, serve::Millis running);
  void on_response(const serve::TrackedConnection& connection) {
    if (blame_.wants_responses()) blame_.on_response(io::heartbeat.beats(), connection.request());
  }

 private:
  void sample();
  serve::Blame::Suspect find_suspect(serve::Millis running) const;

  runtime::Realm& realm_;
  serve::Membership& membership_;
  const bool is_wanted_;
  v8::Global<v8::Object> key_;
  serve::Blame blame_;
  bool will_settle_ = false;
};

}  // namespace gyre::connection
