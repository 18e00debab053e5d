#include "napi/library.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/guarded.h"
#include "modules/url.h"
#include "napi/elf.h"
#include "napi/host.h"
#include "runtime/version.h"

namespace gyre::napi {
namespace {

// Of an addon that does not say.
constexpr int32_t kDefaultVersion = 8;

// An older addon announces itself from a static constructor, which runs only on the first load.
thread_local const napi_module* announced = nullptr;

Failure cannot_load(std::string message) { return fail("ERR_DLOPEN_FAILED", std::move(message)); }

bool belongs_to_node(std::string_view symbol) {
  if (symbol == "node_module_register") return true;
  // A mangled name: capitals that say what it is, and then its outermost namespace.
  if (!symbol.starts_with("_Z")) return false;
  symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of("_ZNKTVIS")));
  return symbol.starts_with("2v8") || symbol.starts_with("4node") || symbol.starts_with("5cppgc");
}

std::string readable(const std::string& symbol) {
  char* demangled = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = demangled ? demangled : symbol;
  std::free(demangled);
  return name;
}

// These names would bind, because V8's library holds Node too, and then crash: Node never started.
std::optional<std::string> use_of_node(const Imports& imports) {
  for (const std::string& symbol : imports.symbols) {
    if (belongs_to_node(symbol)) return readable(symbol);
  }
  for (const std::string& library : imports.libraries) {
    if (library.substr(library.rfind('/') + 1).starts_with("libnode.so")) return library;
  }
  return std::nullopt;
}

template <class Function>
Function find(void* library, const char* name) {
  return reinterpret_cast<Function>(dlsym(library, name));
}

Guarded<std::vector<void*>> opened;  // The oldest first.

// What the dynamic linker does for one library at exit(). That includes its atexit() handlers.
void run_destructors(void* library) {
  link_map* map = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0) return;
  uintptr_t address = 0;
  size_t size = 0;
  for (const Elf64_Dyn* entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_FINI_ARRAY) address = map->l_addr + entry->d_un.d_ptr;
    if (entry->d_tag == DT_FINI_ARRAYSZ) size = entry->d_un.d_val;
  }
  using Destructor = void (*)();
  const std::span all(reinterpret_cast<Destructor*>(address), size / sizeof(Destructor));
  for (const Destructor destructor : all | std::views::reverse) destructor();
}

}  // namespace

void Library::run_exit_handlers() {
  for (void* library : opened.take() | std::views::reverse) run_destructors(library);
}

Result<Library> Library::open(const std::string& path, int flags) {
  const Result<Imports> imports = read_imports(path);
  if (!imports) return cannot_load(path + ": " + imports.error().message);
  if (const auto used = use_of_node(*imports)) {
    return cannot_load("The addon '" + path + "' is built on Node's C++ interface (it needs " +
                       *used + "). gyre loads only addons that are built on Node-API.");
  }

  // Locked across dlopen(), so that a second thread to load an addon finds what the first was told.
  static Guarded<std::map<void*, const napi_module*>> by_library;
  const auto announcements = by_library.lock();
  announced = nullptr;
  void* library = dlopen(path.c_str(), flags);
  if (!library) return cannot_load(dlerror());
  if (const auto all = opened.lock(); !std::ranges::contains(*all, library))
    all->push_back(library);
  if (announced) (*announcements)[library] = announced;

  if (const auto known = announcements->find(library); known != announcements->end()) {
    if (!known->second->nm_register_func) return cannot_load("Module has no declared entry point.");
    return Library{path, known->second->nm_register_func, kDefaultVersion};
  }
  const auto initialize = find<napi_addon_register_func>(library, "napi_register_module_v1");
  if (!initialize) return cannot_load("Module did not self-register: '" + path + "'.");
  const auto ask =
      find<node_api_addon_get_api_version_func>(library, "node_api_module_get_api_version_v1");
  const int32_t version = ask ? ask() : kDefaultVersion;
  if (version > runtime::kAddonApiVersion && version != NAPI_VERSION_EXPERIMENTAL) {
    return cannot_load("The addon '" + path + "' needs Node-API version " +
                       std::to_string(version) + ", and gyre has " +
                       std::to_string(runtime::kAddonApiVersion) + ".");
  }
  return Library{path, initialize, version};
}

Result<Value> Library::start(Host& host, v8::Local<v8::Object> exports) const {
  napi_env env = host.add_env(version, modules::path_to_url(path));
  napi_value returned = initialize(env, handle(exports));
  if (env->rethrow()) return engine::thrown();
  return returned ? local(returned) : Value(exports);
}

}  // namespace gyre::napi

void napi_module_register(napi_module* module) { gyre::napi::announced = module; }
