#pragma once

// What a loop and its supervisor say to each other. Both are the same executable, so messages are
// plain structs.

#include <algorithm>
#include <array>
#include <string_view>
#include <variant>

#include "serve/settings.h"

namespace gyre::serve {

// In a loop's environment: the index of its ProcessRecord, a space, and the number of loops.
constexpr const char* kLoopVariable = "GYRE_SUPERVISED";
constexpr int kControlFd = 3;
constexpr int kTableFd = 4;
constexpr int kOrdersFd = 5;

// Text that is cut to fit.
template <size_t kRoom>
class FixedText {
 public:
  FixedText() = default;
  FixedText(std::string_view text) : size_(text.copy(room_.data(), kRoom)) {}
  std::string_view view() const { return {room_.data(), std::min(size_, kRoom)}; }

 private:
  std::array<char, kRoom> room_{};
  size_t size_ = 0;
};

// A callback that has run too long. It is sent again when its stack comes, while it lasts, and
// when it ends. The text has been through printable().
struct Stall {
  int pid = 0;
  int loop = 0;
  int64_t began = 0;  // In milliseconds since 1970.
  Millis duration = 0;
  bool ended = false;
  FixedText<512> request;
  FixedText<3072> place;  // The stack, a frame a line.
};

struct PortRequest {
  io::Address address;
  bool ipv6_only = false;
  int file_mode = 0;  // Bits to add to those of a Unix socket's file.
  // Tells apart the servers of one process that ask for the same address, as with port 0.
  int ordinal = 0;
};

// Random, and the same in every loop of a generation, so that each can resume the TLS sessions of
// the others.
using PortSecret = std::array<uint8_t, 48>;

// Sent with descriptors: the socket, the reading end of this loop's queue, and the writing end of
// every loop's queue.
struct PortGrant {
  int port = 0;  // Its number among the supervisor's, or a negative errno.
  PortSecret secret{};
};

struct PortRelease {
  int port = 0;
};

enum class Progress {
  kReady,
  kSettled,   // Nothing but its servers keeps it running.
  kDraining,  // It has been sent SIGTERM.
  kExiting,
};

// What goes with a connection from one process to another, so that its limits carry on.
struct History {
  bool was_admitted = false;  // It has its place under a server's maxConnections.
  uint32_t requests = 0;
  Millis quiet_since = 0;  // The last response, or else when it was admitted.
};

// Sent with a connection that did not fit in the queue of a loop that is exiting.
struct Overflow {
  int port = 0;
  History history;
};

// These three are sent with a parcel: see serve/channel.h.
struct News {};
struct Question {
  int id = 0;
};
struct Answer {
  int id = 0;
};

using LoopMessage = std::variant<PortRequest, PortRelease, Progress, Overflow, Stall, Answer, News>;

// Sent with the writing end of every loop's queue, when loops are added.
struct MoreQueues {
  int port = 0;
};

// These have a socket of their own, which the sentinel reads, since the loop waits on the control
// socket for a PortGrant.
using Order = std::variant<MoreQueues, Question>;

}  // namespace gyre::serve
