// Starting workers and looking into them, and what a worker learns of itself.

#ifndef __clang__
// GCC loses track of which half of a moved std::expected is in use.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "runtime/threads/worker.h"

#include "io/process/self.h"
#include "runtime/diagnostics/heap.h"
#include "runtime/diagnostics/profiler.h"
#include "runtime/flags/parser.h"
#include "runtime/threads/descriptors.h"
#include "runtime/threads/resource_address.h"

namespace gyre {
namespace {

using Strings = std::vector<std::string>;

struct WorkerOptions {
  std::string name;
  Strings arguments;
  std::optional<Strings> flags;
  std::optional<std::string> flags_variable;
  std::optional<Strings> variables;
  bool share_variables = false;
  runtime::WorkerLimits limits;
};

}  // namespace

template <>
constexpr auto engine::kFields<runtime::WorkerLimits> =
    std::tuple{field("maxYoungGenerationSizeMb", &runtime::WorkerLimits::young_generation),
               field("maxOldGenerationSizeMb", &runtime::WorkerLimits::old_generation),
               field("codeRangeSizeMb", &runtime::WorkerLimits::code_range),
               field("stackSizeMb", &runtime::WorkerLimits::stack)};
template <>
constexpr auto engine::kFields<WorkerOptions> = std::tuple{
    field("name", &WorkerOptions::name),
    // The script and its arguments.
    field("argv", &WorkerOptions::arguments),
    // By default it has the parent's flags.
    field("execArgv", &WorkerOptions::flags), field("nodeOptions", &WorkerOptions::flags_variable),
    // Each as "NAME=value". By default it has a copy of the parent's.
    field("env", &WorkerOptions::variables), field("shareEnv", &WorkerOptions::share_variables),
    field("limits", &WorkerOptions::limits)};

namespace bindings {
namespace {

using runtime::Callback, runtime::Profiler, runtime::Realm, runtime::Variables, runtime::Worker;

Result<void> blame(std::string_view source, const Result<void>& result) {
  if (result) return {};
  return fail(
      "ERR_WORKER_INVALID_EXEC_ARGV",
      "Initiated Worker with invalid " + std::string(source) + ": " + result.error().message);
}

// Its own execArgv replaces the parent's flags, but for those that are the whole process's.
Result<runtime::Launch> launch_for(const runtime::Launch& parent, WorkerOptions& options) {
  runtime::FlagParser parser;
  parser.launch = parent;
  if (options.flags) parser.forget_thread_flags();
  if (options.flags_variable) {
    GYRE_TRY(blame("NODE_OPTIONS env variable",
                   parser.read_variable("NODE_OPTIONS", *options.flags_variable)));
  }
  if (options.flags) GYRE_TRY(blame("execArgv flags", parser.read_worker_flags(*options.flags)));
  GYRE_TRY(blame("execArgv flags", parser.check()));
  parser.launch.arguments = std::move(options.arguments);
  return std::move(parser.launch);
}

Variables variables_for(const Variables& parent, const WorkerOptions& options) {
  if (options.share_variables) return parent;
  return Variables(options.variables ? *options.variables : parent.entries());
}

Result<runtime::ResourceId> start(Realm& realm, WorkerOptions options, engine::Value greeting,
                                  const std::optional<runtime::Transfers>& transfers,
                                  Worker::OnExit on_exit) {
  runtime::Launch launch = GYRE_TRY(launch_for(realm.launch(), options));
  runtime::Message message = GYRE_TRY(runtime::Message::write(realm, greeting, transfers));
  return Worker::start(
      realm,
      {options.name, std::move(launch), variables_for(realm.state<Variables>(), options),
       options.limits, std::move(message)},
      std::move(on_exit));
}

int next_thread_id() {
  static std::atomic<int> last = 0;
  return ++last;
}

runtime::WorkerLimits complete_limits(runtime::WorkerLimits limits) {
  return limits.with_defaults();
}

bool is_worker(Realm& realm) { return realm.state<runtime::Greeting>().message.has_value(); }

Result<engine::Value> take_greeting(Realm& realm) {
  auto message = std::exchange(realm.state<runtime::Greeting>().message, std::nullopt);
  if (!message) return fail("ERR_INVALID_STATE", "Invalid state: there is no greeting");
  return message->read(realm);
}

void track_descriptors(Realm& realm, runtime::ScriptDescriptors::Warn warn) {
  realm.state<runtime::ScriptDescriptors>().start(std::move(warn));
}

// The parent's callbacks that wait for an answer. They must not leave its thread.
struct Questions {
  std::map<std::pair<runtime::ResourceId, uint64_t>, Callback> waiting;
  uint64_t count = 0;
};

void forget_questions(Realm& realm, runtime::ResourceId id) {
  auto& waiting = realm.state<Questions>().waiting;
  waiting.erase(waiting.lower_bound({id, 0}), waiting.upper_bound({id, UINT64_MAX}));
}

template <class T>
using Answer = runtime::CallbackOf<runtime::ErrorOrNull, Result<T>>;

// Runs kProbe, which returns a Result, on the worker's thread, and gives `callback` (error, value).
template <auto kProbe, class... Argument>
void ask(Worker& worker,
         Answer<typename std::invoke_result_t<decltype(kProbe), Realm&, Argument...>::value_type>
             callback,
         Argument... arguments) {
  Questions& questions = worker.parent().state<Questions>();
  const std::pair key(worker.id(), questions.count++);
  questions.waiting[key] = std::move(callback);
  worker.interrupt([=, address = runtime::ResourceAddress(worker.parent(), worker)](Realm& realm) {
    address.post([key, answer = kProbe(realm, arguments...)](Worker& asked) mutable {
      Realm& parent = asked.parent();
      const auto question = parent.state<Questions>().waiting.extract(key);
      if (!question) return;
      if (!answer) return parent.enter(question.mapped(), answer.error());
      if constexpr (std::is_void_v<decltype(*answer)>) {
        parent.enter(question.mapped(), nullptr);
      } else {
        parent.enter(question.mapped(), nullptr, *std::move(answer));
      }
    });
  });
}

Result<runtime::Figures> heap_figures(Realm& realm) {
  return runtime::heap_figures(realm.isolate());
}

Result<ByteBuffer> heap_snapshot(Realm& realm, runtime::SnapshotOptions options) {
  return runtime::heap_snapshot(realm.isolate(), options);
}

Result<std::pair<int64_t, int64_t>> cpu_usage(Realm&) { return io::cpu_usage(true); }

auto start_cpu(Realm& realm, runtime::CpuSampling sampling) {
  return realm.state<Profiler>().start_cpu(realm.isolate(), sampling);
}
auto stop_cpu(Realm& realm, uint32_t id) {
  return realm.state<Profiler>().stop_cpu(realm.isolate(), id);
}
auto start_heap(Realm& realm, runtime::HeapSampling sampling) {
  return Profiler::start_heap(realm.isolate(), sampling);
}
auto stop_heap(Realm& realm) { return Profiler::stop_heap(realm.isolate()); }

constexpr engine::Export kExports[] = {
    engine::type<runtime::WorkerLimits>("Limits"),
    engine::type<WorkerOptions>("Options"),
    engine::alias("Answer<T>: Done<T>"),
    engine::function<next_thread_id>("nextThreadId()"),
    // Replaces each 0 with its default, and what is out of range with the nearest that works.
    engine::function<complete_limits>("completeLimits(limits)"),
    engine::function<start>(
        "start(options, greeting, transfers, onExit(status, error)): ResourceId"),
    engine::function<&Worker::terminate>("terminate(worker)"),
    // In milliseconds. Undefined unless it is running.
    engine::function<&Worker::loop_times>("loopTimes(worker) -> [idle, active]"),
    // This and the next six interrupt the worker. If it ends first, there is no answer.
    engine::function<ask<heap_figures>>("heapFigures(worker, answer(error, value))"),
    engine::function<ask<heap_snapshot, runtime::SnapshotOptions>>(
        "heapSnapshot(worker, answer(error, value), options)"),
    engine::function<ask<cpu_usage>>("cpuUsage(worker, answer(error, value[user, system]))"),
    engine::function<ask<start_cpu, runtime::CpuSampling>>(
        "startCpuProfile(worker, answer(error, value), sampling)"),
    engine::function<ask<stop_cpu, uint32_t>>("stopCpuProfile(worker, answer(error, value), id)"),
    engine::function<ask<start_heap, runtime::HeapSampling>>(
        "startHeapProfile(worker, answer(error, value), sampling)"),
    engine::function<ask<stop_heap>>("stopHeapProfile(worker, answer(error, value))"),
    engine::function<forget_questions>("forgetQuestions(worker: ResourceId)"),
    // True in a worker, until it takes its greeting.
    engine::function<is_worker>("isWorker()"),
    engine::function<take_greeting>("takeGreeting()"),
    // From now on, the files that this realm opens are closed when it ends.
    engine::function<track_descriptors>("trackDescriptors(warn(message))"),
};
const engine::Binding kBinding("worker", kExports);

}  // namespace
}  // namespace bindings
}  // namespace gyre
