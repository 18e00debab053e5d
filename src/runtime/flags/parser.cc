#include "runtime/flags/parser.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <format>
#include <iomanip>
#include <sstream>

namespace gyre::runtime {
namespace {

Failure refuse(std::string message) { return fail("", std::move(message)); }

bool looks_like_flag(std::string_view word) { return word.size() > 1 && word.front() == '-'; }

// Splits at spaces. Double quotes group, and inside them a backslash escapes.
Result<std::vector<std::string>> split_words(std::string_view variable, std::string_view text) {
  std::vector<std::string> words;
  bool quoted = false;
  bool in_word = false;
  for (size_t i = 0; i < text.size(); i++) {
    if (text[i] == '"') {
      quoted = !quoted;
    } else if (text[i] == ' ' && !quoted) {
      in_word = false;
    } else {
      if (quoted && text[i] == '\\') i++;
      if (i == text.size()) break;
      if (!in_word) words.emplace_back();
      in_word = true;
      words.back() += text[i];
    }
  }
  if (quoted)
    return refuse("invalid value for " + std::string(variable) + " (unterminated string)");
  return words;
}

// The reverse of split_words().
std::string join_words(std::span<const std::string> words) {
  std::ostringstream text;
  for (const std::string& word : words) {
    if (text.tellp() > 0) text << ' ';
    if (word.find_first_of(" \"") == std::string::npos) {
      text << word;
    } else {
      text << std::quoted(word);
    }
  }
  return text.str();
}

}  // namespace

Result<void> FlagParser::read_command_line(Words words) {
  launch.exec_arguments = GYRE_TRY(read_flags(words, Source::kCommandLine));
  if (!words.empty() && words.front() == "--") words = words.subspan(1);
  launch.arguments.assign(words.begin(), words.end());
  return {};
}

Result<void> FlagParser::read_variable(std::string_view name, std::string_view value) {
  const std::vector<std::string> all = GYRE_TRY(split_words(name, value));
  Words words = all;
  std::vector<std::string> kept = GYRE_TRY(read_flags(words, Source::kVariable, name));
  kept.append_range(words);
  if (kept.size() < all.size()) inheritable_variables[std::string(name)] = join_words(kept);
  if (words.empty() || words.front() != "--") return {};
  return refuse("-- is not allowed in " + std::string(name));
}

Result<void> FlagParser::read_worker_flags(Words words) {
  const Words all = words;
  GYRE_TRY(read_flags(words, Source::kWorker));
  launch.exec_arguments.assign(all.begin(), words.begin());
  return {};
}

void FlagParser::forget_thread_flags() {
  std::erase_if(launch.options, [](const auto& given) {
    return !find_option(given.first)->has(Option::kWholeProcess);
  });
}

Result<std::vector<std::string>> FlagParser::read_flags(Words& words, Source source,
                                                        std::string_view variable) {
  std::vector<std::string> inheritable;
  while (!words.empty() && looks_like_flag(words.front()) && words.front() != "--") {
    const auto first = words.begin();
    const Option* option = GYRE_TRY(read_flag(words, source, variable));
    if (!option || !option->has(Option::kNotInherited))
      inheritable.insert(inheritable.end(), first, words.begin());
  }
  return inheritable;
}

Result<const Option*> FlagParser::read_flag(Words& words, Source source,
                                            std::string_view variable) {
  const std::string& word = words.front();
  words = words.subspan(1);
  const size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
  const bool has_value = equals != std::string::npos;
  const std::string written = has_value ? word.substr(0, equals + 1) : word;
  std::string name = word == "-pe" ? "--eval" : word.substr(0, equals);
  std::ranges::replace(name, '_', '-');
  const bool negated = name.starts_with("--no-");
  const Option* option = find_option(negated ? "-" + name.substr(4) : name);

  if (source == Source::kVariable && (!option || option->has(Option::kCommandLineOnly))) {
    return refuse(written + " is not allowed in " + std::string(variable));
  }
  if (source == Source::kWorker && (!option || option->has(Option::kWholeProcess))) {
    return refuse(word);
  }
  if (!option || option->has(Option::kForV8)) {
    v8_flags.push_back(word);
    if (option && has_value) launch.options[option->key()].push_back(word.substr(equals + 1));
    return option;
  }
  if (negated && !option->is_switch()) {
    return refuse(written + " is an invalid negation because it is not a boolean option");
  }
  if (has_value && option->has(Option::kNoValue)) return refuse(name + " takes no value");
  if (option->has(Option::kMissing) && !negated) {
    return refuse(option->key() + " is not implemented in gyre");
  }

  const bool value_follows = !words.empty() && !words.front().starts_with('-');
  std::string key = option->key();
  if (word == "-pe") launch.options["--print"].emplace_back("true");
  if (option->is_switch() && !(option->has(Option::kOptionalValue) && has_value && !negated)) {
    launch.options[key].emplace_back(negated ? "false" : "true");
    if (key != "--print" || negated || !(has_value || value_follows)) return option;
    key = "--eval";
  }
  if (key == "--run" && !has_value && !value_follows) {
    launch.options[key].emplace_back();  // It lists the scripts.
    return option;
  }
  if (has_value ? equals + 1 == word.size() : !value_follows) {
    return refuse(written + " requires an argument");
  }
  if (has_value) {
    launch.options[key].push_back(word.substr(equals + 1));
  } else {
    // A backslash lets a value start with a dash.
    launch.options[key].push_back(words.front().substr(words.front().starts_with("\\-") ? 1 : 0));
    words = words.subspan(1);
  }
  return option;
}

bool FlagParser::enabled(std::string_view name) const {
  const auto found = launch.options.find(name);
  return found != launch.options.end() &&
         (found->second.back() != "false" || !find_option(name)->is_switch());
}

Result<void> FlagParser::check() const {
  constexpr std::pair<const char*, const char*> kExclusive[] = {
      {"--check", "--eval"},
      {"--test", "--check"},
      {"--test", "--eval"},
      {"--test", "--interactive"},
      {"--watch", "--check"},
      {"--watch", "--eval"},
      {"--watch", "--interactive"},
      {"--watch", "--test-force-exit"},
      {"--watch-path", "--test"},
      {"--tls-min-v1.3", "--tls-max-v1.2"},
      {"--use-openssl-ca", "--use-bundled-ca"},
      {"--use-openssl-ca", "--use-system-ca"}};
  for (const auto& [first, second] : kExclusive) {
    if (enabled(first) && enabled(second)) {
      return refuse(std::string("either ") + first + " or " + second + " can be used, not both");
    }
  }

  const std::pair<std::string, std::vector<std::string_view>> choices[] = {
      {"--input-type", {"commonjs", "module", "commonjs-typescript", "module-typescript"}},
      {"--unhandled-rejections", {"throw", "strict", "warn", "warn-with-error-code", "none"}},
      {"--dns-result-order", {"verbatim", "ipv4first", "ipv6first"}},
      {"--trace-require-module", {"all", "no-node-modules"}},
      {"--disable-proto", {"delete", "throw"}},
      {"--inspect-publish-uid", {"stderr", "http", "stderr,http", "http,stderr"}},
      {"--test-isolation", {"process", "none"}}};
  for (const auto& [name, allowed] : choices) {
    const auto given = launch.options.find(name);
    if (given != launch.options.end() && !std::ranges::contains(allowed, given->second.back())) {
      return refuse("invalid value for " + name);
    }
  }
  for (const auto& [name, values] : launch.options) {
    for (const std::string profiler : {"--cpu-prof", "--heap-prof"}) {
      if (name.starts_with(profiler + "-") && !enabled(profiler.c_str()))
        return refuse(std::format("{} must be used with {}", name, profiler));
    }
    const Option* option = find_option(name);
    const std::string_view unit = option->is_switch() ? "" : option->value;
    const bool is_number = unit == "bytes" || unit == "ms" || unit == "us" || unit == "count";
    if (is_number && values.back().find_first_not_of("0123456789") != std::string::npos) {
      return refuse("invalid value for " + name);
    }
  }

  std::string uneven;
  for (const std::string name : {"--secure-heap", "--secure-heap-min"}) {
    const auto given = launch.options.find(name);
    if (given == launch.options.end()) continue;
    if (std::popcount(std::strtoull(given->second.back().c_str(), nullptr, 10)) > 1) {
      uneven += (uneven.empty() ? "" : ", and ") + name + " must be a power of 2";
    }
  }
  if (!uneven.empty()) return refuse(uneven);
  return {};
}

}  // namespace gyre::runtime
