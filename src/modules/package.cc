#include "modules/package.h"

#include <simdjson.h>

#include <unordered_map>

#include "modules/paths.h"
#include "text/bom.h"

namespace gyre::modules {
namespace {

namespace dom = simdjson::dom;

// The parser bounds the depth.
Target to_target(dom::element element, std::string_view key = {}) {
  Target target{.key = std::string(key)};
  if (std::string_view text; !element.get(text)) {
    target.kind = Target::Kind::kString;
    target.text = text;
  } else if (dom::array list; !element.get(list)) {
    target.kind = Target::Kind::kList;
    for (const dom::element item : list) target.children.push_back(to_target(item));
  } else if (dom::object map; !element.get(map)) {
    target.kind = Target::Kind::kMap;
    // As in JSON.parse(), a repeated key keeps its first place and its last value.
    std::unordered_map<std::string_view, size_t> places;
    for (const auto [name, value] : map) {
      const size_t place = places.try_emplace(name, places.size()).first->second;
      target.children.resize(places.size());
      target.children[place] = to_target(value, name);
    }
  } else if (!element.is_null()) {
    target.kind = Target::Kind::kOther;
    target.text = simdjson::minify(element);
  }
  return target;
}

}  // namespace

std::optional<Package> Package::parse(std::string folder, std::string_view json) {
  json = text::without_bom(json);
  dom::parser parser;
  dom::object fields;
  if (parser.parse(json.data(), json.size()).get(fields)) return std::nullopt;

  Package package{.folder = std::move(folder)};
  for (const auto [key, value] : fields) {
    std::string_view text;
    const bool is_text = !value.get(text);
    if ((key == "name" || key == "type") && !is_text) return std::nullopt;
    if (key == "name") package.name = text;
    if (key == "main") package.main = text;
    if (key == "type" && text == "module") package.type = Type::kModule;
    if (key == "type" && text == "commonjs") package.type = Type::kCommonJs;
    if (key == "exports") package.exports = to_target(value);
    if (key == "imports") package.imports = to_target(value);
  }
  if (package.exports.kind == Target::Kind::kOther) package.exports = {};
  return package;
}

std::string Package::file() const { return join_path(folder, "package.json"); }

}  // namespace gyre::modules
