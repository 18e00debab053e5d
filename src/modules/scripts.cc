#include "modules/scripts.h"

#include <simdjson.h>

#include <format>

#include "modules/file_tree.h"
#include "modules/files.h"
#include "modules/paths.h"
#include "text/bom.h"

namespace gyre::modules {
namespace {

namespace dom = simdjson::dom;
using Kind = FileTree::Entry::Kind;

std::string listing(dom::object scripts) {
  std::string text = "Available scripts are:";
  for (const auto [name, value] : scripts) {
    if (std::string_view line; !value.get(line)) text += std::format("\n  {}: {}", name, line);
  }
  return text;
}

Result<std::string> read_command(std::string_view name, const std::string& file) {
  const ByteBuffer contents = GYRE_TRY(read_file(file));
  const std::string_view json = text::without_bom(contents.text());
  dom::parser parser;
  dom::object fields;
  if (parser.parse(json.data(), json.size()).get(fields)) return fail("", "Can't parse " + file);
  dom::object scripts;
  if (fields["scripts"].get(scripts)) return fail("", "Can't find \"scripts\" field in " + file);
  if (name.empty()) return fail("", listing(scripts));

  std::optional<dom::element> found;
  for (const auto [key, value] : scripts) {
    if (key == name) found = value;  // As in JSON.parse(), the last one counts.
  }
  if (!found) {
    return fail("",
                std::format("Missing script: \"{}\" for {}\n\n{}", name, file, listing(scripts)));
  }
  if (std::string_view command; !found->get(command)) return std::string(command);
  return fail("", std::format("Script \"{}\" is unexpectedly not a string for {}", name, file));
}

}  // namespace

Result<Script> find_script(std::string_view name, std::string_view folder) {
  Script script;
  for (std::string_view at = folder;; at = parent_of(at)) {
    const std::string tools = join_path(at, "node_modules/.bin");
    if (FileTree::look_up(tools).kind == Kind::kFolder) script.tool_folders.push_back(tools);
    const std::string file = join_path(at, "package.json");
    if (script.package_file.empty() && FileTree::look_up(file).kind == Kind::kFile) {
      script.package_file = file;
    }
    if (at == "/") break;
  }
  if (script.package_file.empty()) {
    return fail("", std::format("Can't find package.json for directory {}", folder));
  }
  script.command = GYRE_TRY(read_command(name, script.package_file));
  return script;
}

}  // namespace gyre::modules
