#pragma once

// The HTTP side of the inspector's server: discovery, and the way into a WebSocket.

#include <string>

#include "http/head.h"

namespace gyre::inspector {

// What /json/list says of a target.
struct Listing {
  // Knowing it is what lets a client in, so it is random.
  std::string id;
  std::string title;
  std::string url;
  std::string node_version;
  // Whether /json/list tells the id.
  bool is_public = true;
};

struct Answer {
  std::string bytes;
  bool upgrades = false;
};

Answer answer_request(const http::Head& request, const Listing& listing);
Answer refuse_request();

}  // namespace gyre::inspector
