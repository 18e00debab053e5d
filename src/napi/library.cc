#include "napi/library.h"

#include <dlfcn.h>
#include <link.h>
#include <node.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/guarded.h"
#include "engine/exception.h"
#include "modules/url.h"
#include "napi/cxx/environment.h"
#include "napi/host.h"
#include "napi/needs.h"
#include "runtime/version.h"

namespace gyre::napi {
namespace {

static_assert(runtime::kAddonAbiVersion == NODE_MODULE_VERSION);

// Of a Node-API addon that does not say.
constexpr int32_t kDefaultVersion = 8;

// What an addon says of itself from a static constructor, which runs only on the first load.
struct Announcement {
  const napi_module* node_api = nullptr;
  const node::node_module* cxx = nullptr;
};
thread_local Announcement announced;

// It is locked across dlopen(), so that a second thread to load an addon finds what the first was
// told, and across dlclose().
Guarded<std::map<void*, Announcement>> announcements;
Guarded<std::vector<void*>> kept_until_exit;  // The oldest first.

struct NodeApiEntry {
  napi_addon_register_func initialize;
  int32_t version;
};
using CxxEntry = std::function<void(v8::Local<v8::Object>, Value, v8::Local<v8::Context>)>;
using Entry = std::variant<NodeApiEntry, CxxEntry>;

template <class Function>
Function find(void* library, const char* name) {
  return reinterpret_cast<Function>(dlsym(library, name));
}

Result<Entry> entry_of(const node::node_module& module, const LoadRequest& request) {
  if (module.nm_context_register_func) {
    return CxxEntry([&module](auto exports, Value self, auto context) {
      module.nm_context_register_func(exports, self, context, module.nm_priv);
    });
  }
  if (request.must_be_context_aware) {
    return fail("ERR_NON_CONTEXT_AWARE_DISABLED",
                "Loading non context-aware native addons has been disabled");
  }
  if (!module.nm_register_func) return cannot_load("Module has no declared entry point.");
  return CxxEntry([&module](auto exports, Value self, auto) {
    module.nm_register_func(exports, self, module.nm_priv);
  });
}

Result<Entry> node_api_entry(void* library, napi_addon_register_func initialize,
                             const std::string& path) {
  const auto ask =
      find<node_api_addon_get_api_version_func>(library, "node_api_module_get_api_version_v1");
  const int32_t version = ask ? ask() : kDefaultVersion;
  if (version <= runtime::kAddonApiVersion || version == NAPI_VERSION_EXPERIMENTAL)
    return NodeApiEntry{initialize, version};
  return cannot_load("The addon '" + path + "' needs Node-API version " + std::to_string(version) +
                     ", and gyre has " + std::to_string(runtime::kAddonApiVersion) + ".");
}

// Packages and people search for these words.
Failure wrong_version(const std::string& path, int version) {
  return cannot_load("The module '" + path +
                     "'\nwas compiled against a different Node.js version using\n"
                     "NODE_MODULE_VERSION " +
                     std::to_string(version) +
                     ". This version of Node.js requires\nNODE_MODULE_VERSION " +
                     std::to_string(NODE_MODULE_VERSION) +
                     ". Please try re-compiling or re-installing\n"
                     "the module (for instance, using `npm rebuild` or `npm install`).");
}

Result<Entry> find_entry(void* library, const Announcement& known, bool is_first_load,
                         const LoadRequest& request) {
  if (known.node_api) {
    if (!known.node_api->nm_register_func)
      return cannot_load("Module has no declared entry point.");
    return NodeApiEntry{known.node_api->nm_register_func, kDefaultVersion};
  }
  const bool fits = known.cxx && known.cxx->nm_version == NODE_MODULE_VERSION;
  // One that is not context-aware keeps its state in statics, and so can start only once.
  if (fits && (is_first_load || known.cxx->nm_context_register_func))
    return entry_of(*known.cxx, request);

  using Initializer = void (*)(v8::Local<v8::Object>, Value, v8::Local<v8::Context>);
  if (const auto initialize = find<Initializer>(library, NODE_STRINGIFY(NODE_MODULE_INITIALIZER)))
    return CxxEntry(initialize);
  if (const auto initialize = find<napi_addon_register_func>(library, "napi_register_module_v1"))
    return node_api_entry(library, initialize, request.path);
  if (known.cxx && !fits) return wrong_version(request.path, known.cxx->nm_version);
  return cannot_load("Module did not self-register: '" + request.path + "'.");
}

Result<Entry> open(Host& host, const LoadRequest& request) {
  void* library = nullptr;
  Announcement known;
  {
    const auto all = announcements.lock();
    announced = {};
    library = dlopen(request.path.c_str(), request.flags);
    if (!library) return cannot_load(dlerror());
    if (announced.node_api || announced.cxx) (*all)[library] = announced;
    known = (*all)[library];
  }
  Result<Entry> entry = find_entry(library, known, announced.cxx != nullptr, request);
  if (known.cxx && !entry) {
    unload(library);
  } else if (entry && std::holds_alternative<CxxEntry>(*entry) && !host.is_main()) {
    host.libraries_to_unload.push_back(library);
  } else if (const auto all = kept_until_exit.lock(); !std::ranges::contains(*all, library)) {
    all->push_back(library);
  }
  return entry;
}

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

Result<Value> load(Host& host, const LoadRequest& request) {
  GYRE_TRY(host.provide(GYRE_TRY(examine(request.path))));
  const Entry entry = GYRE_TRY(open(host, request));
  if (const auto* initialize = std::get_if<CxxEntry>(&entry)) {
    (*initialize)(request.exports, request.module, host.isolate()->GetCurrentContext());
    if (host.isolate()->HasPendingException()) return engine::thrown();
    return request.exports;
  }
  const auto [initialize, version] = std::get<NodeApiEntry>(entry);
  napi_env env = host.add_env(version, modules::path_to_url(request.path));
  napi_value returned = initialize(env, handle(request.exports));
  if (env->rethrow()) return engine::thrown();
  return returned ? local(returned) : Value(request.exports);
}

void unload(void* library) {
  const auto all = announcements.lock();
  link_map* map = nullptr;
  GYRE_CHECK(dlinfo(library, RTLD_DI_LINKMAP, &map) == 0);
  const std::string path = map->l_name;
  dlclose(library);
  // Another realm may have it too, and the dynamic linker never unloads some C++ libraries.
  if (void* remaining = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
    dlclose(remaining);
  } else {
    all->erase(library);
  }
}

void run_exit_handlers() {
  for (void* library : kept_until_exit.take() | std::views::reverse) run_destructors(library);
}

}  // namespace gyre::napi

void napi_module_register(napi_module* module) { gyre::napi::announced.node_api = module; }

void node::node_module_register(void* module) {
  gyre::napi::announced.cxx = static_cast<node::node_module*>(module);
}
