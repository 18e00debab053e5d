#include "modules/subpaths.h"

#include <algorithm>

#include "modules/paths.h"
#include "modules/url.h"
#include "text/percent.h"

namespace gyre::modules {
namespace {

using Kind = Target::Kind;

std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

// The segments of a path that could lead out of a package, however they are spelled.
bool has_forbidden_segment(std::string path) {
  // The URL parser drops these before it reads any escape.
  std::erase_if(path, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  while (!path.empty() && static_cast<uint8_t>(path.back()) <= ' ') path.pop_back();
  for (size_t start = 0; start <= path.size();) {
    const size_t end = std::min(path.find_first_of("/\\?#", start), path.size());
    std::string segment(text::percent_decode(path.substr(start, end - start), false).text());
    for (char& c : segment) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (segment == "." || segment == ".." || segment == "node_modules") return true;
    start = end + 1;
  }
  return false;
}

bool has_empty_segment(std::string_view path) {
  return path.starts_with('/') || path.ends_with('/') || path.contains("//");
}

bool is_array_index(std::string_view key) {
  return !key.empty() && key.find_first_not_of("0123456789") == std::string_view::npos;
}

// A target that meets none of the conditions lets the search go on. A null one ends it.
struct Outcome {
  std::optional<ImportTarget> target;
  bool excluded = false;
};

// One search of one field.
class Search {
 public:
  Search(const Package& package, std::string_view request, const Asker& asker)
      : package_(package), request_(request), asker_(asker) {}

  // The entry whose key is the request, or else the most specific pattern that matches it.
  Result<Outcome> in_map(const Target& map) {
    const Target* best = nullptr;
    const auto rank = [](const Target& entry) {
      return std::pair(entry.key.find('*'), entry.key.size());
    };
    for (const Target& entry : map.children) {
      const std::string_view key = entry.key;
      const size_t star = key.find('*');
      if (star == std::string_view::npos) {
        if (key == request_ && !key.ends_with('/')) return in_entry(entry, key);
      } else if (star == key.rfind('*') && request_.size() >= key.size() &&
                 request_.starts_with(key.substr(0, star)) &&
                 request_.ends_with(key.substr(star + 1)) && (!best || rank(entry) > rank(*best))) {
        best = &entry;
      }
    }
    if (!best) return Outcome{};
    if (request_.ends_with('/') && !in_imports()) {
      deprecate("DEP0155", "trailing slash pattern mapping " + in_quotes(request_),
                " Mapping specifiers ending in \"/\" is no longer supported.");
    }
    matched_ = request_.substr(best->key.find('*'), request_.size() + 1 - best->key.size());
    return in_entry(*best, best->key);
  }

  Result<Outcome> in_entry(const Target& target, std::string_view key) {
    key_ = key;
    return follow(target);
  }

  Failure invalid_config(std::string_view reason) const {
    const std::string importer = asker_.file.empty() ? "" : " while importing " + asker_.file;
    return fail("ERR_INVALID_PACKAGE_CONFIG", "Invalid package config " + package_.file() +
                                                  importer + ". " + std::string(reason));
  }

 private:
  bool in_imports() const { return request_.starts_with('#'); }
  std::string field() const { return in_imports() ? "\"imports\"" : "\"exports\""; }

  Result<Outcome> follow(const Target& target) {
    if (target.kind == Kind::kNull) return Outcome{.excluded = true};
    if (target.kind == Kind::kString) return Outcome{GYRE_TRY(expand(target.text))};
    if (target.kind == Kind::kList) return first_valid(target.children);
    if (target.kind == Kind::kMap) return first_allowed(target.children);
    return invalid_target(target.text);
  }

  Result<Outcome> first_valid(const std::vector<Target>& fallbacks) {
    Result<Outcome> last = Outcome{.excluded = fallbacks.empty()};
    for (const Target& fallback : fallbacks) {
      Result<Outcome> outcome = follow(fallback);
      if (outcome ? outcome->target.has_value()
                  : outcome.error().code != "ERR_INVALID_PACKAGE_TARGET") {
        return outcome;
      }
      if (!outcome || outcome->excluded) last = std::move(outcome);
    }
    return last;
  }

  Result<Outcome> first_allowed(const std::vector<Target>& branches) {
    if (std::ranges::any_of(branches, is_array_index, &Target::key)) {
      return invalid_config("\"exports\" cannot contain numeric property keys.");
    }
    for (const Target& branch : branches) {
      if (branch.key != "default" && !std::ranges::contains(asker_.conditions, branch.key))
        continue;
      Outcome outcome = GYRE_TRY(follow(branch));
      if (outcome.target || outcome.excluded) return outcome;
    }
    return Outcome{};
  }

  Result<ImportTarget> expand(const std::string& target) {
    std::string filled;
    for (const char& c : target)
      filled += c == '*' && matched_ ? *matched_ : std::string_view(&c, 1);
    if (!target.starts_with("./")) {
      if (!in_imports() || is_relative(target) || target.starts_with('/') || join_url(target)) {
        return invalid_target(target);
      }
      return ImportTarget{filled, true};
    }
    if (has_forbidden_segment(target.substr(2))) return invalid_target(target);
    if (has_forbidden_segment(filled.substr(2))) {
      return invalid_specifier(request_,
                               "request is not a valid match in pattern " + in_quotes(key_) +
                                   " for the " + field() + " resolution of " + package_.file(),
                               asker_);
    }
    if (!request_.ends_with('/') &&
        (has_empty_segment(target) || has_empty_segment(matched_.value_or("")))) {
      const std::string fault = filled.contains("//") || request_.contains("//")
                                    ? "double slash"
                                    : "leading or trailing slash matching";
      deprecate("DEP0166", fault + " resolving " + in_quotes(filled) + " for module request " +
                               in_quotes(request_) +
                               (matched_ ? " matched to " + in_quotes(key_) : ""));
    }
    std::optional<std::string> url = join_url(filled, path_to_url(package_.file()));
    if (!url) return invalid_target(target);
    return ImportTarget{*std::move(url)};
  }

  Failure invalid_target(std::string_view target) const {
    std::string message = "Invalid " + field();
    message += key_ == "."
                   ? " main target " + in_quotes(target) + " defined"
                   : " target " + in_quotes(target) + " defined for '" + std::string(key_) + "'";
    message += " in the package config " + package_.file() + asker_.imported_from();
    if (!in_imports() && !target.empty() && !target.starts_with("./")) {
      message += "; targets must start with \"./\"";
    }
    return fail("ERR_INVALID_PACKAGE_TARGET", message);
  }

  void deprecate(std::string code, const std::string& what, const std::string& advice = "") const {
    asker_.deprecations.push_back(
        {std::move(code), "Use of deprecated " + what + " in the " + field() +
                              " field module resolution of the package at " + package_.file() +
                              asker_.imported_from() + "." + advice});
  }

  const Package& package_;
  std::string_view request_;
  const Asker& asker_;
  std::string_view key_;
  std::optional<std::string_view> matched_;  // What a pattern's star stands for.
};

}  // namespace

Result<std::string> resolve_export(const Package& package, std::string_view subpath,
                                   const Asker& asker) {
  Search search(package, subpath, asker);
  const Target& exports = package.exports;
  const size_t subpaths = std::ranges::count_if(
      exports.children, [](const Target& entry) { return entry.key.starts_with('.'); });
  Outcome outcome;
  if (subpaths == 0) {
    if (subpath == ".") outcome = GYRE_TRY(search.in_entry(exports, "."));
  } else if (subpaths == exports.children.size()) {
    outcome = GYRE_TRY(search.in_map(exports));
  } else {
    return search.invalid_config(
        "\"exports\" cannot contain some keys starting with '.' and some not. The exports object "
        "must either be an object of package subpath keys or an object of main entry condition "
        "name keys only.");
  }
  if (outcome.target) return std::move(outcome.target->text);
  const std::string what = subpath == "." ? "No \"exports\" main defined"
                                          : "Package subpath '" + std::string(subpath) +
                                                "' is not defined by \"exports\"";
  return fail("ERR_PACKAGE_PATH_NOT_EXPORTED",
              what + " in " + package.file() + asker.imported_from());
}

Result<ImportTarget> resolve_package_import(const Package* scope, std::string_view name,
                                            const Asker& asker) {
  if (name == "#" || name.ends_with('/')) {
    return invalid_specifier(name, "is not a valid internal imports specifier name", asker);
  }
  if (scope) {
    Outcome outcome = GYRE_TRY(Search(*scope, name, asker).in_map(scope->imports));
    if (outcome.target) return *std::move(outcome.target);
  }
  return fail_type("ERR_PACKAGE_IMPORT_NOT_DEFINED",
                   "Package import specifier " + in_quotes(name) + " is not defined" +
                       (scope ? " in package " + scope->file() : "") + asker.imported_from());
}

Failure invalid_specifier(std::string_view specifier, std::string_view reason, const Asker& asker) {
  return fail_type("ERR_INVALID_MODULE_SPECIFIER", "Invalid module " + in_quotes(specifier) + " " +
                                                       std::string(reason) + asker.imported_from());
}

}  // namespace gyre::modules
