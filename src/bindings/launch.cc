// The command line that the realm was started with.

#include "cli/node_link.h"
#include "cli/options.h"
#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

using Strings = std::vector<std::string>;

std::string program(runtime::Realm& realm) { return realm.launch().program; }
Result<std::string> exec_path(runtime::Realm& realm) { return cli::own_path(program(realm)); }
Strings exec_arguments(runtime::Realm& realm) { return realm.launch().exec_arguments; }
Strings script_arguments(runtime::Realm& realm) { return realm.launch().arguments; }

Strings option_values(runtime::Realm& realm, std::string_view name) {
  const auto found = realm.launch().options.find(name);
  return found == realm.launch().options.end() ? Strings() : found->second;
}

constexpr engine::Export kExports[] = {
    engine::function<program>("program"),
    engine::function<exec_path>("execPath"),
    engine::function<exec_arguments>("execArguments"),
    engine::function<script_arguments>("scriptArguments"),
    engine::function<option_values>("optionValues"),
    engine::function<cli::environment_flags>("environmentFlags"),
};
const engine::Binding kBinding("launch", kExports);

}  // namespace
}  // namespace gyre::bindings
