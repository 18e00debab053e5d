#pragma once

// Looking at a realm's heap, from its own thread. None of these runs JavaScript, so an interrupt
// may call them.

#include <string>
#include <utility>
#include <vector>

#include "runtime/realm.h"

namespace gyre::runtime {

using Figures = std::vector<std::pair<std::string_view, double>>;

// Under Node's names.
Figures heap_figures(v8::Isolate* isolate);
// One for each space, with its name.
std::vector<std::pair<std::string, Figures>> heap_space_figures(v8::Isolate* isolate);

struct SnapshotOptions {
  bool expose_internals = false;
  bool expose_numbers = false;
};
// JSON, as Chrome's tools read it.
ByteBuffer heap_snapshot(v8::Isolate* isolate, SnapshotOptions options);
Result<void> write_heap_snapshot(v8::Isolate* isolate, const Path& path, SnapshotOptions options);

// What happens when the heap is about to reach its limit. V8 would abort the process.
class HeapLimit {
 public:
  // Writes a snapshot on each of the next `count` occasions, to a file whose name starts so.
  void write_snapshots(v8::Isolate* isolate, uint32_t count, std::string prefix,
                       std::string suffix);
  // Afterwards `stop` is called, which must end the running JavaScript, and the process lives.
  void on_exhausted(v8::Isolate* isolate, std::function<void()> stop);
  ~HeapLimit();

 private:
  void watch(v8::Isolate* isolate);
  static size_t near_limit(void* self, size_t limit, size_t initial_limit);
  size_t next_limit(size_t limit);

  v8::Isolate* isolate_ = nullptr;
  std::function<void()> stop_;
  uint32_t snapshots_wanted_ = 0;
  uint32_t snapshots_written_ = 0;
  bool writing_ = false;
  std::string prefix_;
  std::string suffix_;
};

}  // namespace gyre::runtime

template <>
inline constexpr auto gyre::engine::kFields<gyre::runtime::SnapshotOptions> =
    std::tuple{field("exposeInternals", &runtime::SnapshotOptions::expose_internals),
               field("exposeNumericValues", &runtime::SnapshotOptions::expose_numbers)};
