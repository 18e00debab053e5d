#include "modules/resolver.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "modules/paths.h"
#include "modules/url.h"

namespace gyre::modules {
namespace {

namespace fs = std::filesystem;

// Results are paths below a temporary root, or error codes.
class ResolverTest : public testing::Test {
 protected:
  ResolverTest() {
    std::string pattern = fs::canonical(fs::temp_directory_path()) / "gyre é#XXXXXX";
    root_ = ::mkdtemp(pattern.data());
    resolver_.builtins = {"fs"};
  }
  ~ResolverTest() override { fs::remove_all(root_); }

  void write(const std::string& name, const std::string& text = "") {
    fs::create_directories(fs::path(root_ + "/" + name).parent_path());
    std::ofstream(root_ + "/" + name) << text;
  }

  std::string require(std::string_view request, bool keep_links = false) {
    const std::string extensions[] = {".js", ".json"};
    const std::string conditions[] = {"require", "node"};
    const Resolver::RequireRules rules{extensions, conditions, keep_links};
    const std::string folder = root_ + "/src";
    Resolver::Found found = resolver_.find_in_scope(request, folder + "/app.js", rules);
    if (found && !*found) {
      found = resolver_.find_file(
          request, is_relative(request) ? std::vector{folder} : node_modules_folders(folder),
          rules);
    }
    if (!found) return found.error().code;
    return *found ? below_root(**found) : "nothing";
  }

  std::string import(std::string_view specifier) {
    const std::string conditions[] = {"import", "node"};
    const std::string parent = path_to_url(root_ + "/src/app.js");
    Result<std::string> url = resolver_.resolve_url(specifier, parent, conditions);
    if (url && url->starts_with("file:")) url = resolver_.locate(*url, parent, false);
    return url ? below_root(url_to_path(*url).value_or(*url)) : url.error().code;
  }

  std::string below_root(const std::string& path) {
    return path.starts_with(root_) ? path.substr(root_.size() + 1) : path;
  }

  std::string root_;
  Resolver resolver_;
};

TEST_F(ResolverTest, OnlyRequireGuessesExtensionsAndIndexes) {
  write("src/a.js");
  write("src/a/index.json");
  EXPECT_EQ(require("./a"), "src/a.js");
  EXPECT_EQ(require("./a/"), "src/a/index.json");
  EXPECT_EQ(import("./a.js"), "src/a.js");
  EXPECT_EQ(import("./a"), "ERR_UNSUPPORTED_DIR_IMPORT");
  EXPECT_EQ(import("./b.js"), "ERR_MODULE_NOT_FOUND");
  EXPECT_EQ(import("./a%2Findex.json"), "ERR_INVALID_MODULE_SPECIFIER");
}

TEST_F(ResolverTest, FindsWhatWasCreatedAfterAFailure) {
  EXPECT_EQ(require("late"), "nothing");
  write("node_modules/late/package.json", R"({"main": "lib"})");
  write("node_modules/late/lib/index.js");
  EXPECT_EQ(require("late"), "node_modules/late/lib/index.js");
  EXPECT_EQ(import("late"), "node_modules/late/lib/index.js");
}

TEST_F(ResolverTest, ExportsFollowConditionsAndTheLongestPattern) {
  write("node_modules/@s/p/package.json",
        "\xEF\xBB\xBF"
        R"({"exports": {
    ".": {"browser": "./no.js", "import": "./no.js", "default": ["bad", "./c.js"], "import": "./m.js"},
    "./*": "./any/*.js", "./deep/*.js": "./deep/*.js", "./hidden/*": null}})");
  for (const std::string name : {"m.js", "c.js", "any/x.js", "deep/y/z.js", "any/hidden/x.js"}) {
    write("node_modules/@s/p/" + name);
  }
  EXPECT_EQ(import("@s/p"), "node_modules/@s/p/m.js");
  EXPECT_EQ(require("@s/p"), "node_modules/@s/p/c.js");
  EXPECT_EQ(require("@s/p/x"), "node_modules/@s/p/any/x.js");
  EXPECT_EQ(import("@s/p/deep/y/z.js"), "node_modules/@s/p/deep/y/z.js");
  EXPECT_EQ(import("@s/p/hidden/x"), "ERR_PACKAGE_PATH_NOT_EXPORTED");
}

TEST_F(ResolverTest, ExportsCannotLeaveTheirPackage) {
  write("node_modules/p/package.json", R"({"exports": {"./up": "./../x.js", "./*": "./lib/*"}})");
  write("node_modules/x.js");
  EXPECT_EQ(require("p/up"), "ERR_INVALID_PACKAGE_TARGET");
  for (const char* request : {"p/../../x.js", "p/%2e%2E/%2e./x.js", "p/.\t./.\t./x.js",
                              "p/NODE_modules/x", "p/%2\te%\n2e/x.js", "p/.. ", "p/..?a"}) {
    EXPECT_EQ(import(request), "ERR_INVALID_MODULE_SPECIFIER") << request;
  }
}

TEST_F(ResolverTest, APackageSeesItsImportsAndItself) {
  write(
      "package.json",
      R"({"name": "app", "exports": "./src/a.js", "imports": {"#a": "./src/a.js", "#fs": "fs"}})");
  write("src/a.js");
  for (const char* request : {"app", "#a"}) {
    EXPECT_EQ(require(request), "src/a.js");
    EXPECT_EQ(import(request), "src/a.js");
  }
  EXPECT_EQ(import("#fs"), "node:fs");
  EXPECT_EQ(require("#b"), "ERR_PACKAGE_IMPORT_NOT_DEFINED");
}

TEST_F(ResolverTest, LinksResolveUnlessKept) {
  write("store/p/index.js");
  write("node_modules/other");
  fs::create_symlink("../store/p", root_ + "/node_modules/p");
  EXPECT_EQ(require("p"), "store/p/index.js");
  EXPECT_EQ(import("p"), "store/p/index.js");
  EXPECT_EQ(require("p", true), "node_modules/p/index.js");
}

TEST_F(ResolverTest, FormatComesFromTheExtensionThenThePackage) {
  write("package.json", R"({"type": "module"})");
  write("broken/package.json", "{");
  EXPECT_EQ(*resolver_.format_of(root_ + "/src/a.js"), "module");
  EXPECT_EQ(*resolver_.format_of(root_ + "/src/a.cjs"), "commonjs");
  EXPECT_EQ(*resolver_.format_of(root_ + "/node_modules/p/a.js"), "ambiguous");
  EXPECT_EQ(*resolver_.format_of(root_ + "/a.css"), std::nullopt);
  EXPECT_EQ(resolver_.format_of(root_ + "/broken/a.js").error().code, "ERR_INVALID_PACKAGE_CONFIG");
}

}  // namespace
}  // namespace gyre::modules
