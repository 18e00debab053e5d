#include <cstdio>

#include "cli/configure.h"
#include "cli/control.h"
#include "cli/inherited.h"
#include "cli/run_script.h"
#include "cli/serving.h"
#include "cli/watch/restarter.h"
#include "connection/serving_host.h"
#include "engine/platform.h"
#include "engine/time_zones.h"
#include "inspector/flags.h"
#include "io/process/node_link.h"
#include "io/process/signals.h"
#include "modules/load_report.h"
#include "runtime/cleanup.h"
#include "runtime/diagnostics/profile_files.h"
#include "runtime/flags/options.h"
#include "runtime/milestones.h"
#include "runtime/realm.h"
#include "runtime/version.h"
#include "serve/metrics/status.h"
#include "serve/supervisor/supervisor.h"

// From the build: see cmake/image.cmake.
extern "C" const uint8_t _binary_gyre_image_start[];
extern "C" const uint8_t _binary_gyre_image_end[];

namespace gyre {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 9;

int complain(const std::string& program, const Error& error, int status) {
  std::fprintf(stderr, "%s: %s\n", program.c_str(), error.message.c_str());
  return status;
}

int print(const std::string& text) { return std::fputs(text.c_str(), stdout) < 0 ? kFailed : 0; }

int print_status(const std::string& program, std::string_view endpoint) {
  const Result<io::Address> address = cli::parse_endpoint("--status", endpoint);
  if (!address) return complain(program, address.error(), kBadUsage);
  const Result<std::string> table = serve::fetch_status(*address);
  return table ? print(*table) : complain(program, table.error(), kFailed);
}

int control(const runtime::Launch& launch) {
  const Result<cli::ControlRequest> request = cli::control_request(launch);
  if (!request) return complain(launch.program, request.error(), kBadUsage);
  const Result<std::string> answer = cli::run_control(*request);
  return answer ? print(*answer) : complain(launch.program, answer.error(), kFailed);
}

int print_version(const std::string& program) {
  const auto version = io::runs_as_node(program) ? runtime::kNodeApiVersion : runtime::version();
  return print("v" + std::string(version) + "\n");
}

int watch(const runtime::Launch& launch, std::span<const std::string> words,
          std::span<char* const> environment) {
  const Result<cli::WatchSettings> settings = cli::watch_settings(launch, words, environment);
  if (!settings) return complain(launch.program, settings.error(), kBadUsage);
  const Result<int> status = cli::run_with_restarts(*settings);
  return status ? *status : complain(launch.program, status.error(), kFailed);
}

int supervise(const runtime::Launch& launch, std::span<const std::string> words,
              std::span<char* const> environment, const serve::Settings& settings) {
  const std::string& program = launch.program;
  serve::Program again{{program}, {environment.begin(), environment.end()}};
  again.arguments.append_range(words);
  if (!launch.options.contains("--eval")) again.script = 1 + words.size() - launch.arguments.size();
  const Result<int> status = serve::supervise(settings, again);
  return status ? *status : complain(program, status.error(), kFailed);
}

int run_application(const std::string& program, runtime::Launch launch,
                    const serve::Settings& settings) {
  std::unique_ptr<serve::Membership> membership;
  if (settings.wanted() || serve::Membership::is_supervised()) {
    auto established = serve::Membership::establish(settings);
    if (!established) return complain(program, established.error(), kFailed);
    membership = *std::move(established);
  }
  const Result<v8::ResourceConstraints> limits = cli::heap_limits(launch);
  if (!limits) return complain(program, limits.error(), kBadUsage);

  engine::use_current_time_zones();
  engine::initialize();
  const engine::Image image(Bytes(_binary_gyre_image_start, _binary_gyre_image_end));
  auto loop = io::Loop::create();
  if (!loop) return complain(program, loop.error(), kFailed);
  (*loop)->send_list().enable();
  io::guard_ending_signals();
  runtime::Realm realm(image, *std::move(loop), std::move(launch), *limits);
  std::optional<connection::ServingHost> host;
  if (membership) host.emplace(realm, *membership);
  const int status = realm.run();
  if (host) host->leave_for_good();
  runtime::ProfileFiles::finish_all();
  // Addons clean up only when the loop ran out of work, not after exit() or a crash.
  if (realm.state<runtime::Milestones>().loop_exit != 0) realm.state<runtime::Cleanup>().run();
  if (auto& at_exit = realm.state<runtime::Cleanup>().at_process_exit) at_exit();
  std::fflush(nullptr);  // V8's tracing flags print through stdio.
  // The kernel frees everything faster than teardown would.
  std::_Exit(status);
}

int run(const std::string& program, std::span<const std::string> words) {
  // As it is before env files are read, so that each loop or restart reads them afresh.
  std::vector<char*> environment;
  for (char** variable = environ; *variable; variable++) environment.push_back(*variable);

  modules::connect_to_watcher();
  Result<runtime::Launch> launch = cli::configure(words);
  if (!launch) return complain(program, launch.error(), kBadUsage);
  launch->program = program;
  const auto& options = launch->options;
  if (options.contains("--version")) return print_version(program);
  if (options.contains("--help")) return print(runtime::help_text());
  if (const auto title = options.find("--title"); title != options.end()) {
    uv_set_process_title(title->second.back().c_str());
  }
  if (const auto endpoint = options.find("--status"); endpoint != options.end()) {
    return print_status(program, endpoint->second.back());
  }
  if (options.contains("--control")) return control(*launch);
  if (const auto script = options.find("--run"); script != options.end()) {
    const Result<void> ran = cli::run_script(script->second.back(), launch->arguments, environment);
    return complain(program, ran.error(), kFailed);
  }
  if (const Result<void> applied = cli::apply_log_format(*launch); !applied)
    return complain(program, applied.error(), kBadUsage);
  const Result<serve::Settings> settings = cli::serving_settings(*launch);
  if (!settings) return complain(program, settings.error(), kBadUsage);
  if (const auto endpoint = inspector::endpoint_from_flags(*launch); !endpoint)
    return complain(program, endpoint.error(), kBadUsage);
  if (cli::wants_restarts(*launch)) return watch(*launch, words, environment);
  if (settings->loops > 0 && !serve::Membership::is_supervised()) {
    return supervise(*launch, words, environment, *settings);
  }
  return run_application(program, *std::move(launch), *settings);
}

}  // namespace
}  // namespace gyre

int main(int argc, char** argv) {
  gyre::cli::reset_inherited_state();
  argv = uv_setup_args(argc, argv);
  return gyre::run(argv[0], std::vector<std::string>(argv + 1, argv + argc));
}
