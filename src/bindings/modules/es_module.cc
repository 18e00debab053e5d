#include "runtime/script/module.h"

namespace gyre::bindings {
namespace {

namespace module = runtime::module;

constexpr engine::Export kExports[] = {
    engine::function<module::compile>("compile"),
    engine::function<module::synthesize>("synthesize"),
    engine::function<module::requests>("requests"),
    engine::function<module::link>("link"),
    engine::function<module::instantiate>("instantiate"),
    engine::function<module::evaluate>("evaluate"),
    engine::function<module::status>("status"),
    engine::function<module::namespace_of>("namespaceOf"),
    engine::function<module::error_of>("errorOf"),
    engine::function<module::is_graph_async>("isGraphAsync"),
    engine::function<module::has_top_level_await>("hasTopLevelAwait"),
    engine::function<module::set_export>("setExport"),
    engine::function<module::code_cache>("codeCache"),
    engine::function<module::stalled_awaits>("stalledAwaits"),
    engine::function<module::set_import_hook>("setImportHook"),
    engine::constant("INSTANTIATED", v8::Module::kInstantiated),
    engine::constant("EVALUATING", v8::Module::kEvaluating),
    engine::constant("EVALUATED", v8::Module::kEvaluated),
    engine::constant("ERRORED", v8::Module::kErrored),
};
const engine::Binding kBinding("es-module", kExports);

}  // namespace
}  // namespace gyre::bindings
