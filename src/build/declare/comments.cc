#include "comments.h"

#include <algorithm>
#include <fstream>
#include <span>

namespace gyre::declare {
namespace {

using Lines = std::span<const std::string>;

// clang-format puts the comment on a first field straight after the brace.
bool is_comment(const std::string& line) {
  return line.starts_with("// ") || line.contains("{// ");
}

std::string comment_above(Lines lines, size_t at) {
  std::string comment;
  for (; at > 0 && is_comment(lines[at - 1]); at--)
    comment.insert(
        0, lines[at - 1].substr(lines[at - 1].find("// ") + 3) + (comment.empty() ? "" : " "));
  return comment;
}

std::string comment_on_enumerator(Lines body, const std::string& enumerator) {
  for (size_t at = 0; at < body.size(); at++) {
    const std::string& line = body[at];
    if (line.substr(0, line.find_first_of(" ,")) != enumerator) continue;
    const size_t trailing = line.find("// ");
    return trailing == std::string::npos ? comment_above(body, at) : line.substr(trailing + 3);
  }
  return {};
}

}  // namespace

Comments::Comments(const std::filesystem::path& root) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / "src")) {
    if (entry.path().extension() != ".h" && entry.path().extension() != ".cc") continue;
    Lines& lines = files_[entry.path().lexically_relative(root)];
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);)
      lines.push_back(line.erase(0, line.find_first_not_of(' ')));
  }
}

std::string Comments::source_path(std::string_view compiled) const {
  // Only the end of the path counts: a header is reached through the build's link to its layer.
  for (size_t slash = compiled.find('/'); slash != std::string_view::npos;
       slash = compiled.find('/', slash + 1)) {
    std::string path = "src" + std::string(compiled.substr(slash));
    if (files_.contains(path)) return path;
  }
  throw std::runtime_error("there is no source for " + std::string(compiled));
}

std::string Comments::of_row(const engine::Label& label) const {
  const Lines& lines = files_.at(source_path(label.file));
  const std::string literal = '"' + std::string(label.name());
  // The compiler names some line of the row, and not always the one on which the label starts.
  size_t at = std::min<size_t>(label.line, lines.size()) - 1;
  while (at > 0 && !lines[at].contains(literal)) at--;
  // A row that shares its line with an earlier one, or with the head of the table, has no comment.
  const std::string before = lines[at].substr(0, lines[at].find(literal));
  if (before.contains('{') || before.contains("),")) return {};
  const auto ends_a_row = [](const std::string& line) {
    return line.empty() || is_comment(line) || line.ends_with("),") || line.contains('{');
  };
  while (at > 0 && !ends_a_row(lines[at - 1])) at--;
  return comment_above(lines, at);
}

std::string Comments::of_table(const engine::Label& first_row) const {
  const Lines& lines = files_.at(source_path(first_row.file));
  size_t at = std::min<size_t>(first_row.line, lines.size()) - 1;
  while (at > 0 && !lines[at].starts_with("constexpr ")) at--;
  return comment_above(lines, at);
}

std::vector<std::string> Comments::of_enumerators(
    const std::string& name, const std::vector<std::string>& enumerators) const {
  std::vector<std::string> comments(enumerators.size());
  const std::string declaration = "enum class " + name.substr(name.rfind(':') + 1) + " ";
  const auto opens_its_namespace = [&](const std::string& line) {
    constexpr size_t kStart = sizeof "namespace";
    return line.starts_with("namespace ") &&
           name.starts_with(line.substr(kStart, line.find(' ', kStart) - kStart) + "::");
  };
  for (const auto& [path, lines] : files_) {
    if (std::ranges::none_of(lines, opens_its_namespace)) continue;
    for (auto head = lines.begin(); head != lines.end(); ++head) {
      if (!head->starts_with(declaration)) continue;
      const auto end =
          std::find_if(head, lines.end(), [](auto& line) { return line.ends_with("};"); });
      // Enums of several classes may have the name. Only the right one has every enumerator.
      const auto has = [&](const std::string& enumerator) {
        return std::any_of(head, end, [&](auto& line) { return line.starts_with(enumerator); });
      };
      if (!std::ranges::all_of(enumerators, has)) continue;
      for (size_t i = 0; i < enumerators.size(); i++)
        comments[i] = comment_on_enumerator({head, end}, enumerators[i]);
    }
  }
  return comments;
}

}  // namespace gyre::declare
