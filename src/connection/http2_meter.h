#pragma once

#include <unordered_map>

#include "http/h2/session.h"
#include "io/stream.h"
#include "serve/loop/request_meter.h"

namespace gyre::connection {

class ServingHost;

// Counts the requests of a server's HTTP/2 session, and answers those that are shed.
class Http2Meter {
 public:
  Http2Meter(ServingHost& host, http::h2::Session& session);
  Http2Meter(const Http2Meter&) = delete;
  ~Http2Meter();

  // Before the application hears of an event. False if it must not, because the stream is refused.
  bool screen(const http::h2::Event& event);
  // When it has heard.
  void after(const http::h2::Event& event);
  // `fields` are as Session::respond() takes them.
  void on_response(http::h2::StreamId id, std::string_view fields);

  // Before the session's events are dispatched. `source` is null unless it reads a native stream.
  void begin_batch(const io::Stream* source);
  // The responses to a batch of events leave in one write, unless the handlers take long.
  bool is_output_overdue();

 private:
  struct Request {
    serve::RequestMeter::Request metered;
    int status = 0;  // Until it has a response.
  };

  void begin(http::h2::StreamId id, Request& request, std::string_view fields);
  void end(Request& request);

  ServingHost& host_;
  http::h2::Session& session_;
  serve::RequestMeter meter_;
  std::unordered_map<http::h2::StreamId, Request> requests_;
  serve::Millis last_output_ = 0;
  uint64_t counted_round_ = 0;  // The last of which the Shedder has been told a batch.
};

}  // namespace gyre::connection
