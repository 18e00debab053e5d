#pragma once

#include <cstdint>
#include <string_view>

namespace gyre::serve {

// A loop's process goes through these in order. It may skip some, and never goes back.
enum class Phase {
  kGone,      // First, because a LoopTable starts as zeroes.
  kStarting,  // The application is loading.
  kReady,     // It could serve, and waits for the rest of its reload.
  kServing,
  kRetiring,  // It is draining, and other processes take its idle connections.
  kDraining,  // It is draining, and its connections end with it.
  kExiting,   // It has left the network, and has only its output to deliver.
};

constexpr std::string_view name_of(Phase phase) {
  switch (phase) {
    case Phase::kGone:
      return "gone";
    case Phase::kStarting:
      return "starting";
    case Phase::kReady:
      return "ready";
    case Phase::kServing:
      return "serving";
    default:
      return "draining";
  }
}

constexpr int kMostPorts = 64;
// A bit for each of the supervisor's ports.
using Ports = uint64_t;
constexpr Ports kAllPorts = UINT64_MAX;
constexpr Ports bit_of(int port) { return Ports{1} << port; }

}  // namespace gyre::serve
