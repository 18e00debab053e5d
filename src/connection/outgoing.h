#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/convert.h"

namespace gyre::connection {

// Gathers strings and buffers for one write. Small pieces are joined, so that they leave in one
// plain send(); large ones are shared and never copied. There is one a realm, and no JavaScript may
// run between start() and the write.
class Outgoing {
 public:
  Outgoing& start();

  void add(std::string_view text) { joined_.append(text); }
  // Adds a string or bytes, and returns its size; nothing if `data` is neither.
  std::optional<size_t> add(v8::Isolate* isolate, engine::Value data, bool latin1);
  // The stream copies whatever it cannot send of these, so they may change after the write.
  void add_borrowed(Bytes bytes) { large_.push_back({joined_.size(), {bytes}}); }

  // Passes the chunks to `send`, and then lets go of them.
  auto finish(auto send) {
    const auto result = send(chunks());
    chunks_.clear();
    return result;
  }

 private:
  // A large piece, and how much of joined_ comes before it.
  struct Large {
    size_t offset;
    SharedBytes bytes;
  };

  std::span<const SharedBytes> chunks();

  ByteBuffer joined_;
  std::vector<Large> large_;
  std::vector<SharedBytes> chunks_;
};

}  // namespace gyre::connection
