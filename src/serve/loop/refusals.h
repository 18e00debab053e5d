#pragma once

#include <deque>
#include <string_view>

#include "base/fd.h"
#include "serve/settings.h"

namespace gyre::serve {

// Answers connections with a 503. Closing a socket that has unread bytes resets it, and the client
// may then lose the answer, so each is read until the client closes or its time is up.
class Refusals {
 public:
  // With no body, it is right for HEAD too.
  static constexpr std::string_view kAnswer =
      "HTTP/1.1 503 Service Unavailable\r\n"
      "Retry-After: 1\r\n"
      "Content-Length: 0\r\n"
      "Connection: close\r\n\r\n";

  // `answer` is kAnswer as it travels on that socket, which may be encrypted.
  void refuse(Fd connection, std::string_view answer, Millis time);
  // To be called every few milliseconds.
  void linger(Millis time);

 private:
  struct Refused {
    Fd connection;
    Millis deadline;
  };

  std::deque<Refused> lingering_;
};

}  // namespace gyre::serve
