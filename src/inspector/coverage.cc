#include "inspector/coverage.h"

#include <fcntl.h>

#include <charconv>
#include <filesystem>
#include <format>

#include "inspector/debuggee.h"
#include "io/error.h"
#include "io/files/contents.h"
#include "serve/json.h"

namespace gyre::inspector {
namespace {

// Adds 1 to every offset but 0 in the entries of these file URLs. JSON escapes the quotes inside a
// string, so the search for a key cannot end in a name, and a file URL has nothing to escape.
std::string with_offsets_moved(std::string_view json, const std::set<std::string>& urls) {
  constexpr std::string_view kUrl = R"("url":")";
  constexpr std::string_view kOffset = R"(Offset":)";
  std::string moved;
  size_t copied = 0;
  for (size_t entry = json.find(kUrl), next = 0; entry != json.npos; entry = next) {
    size_t at = entry + kUrl.size();
    next = json.find(kUrl, at);
    if (!urls.contains(std::string(json.substr(at, json.find('"', at) - at)))) continue;
    while ((at = json.find(kOffset, at)) < next) {
      at += kOffset.size();
      size_t offset = 0;
      const char* const end = std::from_chars(&json[at], json.data() + json.size(), offset).ptr;
      moved.append(json, copied, at - copied).append(std::to_string(offset == 0 ? 0 : offset + 1));
      copied = end - json.data();
    }
  }
  return moved.append(json, copied);
}

}  // namespace

class Coverage::Reader final : public Peer {
 public:
  explicit Reader(std::string& answer) : answer_(answer) {}
  void receive(std::string message) override { answer_ = std::move(message); }

 private:
  std::string& answer_;
};

Coverage::Coverage(Agent& agent, std::string folder)
    : agent_(agent), folder_(std::move(folder)), session_(new_session_id()) {
  agent.connect(session_, Peer::Kind::kSameThread, std::make_unique<Reader>(answer_));
  ask("Profiler.enable");
  ask("Profiler.startPreciseCoverage", R"({"callCount":true,"detailed":true})");
}

Coverage::~Coverage() { agent_.disconnect(session_); }

std::optional<std::string> Coverage::ask(std::string_view method, std::string_view parameters) {
  constexpr std::string_view kSuccess = R"({"id":1,"result":)";
  agent_.dispatch(session_,
                  std::format(R"({{"id":1,"method":"{}","params":{}}})", method, parameters));
  std::string answer = std::exchange(answer_, {});
  if (!answer.starts_with(kSuccess)) return std::nullopt;
  answer.pop_back();
  answer.erase(0, kSuccess.size());
  return answer;
}

void Coverage::add_source_map(std::string url, std::string entry) {
  source_maps_[std::move(url)] = std::move(entry);
}

Result<void> Coverage::write() {
  std::optional<std::string> json = ask("Profiler.takePreciseCoverage");
  if (!json) return fail("ERR_INSPECTOR_COMMAND", "V8 has stopped counting");
  if (!dropped_marks_.empty()) json = with_offsets_moved(*json, dropped_marks_);
  if (!source_maps_.empty()) {
    json->pop_back();
    *json += R"(,"source-map-cache":{)";
    for (const auto& [url, entry] : source_maps_)
      *json += serve::json_string(url) + ":" + entry + ",";
    json->back() = '}';
    *json += '}';
  }

  std::error_code failed;
  std::filesystem::create_directories(folder_, failed);
  if (failed) return io::system_error(failed.value(), "mkdir", folder_);
  // Two files of one millisecond must not get the same name.
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  last_file_time_ = std::max<int64_t>(last_file_time_ + 1, now / std::chrono::milliseconds(1));
  const std::string file =
      std::format("{}/coverage-{}-{}-{}.json", folder_, ::getpid(), last_file_time_,
                  agent_.debuggee().target()->facts().thread_id);
  return io::files::write_file(Path{file}, as_bytes(*json), O_WRONLY | O_CREAT | O_TRUNC, 0666, {});
}

}  // namespace gyre::inspector
