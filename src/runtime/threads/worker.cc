#include "runtime/threads/worker.h"

#include <algorithm>
#include <cstring>

#include "base/guarded.h"
#include "io/idle_time.h"
#include "runtime/diagnostics/heap.h"
#include "runtime/memory_share.h"
#include "runtime/milestones.h"
#include "runtime/threads/resource_address.h"

namespace gyre::runtime {
namespace {

constexpr double kMegabyte = 1 << 20;
constexpr int kTerminated = 1;
// Below V8's limit, for native code that does not check it.
constexpr size_t kStackReserve = 512 * 1024;

size_t to_bytes(double megabytes) { return static_cast<size_t>(megabytes * kMegabyte); }

Failure cannot_start(const std::string& reason) {
  return fail("ERR_WORKER_INIT_FAILED", "Worker initialization failure: " + reason);
}

}  // namespace

WorkerLimits WorkerLimits::with_defaults() const {
  const v8::ResourceConstraints defaults = default_heap_limits();
  // V8 aborts the process if it cannot build a heap, or restore the snapshot in it.
  const auto choose = [](double given, double otherwise, double least, double most) {
    return given > 0 ? std::clamp(given, least, most) : otherwise;
  };
  return {
      choose(young_generation, defaults.max_young_generation_size_in_bytes() / kMegabyte, 1, 4096),
      choose(old_generation, defaults.max_old_generation_size_in_bytes() / kMegabyte, 8, 1 << 20),
      choose(code_range, defaults.code_range_size_in_bytes() / kMegabyte, 4, 512),
      choose(stack, 4, 0.25, 1 << 16)};
}

class Worker::Thread {
 public:
  Thread(const engine::Image& image, WorkerPlan plan, ResourceAddress<Worker> owner)
      : image_(image), plan_(std::move(plan)), owner_(std::move(owner)) {}

  ~Thread() {
    terminate();
    if (handle_) pthread_join(*handle_, nullptr);
  }

  Result<void> start() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, to_bytes(plan_.limits.stack) + kStackReserve);
    pthread_t handle{};
    const auto entry = [](void* self) -> void* {
      static_cast<Thread*>(self)->main();
      return nullptr;
    };
    const int status = pthread_create(&handle, &attributes, entry, this);
    pthread_attr_destroy(&attributes);
    if (status != 0) return cannot_start(uv_err_name(-status));
    handle_ = handle;
    return {};
  }

  void terminate() {
    const auto shared = shared_.lock();
    shared->terminated = true;
    if (shared->realm) shared->realm->stop(kTerminated);
  }

  std::optional<std::pair<double, double>> loop_times() {
    const auto shared = shared_.lock();
    if (!shared->realm) return std::nullopt;
    const auto idle = static_cast<double>(io::idle_ns_so_far(shared->realm->loop()));
    return std::pair(idle / 1e6, (static_cast<double>(uv_hrtime() - started_ns_) - idle) / 1e6);
  }

  void interrupt(std::move_only_function<void(Realm&)> task) {
    const auto shared = shared_.lock();
    shared->interruptions.push_back(std::move(task));
    if (shared->realm) request_attention(*shared->realm);
  }

 private:
  // What both the worker's thread and its parent's use.
  struct Shared {
    Realm* realm = nullptr;  // Only while it runs.
    bool terminated = false;
    std::vector<std::move_only_function<void(Realm&)>> interruptions;
  };

  void main() {
    constexpr size_t kLongestName = 15;
    pthread_setname_np(pthread_self(), plan_.name.substr(0, kLongestName).c_str());
    const int status = is_terminated() ? kTerminated : run();
    plan_.greeting = {};
    owner_.post([status, error = std::move(error_)](Worker& worker) {
      worker.parent_.enter(worker.on_exit_, status, error);
    });
  }

  int run() {
    auto loop = io::Loop::create();
    if (!loop) {
      error_ = cannot_start(loop.error().code).error();
      return kTerminated;
    }
    Realm realm(image_, *std::move(loop), std::move(plan_.launch), constraints());
    const auto stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    realm.isolate()->SetStackLimit(stack_top - to_bytes(plan_.limits.stack));
    realm.state<Variables>() = std::move(plan_.variables);
    realm.state<Greeting>().message = std::move(plan_.greeting);
    realm.state<HeapLimit>().on_exhausted(realm.isolate(), [&] {
      if (!realm.stopping()) {
        error_ = fail("ERR_WORKER_OUT_OF_MEMORY",
                      "Worker terminated due to reaching memory limit: JS heap out of memory")
                     .error();
      }
      realm.stop(kTerminated);
    });
    // A worker's script counts as work of its loop.
    started_ns_ = realm.state<Milestones>().loop_start = uv_hrtime();
    publish(&realm);
    const int status = realm.run();
    publish(nullptr);
    return status;
  }

  v8::ResourceConstraints constraints() const {
    const WorkerLimits& limits = plan_.limits;
    v8::ResourceConstraints constraints;
    constraints.set_max_young_generation_size_in_bytes(to_bytes(limits.young_generation));
    constraints.set_max_old_generation_size_in_bytes(to_bytes(limits.old_generation));
    constraints.set_code_range_size_in_bytes(to_bytes(limits.code_range));
    return constraints;
  }

  bool is_terminated() { return shared_.lock()->terminated; }

  void publish(Realm* realm) {
    const auto shared = shared_.lock();
    shared->realm = realm;
    if (realm && shared->terminated) realm->stop(kTerminated);
    if (realm && !shared->interruptions.empty()) request_attention(*realm);
  }

  // The worker is either running a script or waiting in its loop, so it is asked in both ways.
  void request_attention(Realm& realm) {
    realm.isolate()->RequestInterrupt(
        [](v8::Isolate*, void* self) { static_cast<Thread*>(self)->attend(); }, this);
    realm.loop().mailbox()->post([this] { attend(); });
  }

  void attend() {
    auto tasks = std::exchange(shared_.lock()->interruptions, {});
    Realm* realm = shared_.lock()->realm;  // Only this thread changes it.
    if (!realm) return;
    realm->loop().check_thread();
    for (auto& task : tasks) task(*realm);
  }

  const engine::Image& image_;
  WorkerPlan plan_;
  ResourceAddress<Worker> owner_;
  std::optional<pthread_t> handle_;
  std::optional<Error> error_;
  uint64_t started_ns_ = 0;
  Guarded<Shared> shared_;
};

Worker::Worker(Realm& parent, OnExit on_exit)
    : parent_(parent), on_exit_(std::move(on_exit)), hold_(parent.loop()) {
  hold_.set(true);
}

Worker::~Worker() = default;

Result<ResourceId> Worker::start(Realm& parent, WorkerPlan plan, OnExit on_exit) {
  auto owned = std::make_unique<Worker>(parent, std::move(on_exit));
  Worker& worker = *owned;
  const ResourceId id = parent.resources().add(std::move(owned));
  plan.limits = plan.limits.with_defaults();
  worker.thread_ = std::make_unique<Thread>(engine::Isolate::from(parent.isolate()).image(),
                                            std::move(plan), ResourceAddress(parent, worker));
  const Result<void> started = worker.thread_->start();
  if (!started) parent.resources().remove(id);
  return started.transform([id] { return id; });
}

void Worker::terminate() { thread_->terminate(); }

std::optional<std::pair<double, double>> Worker::loop_times() const {
  return thread_->loop_times();
}

void Worker::interrupt(std::move_only_function<void(Realm&)> task) {
  thread_->interrupt(std::move(task));
}

}  // namespace gyre::runtime
