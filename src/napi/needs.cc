#include "napi/needs.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include <algorithm>

#include "base/c_pointer.h"
#include "napi/elf.h"
#include "runtime/version.h"

namespace gyre::napi {
namespace {

// A mangled name has capitals that say what it is, and then its outermost namespace.
std::string_view from_namespace(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return {};
  return symbol.substr(std::min(symbol.size(), symbol.find_first_not_of("_ZNKTVIS")));
}

bool belongs_to_v8(std::string_view name) {
  return name.starts_with("2v8") || name.starts_with("5cppgc") ||
         name.starts_with("12v8_inspector");
}

std::string readable(const std::string& symbol) {
  const CPointer<char, std::free> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr));
  return name ? name.get() : symbol;
}

Failure for_another_version(const std::string& path, const std::string& needed) {
  return cannot_load("The addon '" + path + "' was compiled against a different Node.js version " +
                     "(it needs " + needed + "). gyre requires NODE_MODULE_VERSION " +
                     std::to_string(runtime::kAddonAbiVersion) +
                     ". Rebuild it, for instance with `npm rebuild`.");
}

}  // namespace

Failure cannot_load(std::string message) { return fail("ERR_DLOPEN_FAILED", std::move(message)); }

Result<Needs> examine(const std::string& path) {
  const Result<Imports> imports = read_imports(path);
  if (!imports) return cannot_load(path + ": " + imports.error().message);
  // Any file but the one that is loaded already would bring a second V8, and Node with it.
  for (const std::string& library : imports->libraries) {
    if (library.substr(library.rfind('/') + 1).starts_with("libnode.so") &&
        library != "libnode.so." + std::to_string(runtime::kAddonAbiVersion))
      return for_another_version(path, library);
  }

  Needs needs;
  const std::string* missing = nullptr;
  for (const std::string& symbol : imports->symbols) {
    const std::string_view name = from_namespace(symbol);
    const bool of_v8 = belongs_to_v8(name);
    if (!of_v8 && !name.starts_with("4node")) continue;
    needs.async_ids |= name.contains("AsyncHooksGet");
    needs.async_context |= name.contains("GetContinuationPreservedEmbedderData");
    // The build has hidden Node's names in V8's library, so one that is found is gyre's.
    if (dlsym(RTLD_DEFAULT, symbol.c_str())) continue;
    if (of_v8) return for_another_version(path, readable(symbol));
    if (!missing) missing = &symbol;
  }
  if (!missing) return needs;
  return cannot_load("The addon '" + path + "' needs " + readable(*missing) +
                     ", a part of Node's C++ interface that gyre does not have.");
}

}  // namespace gyre::napi
