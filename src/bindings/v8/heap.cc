// What node:v8 tells about the engine and its heap.

#include "runtime/diagnostics/heap.h"

#include <cppgc/heap-statistics.h>
#include <v8-cppgc.h>
#include <v8-initialization.h>
#include <v8-script.h>
#include <v8-statistics.h>

#include "engine/generations.h"
#include "io/process/signals.h"
#include "runtime/diagnostics/profile_files.h"
#include "runtime/diagnostics/profiler.h"

namespace gyre {

using CppHeap = cppgc::HeapStatistics;

template <>
constexpr auto engine::kFields<CppHeap::ObjectStatsEntry> =
    std::tuple{field("allocated_bytes", &CppHeap::ObjectStatsEntry::allocated_bytes),
               field("object_count", &CppHeap::ObjectStatsEntry::object_count)};
template <>
constexpr auto engine::kFields<CppHeap::FreeListStatistics> =
    std::tuple{field("bucket_size", &CppHeap::FreeListStatistics::bucket_size),
               field("free_count", &CppHeap::FreeListStatistics::free_count),
               field("free_size", &CppHeap::FreeListStatistics::free_size)};

template <class Part>
constexpr auto sizes_and(auto... others) {
  return std::tuple{engine::field("committed_size_bytes", &Part::committed_size_bytes),
                    engine::field("resident_size_bytes", &Part::resident_size_bytes),
                    engine::field("used_size_bytes", &Part::used_size_bytes), others...};
}

template <>
constexpr auto engine::kFields<CppHeap::PageStatistics> = sizes_and<CppHeap::PageStatistics>(
    field("object_statistics", &CppHeap::PageStatistics::object_statistics));
template <>
constexpr auto engine::kFields<CppHeap::SpaceStatistics> = sizes_and<CppHeap::SpaceStatistics>(
    field("name", &CppHeap::SpaceStatistics::name),
    field("page_stats", &CppHeap::SpaceStatistics::page_stats),
    field("free_list_stats", &CppHeap::SpaceStatistics::free_list_stats));
template <>
constexpr auto engine::kFields<CppHeap> = sizes_and<CppHeap>(
    field("space_statistics", &CppHeap::space_stats), field("type_names", &CppHeap::type_names));

namespace bindings {
namespace {

using runtime::Figures, runtime::Profiler, runtime::Realm;

Figures code_figures(v8::Isolate* isolate) {
  v8::HeapCodeStatistics code;
  isolate->GetHeapCodeAndMetadataStatistics(&code);
  return {{"code_and_metadata_size", code.code_and_metadata_size()},
          {"bytecode_and_metadata_size", code.bytecode_and_metadata_size()},
          {"external_script_source_size", code.external_script_source_size()},
          {"cpu_profiler_metadata_size", code.cpu_profiler_metadata_size()}};
}

CppHeap cpp_heap_figures(v8::Isolate* isolate, bool detailed) {
  return isolate->GetCppHeap()->CollectStatistics(detailed ? CppHeap::kDetailed : CppHeap::kBrief);
}

void set_flags(const std::string& flags) {
  engine::respect_heap_flags(flags);
  v8::V8::SetFlagsFromString(flags.c_str());
}
bool is_one_byte(v8::Local<v8::String> text) { return text->IsOneByte(); }

std::vector<v8::Local<v8::Object>> heirs_of(Realm& realm, engine::Value prototype) {
  struct Inherits final : v8::QueryObjectPredicate {
    explicit Inherits(engine::Value from) : prototype(from) {}
    bool Filter(v8::Local<v8::Object> object) override {
      for (engine::Value link = object->GetPrototypeV2(); link->IsObject();
           link = link.As<v8::Object>()->GetPrototypeV2()) {
        if (link == prototype) return true;
      }
      return false;
    }
    engine::Value prototype;
  } predicate(prototype);
  std::vector<v8::Global<v8::Object>> found;
  realm.isolate()->GetHeapProfiler()->QueryObjects(realm.context(), &predicate, &found);
  std::vector<v8::Local<v8::Object>> heirs;
  for (const auto& object : found) heirs.push_back(object.Get(realm.isolate()));
  return heirs;
}

void snapshot_near_limit(Realm& realm, uint32_t count, std::string prefix, std::string suffix) {
  realm.state<runtime::HeapLimit>().write_snapshots(realm.isolate(), count, std::move(prefix),
                                                    std::move(suffix));
}

Result<uint32_t> start_cpu_profile(Realm& realm, runtime::CpuSampling sampling) {
  return realm.state<Profiler>().start_cpu(realm.isolate(), sampling);
}

Result<std::string> stop_cpu_profile(Realm& realm, uint32_t id) {
  return realm.state<Profiler>().stop_cpu(realm.isolate(), id);
}

Result<void> record_cpu_profile(Realm& realm, const Path& file, runtime::CpuSampling sampling) {
  return realm.state<runtime::ProfileFiles>().record_cpu(realm, file, sampling);
}

Result<void> record_heap_profile(Realm& realm, const Path& file, runtime::HeapSampling sampling) {
  return realm.state<runtime::ProfileFiles>().record_heap(realm, file, sampling);
}

void end_if_signalled() {
  if (io::ending_signal_pending()) runtime::ProfileFiles::finish_all();
}

// Notes the state of the heap on both sides of each collection.
class GcLog final : public runtime::Resource {
 public:
  using Entry = std::tuple<int, double, Figures, std::vector<std::pair<std::string, Figures>>>;

  explicit GcLog(v8::Isolate* isolate) : isolate_(isolate) {
    isolate_->AddGCPrologueCallback(note, this);
    isolate_->AddGCEpilogueCallback(note, this);
  }
  ~GcLog() override {
    isolate_->RemoveGCPrologueCallback(note, this);
    isolate_->RemoveGCEpilogueCallback(note, this);
  }

  std::vector<Entry> take() { return std::exchange(entries_, {}); }

 private:
  static void note(v8::Isolate* isolate, v8::GCType kind, v8::GCCallbackFlags, void* self) {
    static_cast<GcLog*>(self)->entries_.emplace_back(kind, static_cast<double>(uv_hrtime()) / 1e3,
                                                     runtime::heap_figures(isolate),
                                                     runtime::heap_space_figures(isolate));
  }

  v8::Isolate* isolate_;
  std::vector<Entry> entries_;
};

auto start_gc_log(Realm& realm) { return std::make_unique<GcLog>(realm.isolate()); }

constexpr engine::Export kExports[] = {
    engine::type<Figures>("Figures[name, value]"),
    engine::type<runtime::SnapshotOptions>("SnapshotOptions"),
    engine::type<runtime::CpuSampling>("CpuSampling"),
    engine::type<runtime::HeapSampling>("HeapSampling"),
    engine::type<GcLog::Entry>("GcNote[kind, microseconds, heap, spaces[space, figures]]"),
    engine::type<CppHeap::PageStatistics>("CppPage"),
    engine::type<CppHeap::SpaceStatistics>("CppSpace"),
    engine::type<CppHeap>("CppHeap"),
    engine::function<runtime::heap_figures>("heapFigures()"),
    engine::function<runtime::heap_space_figures>("spaceFigures() -> [space, figures]"),
    engine::function<code_figures>("codeFigures()"),
    engine::function<cpp_heap_figures>("cppHeapFigures(detailed)"),
    engine::function<set_flags>("setFlags(flags)"),
    engine::function<v8::ScriptCompiler::CachedDataVersionTag>("cacheVersion()"),
    engine::function<is_one_byte>("isOneByte(text)"),
    // Collects garbage, and finds what still inherits from `prototype`.
    engine::function<heirs_of>("heirsOf(prototype)"),
    engine::function<runtime::heap_snapshot>("snapshot(options)"),
    engine::function<runtime::write_heap_snapshot>("writeSnapshot(path, options)"),
    // Each file's name has a serial number between `prefix` and `suffix`. Only the first call
    // counts.
    engine::function<snapshot_near_limit>("snapshotNearLimit(count, prefix, suffix)"),
    engine::function<start_cpu_profile>("startCpuProfile(sampling)"),
    engine::function<stop_cpu_profile>("stopCpuProfile(id)"),
    engine::function<Profiler::start_heap>("startHeapProfile(sampling)"),
    engine::function<Profiler::stop_heap>("stopHeapProfile()"),
    // These profiles are written to `file` when the realm or the process ends.
    engine::function<record_cpu_profile>("recordCpuProfile(file, sampling)"),
    engine::function<record_heap_profile>("recordHeapProfile(file, sampling)"),
    // If a signal that ends the process is waiting for those files, writes them and never returns.
    engine::function<end_if_signalled>("endIfSignalled()"),
    engine::function<start_gc_log>("startGcLog()"),
    // Two notes for each collection: before and after.
    engine::function<&GcLog::take>("takeGcLog(log)"),
};
const engine::Binding kBinding("heap", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
