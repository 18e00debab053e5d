#pragma once

#include <unordered_map>

#include "http/h2/events.h"
#include "serve/loop/request_meter.h"

namespace gyre::connection {

class ServingHost;

// Counts the requests of a server's HTTP/2 session for the metrics.
class Http2Meter {
 public:
  explicit Http2Meter(ServingHost& host);
  ~Http2Meter();

  void on_event(const http::h2::Event& event);
  // `fields` are as Session::respond() takes them.
  void on_response(http::h2::StreamId id, std::string_view fields);

 private:
  struct Request {
    serve::Millis began = 0;
    int status = 0;  // Until it has a response.
  };

  void end(const Request& request);

  ServingHost& host_;
  serve::RequestMeter meter_;
  std::unordered_map<http::h2::StreamId, Request> requests_;
};

}  // namespace gyre::connection
