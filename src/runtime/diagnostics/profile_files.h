#pragma once

// --cpu-prof and --heap-prof: profiles of a realm's whole life, written however that ends.

#include <optional>

#include "base/path.h"
#include "runtime/diagnostics/profiler.h"

namespace gyre::runtime {

// A realm's state. A worker's are written when its realm is destroyed.
class ProfileFiles {
 public:
  ProfileFiles() = default;
  ProfileFiles(const ProfileFiles&) = delete;
  ~ProfileFiles();

  Result<void> record_cpu(Realm& realm, const Path& file, CpuSampling sampling);
  Result<void> record_heap(Realm& realm, const Path& file, HeapSampling sampling);

  // From any thread, when the process is about to end: has every realm write its profiles, and
  // waits. If an ending signal has come, the process then ends by it.
  static void finish_all();

 private:
  void enlist(Realm& realm);
  void request_write();
  void write();

  Realm* realm_ = nullptr;
  Profiler profiler_;
  uint32_t cpu_id_ = 0;
  std::optional<Path> cpu_file_;
  std::optional<Path> heap_file_;
};

}  // namespace gyre::runtime
