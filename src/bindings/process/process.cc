// What the process object says and does about the running process.

#include <sys/resource.h>
#include <sys/stat.h>
#include <v8-statistics.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "io/process/self.h"
#include "io/process/signals.h"
#include "io/process/terminal.h"
#include "io/send_list.h"
#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

class SignalWatch final : public runtime::Resource {
 public:
  SignalWatch(runtime::Realm& realm, runtime::Callback callback)
      : callback_(std::move(callback)),
        listener_(realm.loop(), [this, &realm] { realm.enter(callback_); }) {}

  int start(int number) { return listener_.start(number); }

 private:
  runtime::Callback callback_;
  io::SignalListener listener_;
};

int watch_signal(runtime::Realm& realm, int number, runtime::Callback listener) {
  auto watch = std::make_unique<SignalWatch>(realm, std::move(listener));
  const int status = number > 0 && number < NSIG ? watch->start(number) : -EINVAL;
  return status < 0 ? status : realm.resources().add(std::move(watch));
}

int send_signal(pid_t pid, int number) {
  io::SendList::send_held();  // It may be the end of this process.
  return kill(pid, number) == 0 ? 0 : -errno;
}

pid_t pid() { return getpid(); }
pid_t parent_pid() { return getppid(); }

void abort_process() {
  io::SendList::send_held();
  io::restore_terminal();
  std::abort();
}

constexpr uint64_t kNsPerSecond = 1'000'000'000;

void read_clock(MutableBytes into) {
  const uint64_t now = uv_hrtime();
  const std::array parts{static_cast<uint32_t>(now / kNsPerSecond),
                         static_cast<uint32_t>(now % kNsPerSecond)};
  if (into.size() == sizeof parts) std::memcpy(into.data(), parts.data(), sizeof parts);
}

const uint64_t kStartedNs = uv_hrtime();
double uptime() { return static_cast<double>(uv_hrtime() - kStartedNs) / kNsPerSecond; }

std::vector<int64_t> resource_usage() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  const auto [user, system] = io::cpu_usage(false);
  return {user,           system,           used.ru_maxrss,  used.ru_ixrss,
          used.ru_idrss,  used.ru_isrss,    used.ru_minflt,  used.ru_majflt,
          used.ru_nswap,  used.ru_inblock,  used.ru_oublock, used.ru_msgsnd,
          used.ru_msgrcv, used.ru_nsignals, used.ru_nvcsw,   used.ru_nivcsw};
}

auto heap_usage(v8::Isolate* isolate) {
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  // Unlike the statistics' figure, this has what wrapped objects hold. Its successor has no header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  const int64_t external = isolate->AdjustAmountOfExternalAllocatedMemory(0);
#pragma GCC diagnostic pop
  return std::tuple(heap.total_heap_size(), heap.used_heap_size(), external,
                    engine::buffer_bytes_in_use());
}

constexpr engine::Export kExports[] = {
    engine::function<pid>("pid()"),
    engine::function<parent_pid>("parentPid()"),
    engine::function<io::working_directory>("workingDirectory()"),
    engine::function<io::change_directory>("changeDirectory(path)"),
    engine::function<io::file_mode_mask>("fileModeMask()"),
    // Returns the old mask.
    engine::function<io::set_file_mode_mask>("setFileModeMask(mask)"),
    engine::function<io::process_title>("title()"),
    engine::function<io::set_process_title>("setTitle(title)"),
    // `environment` has "NAME=value" strings.
    engine::function<io::replace_process>("replaceProcess(file, args, environment): never"),
    engine::function<abort_process>("abort(): never"),
    // Returns a negative errno if the signal cannot be caught.
    engine::function<watch_signal>("watchSignal(signal, listener: () => void): ResourceId"),
    // Returns 0 or a negative errno.
    engine::function<send_signal>("sendSignal(pid, signal)"),
    // Writes the monotonic clock's seconds and nanoseconds.
    engine::function<read_clock>("readClock(into: Uint32Array)"),
    engine::function<uptime>("uptime()"),
    // In microseconds.
    engine::function<io::cpu_usage>("cpuUsage(threadOnly) -> [user, system]"),
    // The fields of getrusage(), in order.
    engine::function<resource_usage>("resourceUsage()"),
    engine::function<heap_usage>("heapUsage() -> [total, used, external, arrayBuffers]"),
    engine::function<io::resident_bytes>("residentBytes()"),
    engine::function<uv_get_constrained_memory>("constrainedMemory()"),
    engine::function<uv_get_available_memory>("availableMemory()"),
};
const engine::Binding kBinding("process", kExports);

}  // namespace
}  // namespace gyre::bindings
