#pragma once

#include <string>
#include <string_view>

namespace gyre::inspector {

struct Endpoint {
  // Takes "port", "host" or "host:port", with an IPv6 host in brackets. Returns false, and changes
  // nothing, if the text is none of these.
  bool update(std::string_view text);
  // As a URL has it.
  std::string text() const;

  std::string host = "127.0.0.1";
  int port = 9229;
};

}  // namespace gyre::inspector
