#include "runtime/diagnostics/heap.h"

#include <fcntl.h>
#include <v8-statistics.h>

#include <cstdio>

#include "io/files/descriptor.h"
#include "runtime/diagnostics/output.h"

namespace gyre::runtime {
namespace {

void take_snapshot(v8::Isolate* isolate, SnapshotOptions options, ProfileOutput output) {
  using Profiler = v8::HeapProfiler;
  const v8::HandleScope scope(isolate);
  Profiler::HeapSnapshotOptions settings;
  if (options.expose_internals)
    settings.snapshot_mode = Profiler::HeapSnapshotMode::kExposeInternals;
  if (options.expose_numbers) settings.numerics_mode = Profiler::NumericsMode::kExposeNumericValues;
  const v8::HeapSnapshot* snapshot = isolate->GetHeapProfiler()->TakeHeapSnapshot(settings);
  snapshot->Serialize(&output);
  const_cast<v8::HeapSnapshot*>(snapshot)->Delete();
}

}  // namespace

Figures heap_figures(v8::Isolate* isolate) {
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  return {{"total_heap_size", heap.total_heap_size()},
          {"total_heap_size_executable", heap.total_heap_size_executable()},
          {"total_physical_size", heap.total_physical_size()},
          {"total_available_size", heap.total_available_size()},
          {"used_heap_size", heap.used_heap_size()},
          {"heap_size_limit", heap.heap_size_limit()},
          {"malloced_memory", heap.malloced_memory()},
          {"peak_malloced_memory", heap.peak_malloced_memory()},
          {"does_zap_garbage", heap.does_zap_garbage()},
          {"number_of_native_contexts", heap.number_of_native_contexts()},
          {"number_of_detached_contexts", heap.number_of_detached_contexts()},
          {"total_global_handles_size", heap.total_global_handles_size()},
          {"used_global_handles_size", heap.used_global_handles_size()},
          {"external_memory", heap.external_memory()},
          {"total_allocated_bytes", heap.total_allocated_bytes()}};
}

std::vector<std::pair<std::string, Figures>> heap_space_figures(v8::Isolate* isolate) {
  std::vector<std::pair<std::string, Figures>> spaces;
  for (size_t i = 0; i < isolate->NumberOfHeapSpaces(); i++) {
    v8::HeapSpaceStatistics space;
    isolate->GetHeapSpaceStatistics(&space, i);
    spaces.emplace_back(space.space_name(),
                        Figures{{"space_size", space.space_size()},
                                {"space_used_size", space.space_used_size()},
                                {"space_available_size", space.space_available_size()},
                                {"physical_space_size", space.physical_space_size()}});
  }
  return spaces;
}

ByteBuffer heap_snapshot(v8::Isolate* isolate, SnapshotOptions options) {
  ByteBuffer json;
  take_snapshot(isolate, options, ProfileOutput([&](std::string_view text) {
                  json.append(text);
                  return true;
                }));
  return json;
}

Result<void> write_heap_snapshot(v8::Isolate* isolate, const Path& path, SnapshotOptions options) {
  // The heap holds whatever secrets the program does.
  const Fd file(GYRE_TRY(io::files::open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600)));
  Result<size_t> written = 0;
  take_snapshot(
      isolate, options, ProfileOutput([&](std::string_view text) {
        while (!text.empty() && (written = io::files::write(file.get(), as_bytes(text), -1)))
          text.remove_prefix(*written);
        return written.has_value();
      }));
  return written.transform([](size_t) {});
}

void HeapLimit::write_snapshots(v8::Isolate* isolate, uint32_t count, std::string prefix,
                                std::string suffix) {
  if (snapshots_wanted_ > 0) return;
  snapshots_wanted_ = count;
  prefix_ = std::move(prefix);
  suffix_ = std::move(suffix);
  watch(isolate);
}

void HeapLimit::on_exhausted(v8::Isolate* isolate, std::function<void()> stop) {
  stop_ = std::move(stop);
  watch(isolate);
}

void HeapLimit::watch(v8::Isolate* isolate) {
  if (std::exchange(isolate_, isolate)) return;
  isolate->AddNearHeapLimitCallback(near_limit, this);
}

HeapLimit::~HeapLimit() {
  if (isolate_) isolate_->RemoveNearHeapLimitCallback(near_limit, 0);
}

size_t HeapLimit::near_limit(void* self, size_t limit, size_t) {
  return static_cast<HeapLimit*>(self)->next_limit(limit);
}

size_t HeapLimit::next_limit(size_t limit) {
  // Taking a snapshot moves the young generation into the old.
  constexpr size_t kRoomForSnapshot = size_t{32} << 20;
  // The allocation that found the heap full must still succeed, and it may be V8's largest.
  constexpr size_t kRoomToStop = size_t{2} << 30;
  if (writing_) return limit + kRoomForSnapshot;
  if (snapshots_written_ < snapshots_wanted_) {
    writing_ = true;
    const std::string number = std::to_string(1001 + snapshots_written_++ % 999).substr(1);
    const Path path{prefix_ + number + suffix_};
    if (const auto written = write_heap_snapshot(isolate_, path, {}); !written)
      std::fprintf(stderr, "%s\n", written.error().message.c_str());
    writing_ = false;
    return limit + kRoomForSnapshot;
  }
  if (!stop_) return limit;
  stop_();
  return limit + kRoomToStop;
}

}  // namespace gyre::runtime
