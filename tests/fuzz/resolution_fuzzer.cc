// The input is a specifier, a newline and a package.json. The file system is made up, so that any
// path that resolution arrives at exists, and no real file is touched.

#include <sys/stat.h>

#include "fuzz.h"
#include "modules/files.h"
#include "modules/paths.h"
#include "modules/resolver.h"
#include "modules/url.h"

namespace {

const std::string kPackage = "/app é/node_modules/pkg";
std::string_view package_json;

}  // namespace

// A name with an extension is a file, and any other is a folder.
extern "C" int __wrap_lstat(const char* path, struct stat* status) {
  if (std::string_view(path).contains("missing")) return -1;
  status->st_mode = gyre::modules::extension_of(path).empty() ? S_IFDIR : S_IFREG;
  return 0;
}

gyre::Result<gyre::ByteBuffer> gyre::modules::read_file(const std::string& path) {
  if (path != kPackage + "/package.json") return fail("ENOENT", path);
  ByteBuffer contents(as_bytes(package_json));
  contents.reserve(1);  // As for a real file, even an empty one.
  return contents;
}

namespace gyre::fuzz {
namespace {

using namespace modules;

bool is_in_package(const std::string& path) {
  return path == join_path("/", path) && (path + "/").starts_with(kPackage + "/");
}

void check(std::string_view input) {
  static const std::string conditions[] = {"node", "import"};
  static const std::string extensions[] = {".js", ".json"};
  static const Resolver::RequireRules rules{extensions, conditions};
  const std::string specifier(take_line(input));
  package_json = input;
  const std::optional<Package> package = Package::parse(kPackage, package_json);

  Resolver resolver;
  const auto import = [&](const std::string& parent) -> Result<std::string> {
    const std::string parent_url = path_to_url(parent);
    const std::string url = GYRE_TRY(resolver.resolve_url(specifier, parent_url, conditions));
    if (!url.starts_with("file:")) return fail("", "not a file");
    return url_to_path(GYRE_TRY(resolver.locate(url, parent_url, false)));
  };
  const auto imported = import("/app é/main.js");
  const auto required = resolver.find_file(specifier, node_modules_folders("/app é"), rules);
  std::ignore = import(kPackage + "/lib/a.js");
  std::ignore = resolver.find_in_scope(specifier, kPackage + "/lib/a.js", rules);
  if (!package) return;

  std::vector<Deprecation> deprecations;
  const Asker asker{"", conditions, deprecations};
  const std::string package_url = path_to_url(kPackage) + "/";
  if (specifier.starts_with('#')) {
    const auto target = resolve_package_import(&*package, specifier, asker);
    GYRE_CHECK(!target || target->names_package || target->text.starts_with(package_url));
  } else if (package->has_exports() && (specifier + "/").starts_with("pkg/")) {
    const auto url = resolve_export(*package, "." + specifier.substr(3), asker);
    GYRE_CHECK(!url || url->starts_with(package_url));
    GYRE_CHECK(!imported || (url && is_in_package(*imported)));
    // With the same conditions, the two kinds of module agree.
    GYRE_CHECK(!imported || (required && *required == *imported));
    GYRE_CHECK(!required || (url && is_in_package(required->value())));
  }
}

}  // namespace
}  // namespace gyre::fuzz

GYRE_FUZZER(gyre::fuzz::check)
