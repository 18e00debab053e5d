#pragma once

#include <deque>

#include "base/fd.h"
#include "serve/settings.h"

namespace gyre::serve {

// Answers connections with a 503. Closing a socket that has unread bytes resets it, and the client
// may then lose the answer, so each is read until the client closes or its time is up.
class Refusals {
 public:
  void refuse(Fd connection, Millis time);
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
