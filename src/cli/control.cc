#include "cli/control.h"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <format>

#include "cli/profile_summary.h"
#include "io/files/contents.h"
#include "modules/files.h"
#include "serve/control/client.h"
#include "serve/log.h"

namespace gyre::cli {
namespace {

using serve::ControlClient;

constexpr std::string_view kUsage = R"(

Usage: gyre --control COMMAND [--server=NAME|PID]

  status [--json]         show each loop, and the latest stalls and events
  reload                  start the new code, and wait until it has replaced the old
  scale N                 run N loops
  restart LOOP            replace one loop's process
  profile LOOP [SECONDS]  write a CPU profile (10 s), to --output=FILE if that is given
  list                    show the servers that you can control)";

std::string describe(const serve::ControlName& server) {
  const std::string folder = "/proc/" + std::to_string(server.pid);
  std::error_code ignored;
  const std::string directory = std::filesystem::read_symlink(folder + "/cwd", ignored);
  std::string command(modules::read_file(folder + "/cmdline").value_or(ByteBuffer()).text());
  std::ranges::replace(command, '\0', ' ');
  command.erase(command.find_last_not_of(' ') + 1);
  return std::format("{:<8} {:<12} {:<24} {}\n", server.pid,
                     server.name.empty() ? "-" : server.name, serve::printable(directory),
                     serve::printable(command));
}

std::string list(const std::vector<ControlClient>& clients) {
  std::string text = std::format("{:<8} {:<12} {:<24} COMMAND\n", "PID", "NAME", "FOLDER");
  for (const ControlClient& client : clients) text += describe(client.server());
  return text;
}

Failure explain_choice(const std::vector<ControlClient>& clients, const std::string& wanted) {
  if (clients.size() > 1) {
    std::string servers = list(clients);
    servers.pop_back();
    return fail("", "several servers are running: choose one with --server=NAME|PID\n" + servers);
  }
  const std::string which = wanted.empty() ? "" : " as '" + serve::printable(wanted) + "'";
  return fail("", "no server that you can control is running" + which +
                      ": it must have been started with --loops, by this user, in this container");
}

Result<std::string> save_profile(const ControlRequest& request, int loop, const std::string& json) {
  const std::string file = request.output.empty()
                               ? std::format("loop-{}.{}.cpuprofile", loop, serve::wall_time())
                               : request.output;
  GYRE_TRY(
      io::files::write_file(Path{file}, as_bytes(json), O_WRONLY | O_CREAT | O_TRUNC, 0666, {}));
  return summarise_profile(json) + "Wrote " + file + "\n";
}

}  // namespace

Result<ControlRequest> control_request(const runtime::Launch& launch) {
  const auto refuse = [](const std::string& reason) {
    return fail("", reason + std::string(kUsage));
  };
  ControlRequest request;
  if (const auto server = launch.options.find("--server"); server != launch.options.end()) {
    request.server = server->second.back();
    // An unset variable in a script must not come to mean whichever server is running.
    if (request.server.empty()) return refuse("--server needs a value");
  }
  std::vector<std::string> words = launch.arguments;
  if (const std::string& value = launch.options.at("--control").back(); value != "true")
    words.insert(words.begin(), value);

  for (size_t i = 0; i < words.size(); i++) {
    const std::string& word = words[i];
    const std::string flag = word.substr(0, word.find('='));
    if (flag != "--server" && flag != "--output") {
      request.line += (request.line.empty() ? "" : " ") + word;
      continue;
    }
    std::string& value = flag == "--server" ? request.server : request.output;
    const bool follows = word == flag && i + 1 < words.size();
    value = follows ? words[++i] : word.substr(std::min(word.size(), flag.size() + 1));
    if (value.empty()) return refuse(flag + " needs a value");
  }
  if (request.line.empty()) return refuse("--control needs a command");
  if (!request.output.empty() && !request.line.starts_with("profile"))
    return refuse("only profile takes --output");
  if (request.line == "list") return request;
  if (request.line.starts_with("list ")) return refuse("list takes nothing more");
  const Result<serve::Command> command = serve::parse_command(request.line);
  if (!command) return refuse(command.error().message);
  request.command = *command;
  return request;
}

Result<std::string> run_control(const ControlRequest& request) {
  const std::vector<ControlClient> clients = GYRE_TRY(ControlClient::find(request.server));
  if (!request.command) return list(clients);
  if (clients.size() != 1) return explain_choice(clients, request.server);
  const Result<std::string> answer = clients.front().ask(request.line);
  if (!answer) return fail("", serve::printable_lines(answer.error().message));
  if (request.command->verb == serve::Command::Verb::kProfile)
    return save_profile(request, request.command->number, *answer);
  return serve::printable_lines(*answer);
}

}  // namespace gyre::cli
