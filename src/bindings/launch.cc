// The command line that the realm was started with.

#include "io/process/node_link.h"
#include "runtime/flags/options.h"
#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

using Strings = std::vector<std::string>;

std::string program(runtime::Realm& realm) { return realm.launch().program; }
Result<std::string> exec_path(runtime::Realm& realm) { return io::own_path(program(realm)); }
Strings exec_arguments(runtime::Realm& realm) { return realm.launch().exec_arguments; }
Strings script_arguments(runtime::Realm& realm) { return realm.launch().arguments; }

Strings option_values(runtime::Realm& realm, std::string_view name) {
  const auto found = realm.launch().options.find(name);
  return found == realm.launch().options.end() ? Strings() : found->second;
}

constexpr engine::Export kExports[] = {
    engine::function<program>("program()"),
    // The executable, or the link named "node" by which it was started.
    engine::function<exec_path>("execPath()"),
    // gyre's own flags, as they were written.
    engine::function<exec_arguments>("execArguments()"),
    // The script and its arguments.
    engine::function<script_arguments>("scriptArguments()"),
    // Each value given for a flag, by its long name ("--require"). A switch has "true" or "false".
    engine::function<option_values>("optionValues(name)"),
    // Every spelling of the flags that NODE_OPTIONS accepts: "--require", "-r", "--no-warnings".
    engine::function<runtime::environment_flags>("environmentFlags()"),
};
const engine::Binding kBinding("launch", kExports);

}  // namespace
}  // namespace gyre::bindings
