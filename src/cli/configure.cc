#include "cli/configure.h"

#include <v8-initialization.h>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "engine/flags.h"
#include "engine/generations.h"
#include "modules/files.h"
#include "modules/load_report.h"
#include "runtime/flags/parser.h"
#include "runtime/memory_share.h"
#include "serve/loop/this_loop.h"
#include "text/env_file.h"

namespace gyre::cli {
namespace {

// A later file overrides an earlier one, and the real environment overrides both.
Result<void> load_env_files(runtime::Launch launch) {
  std::map<std::string, std::string> variables;
  for (const std::string_view flag : {"--env-file", "--env-file-if-exists"}) {
    for (const std::string& path : launch.options[std::string(flag)]) {
      modules::report_load(path);
      if (const Result<ByteBuffer> file = modules::read_file(path)) {
        for (auto& [name, value] : text::parse_env_file(file->text())) {
          variables[name] = std::move(value);
        }
      } else if (file.error().code != "ENOENT") {
        return fail("", file.error().message);
      } else if (flag == "--env-file") {
        return fail("", path + ": not found");
      } else {
        std::fprintf(stderr, "%s not found. Continuing without it.\n", path.c_str());
      }
    }
  }
  for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 0);
  return {};
}

Result<void> set_v8_flags(std::vector<std::string> flags) {
  std::string program = "gyre";
  std::vector<char*> words{program.data()};
  engine::use_default_flags();
  for (std::string& flag : flags) {
    engine::respect_heap_flags(flag);
    words.push_back(flag.data());
  }
  int count = static_cast<int>(words.size());
  v8::V8::SetFlagsFromCommandLine(&count, words.data(), true);  // Leaves what it does not know.
  if (count > 1) return fail("", std::string("bad option: ") + words[1]);
  return {};
}

}  // namespace

Result<runtime::Launch> configure(std::span<const std::string> words) {
  // Env files may set NODE_OPTIONS, which the command line overrides: so that is read twice.
  runtime::FlagParser first;
  GYRE_TRY(first.read_command_line(words));
  GYRE_TRY(load_env_files(std::move(first.launch)));

  runtime::FlagParser parser;
  for (const char* name : {"NODE_OPTIONS", "GYRE_OPTIONS"}) {
    if (const char* value = std::getenv(name)) GYRE_TRY(parser.read_variable(name, value));
  }
  GYRE_TRY(parser.read_command_line(words));
  GYRE_TRY(parser.check());
  // Even if that leaves it empty, or an env file that a child reads would set it again.
  for (const auto& [name, value] : parser.inheritable_variables)
    ::setenv(name.c_str(), value.c_str(), 1);
  if (parser.enabled("--v8-options")) parser.v8_flags.emplace_back("--help");
  if (parser.enabled("--experimental-shadow-realm"))
    parser.v8_flags.emplace_back("--harmony-shadow-realm");
  GYRE_TRY(set_v8_flags(std::move(parser.v8_flags)));
  return std::move(parser.launch);
}

Result<v8::ResourceConstraints> heap_limits(const runtime::Launch& launch) {
  if (const auto share = serve::this_loop_memory()) runtime::set_memory_share(*share);
  const uint64_t memory = runtime::memory_share();
  v8::ResourceConstraints limits = runtime::default_heap_limits();
  // Each young collection walks the snapshot's roots, and from V8's 1 MB a server would collect
  // several times before it listens. The size counts the 4 MB for new objects three times.
  constexpr size_t kFirstYoungSize = 12 << 20;
  limits.set_initial_young_generation_size_in_bytes(
      std::min(kFirstYoungSize, limits.max_young_generation_size_in_bytes()));
  // V8's first full collection would come so late that it set a small server's peak.
  constexpr size_t kFirstOldSize = 32 << 20;
  limits.set_initial_old_generation_size_in_bytes(kFirstOldSize);

  const auto share = launch.options.find("--max-old-space-size-percentage");
  if (share == launch.options.end()) return limits;
  const std::string& given = share->second.back();
  char* end = nullptr;
  const double percent = std::strtod(given.c_str(), &end);
  if (*end != '\0' || !(percent > 0 && percent <= 100)) {
    return fail("", share->first + " must be greater than 0 and up to 100. Got: " + given);
  }
  // As a flag, so that it overrides --max-old-space-size.
  const auto megabytes = static_cast<uint64_t>(static_cast<double>(memory >> 20) * percent / 100);
  GYRE_TRY(set_v8_flags({"--max-old-space-size=" + std::to_string(megabytes)}));
  return limits;
}

}  // namespace gyre::cli
