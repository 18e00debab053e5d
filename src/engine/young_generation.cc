#include "engine/young_generation.h"

#include <v8-initialization.h>

#include <chrono>

namespace gyre::engine {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kScavengesInWindow = 16;
// Twice the room saves at most half of this.
constexpr double kShareWorthGrowing = 0.03;

struct Window {
  Clock::time_point began = Clock::now();
  Clock::duration paused{};
  int scavenges = 0;
  // V8 picks the scavenge at which it grows, so it may do so once at any in the window.
  bool may_grow = false;
};

struct Scavenge {
  Clock::time_point began;
  size_t capacity = 0;
};

thread_local Window window;
thread_local Scavenge scavenge;

// Code caches are valid only while the flag has this value, so it has another only for the length
// of a scavenge. It is the whole process's: at worst, one thread takes or spoils another's turn.
void stop_growing() { v8::V8::SetFlagsFromString("--semi-space-growth-factor=1"); }

size_t capacity_of(v8::Isolate* isolate) {
  constexpr size_t kNewSpace = 1;
  v8::HeapSpaceStatistics space;
  isolate->GetHeapSpaceStatistics(&space, kNewSpace);
  return space.space_used_size() + space.space_available_size();
}

void before_scavenge(v8::Isolate* isolate, v8::GCType, v8::GCCallbackFlags) {
  scavenge.began = Clock::now();
  if (window.scavenges >= kScavengesInWindow)
    window = {.may_grow = window.paused > (scavenge.began - window.began) * kShareWorthGrowing};
  if (!window.may_grow) return;
  scavenge.capacity = capacity_of(isolate);
  v8::V8::SetFlagsFromString("--semi-space-growth-factor=2");
}

void after_scavenge(v8::Isolate* isolate, v8::GCType, v8::GCCallbackFlags) {
  window.paused += Clock::now() - scavenge.began;
  window.scavenges++;
  if (!window.may_grow) return;
  stop_growing();
  if (capacity_of(isolate) > scavenge.capacity * 3 / 2) window = {};
}

}  // namespace

void grow_young_generation_while_it_pays(v8::Isolate* isolate) {
  stop_growing();  // Each new isolate puts the flag back to 2.
  window = {};
  isolate->AddGCPrologueCallback(before_scavenge, v8::kGCTypeScavenge);
  isolate->AddGCEpilogueCallback(after_scavenge, v8::kGCTypeScavenge);
}

}  // namespace gyre::engine
