#include "runtime/script/module.h"

namespace gyre::bindings {
namespace {

namespace module = runtime::module;

constexpr engine::Export kExports[] = {
    engine::type<module::Module>("ModuleHandle"),
    engine::alias("Attributes: Record<string, string | undefined>"),
    engine::alias("Phase: 'evaluation' | 'source'"),
    engine::alias("Namespace: Record<string, unknown>"),
    engine::type<module::Request>("Request"),
    // What import() calls. `referrer` and `importer` are from the Origin of the calling code, if
    // there is any.
    engine::alias(
        "ImportHook: (specifier: string, attributes: Attributes, phase: Phase, referrer: string | "
        "null | undefined, importer: symbol | undefined, context: Context) => Promise<unknown>"),
    // `fillMeta` is called when import.meta is first used, if the handle still lives.
    engine::function<module::compile>(
        "compile(source, origin, fillMeta: (meta: Record<string, unknown>) => void)"),
    // A module whose exports `evaluate` sets. The names must differ.
    engine::function<module::synthesize>(
        "synthesize(name, exports, context, evaluate: () => void)"),
    engine::function<module::requests>("requests(module)"),
    // For each request, a module, or for one in the source phase, its WebAssembly.Module.
    engine::function<module::link>("link(module, dependencies)"),
    engine::function<module::instantiate>("instantiate(module)"),
    // A synthetic module throws its error; any other rejects.
    engine::function<module::evaluate>("evaluate(module, options): Promise<void>"),
    // One of the constants, or less before instantiate(). A module that is awaiting counts as
    // EVALUATED.
    engine::function<module::status>("status(module)"),
    engine::function<module::namespace_of>("namespaceOf(module): Namespace"),
    engine::function<module::error_of>("errorOf(module)"),
    engine::function<module::is_graph_async>("isGraphAsync(module)"),
    engine::function<module::has_top_level_await>("hasTopLevelAwait(module)"),
    engine::function<module::set_export>("setExport(module, name, value)"),
    engine::function<module::code_cache>("codeCache(module)"),
    // The source excerpt of each top-level await in the graph that is still waiting.
    engine::function<module::stalled_awaits>("stalledAwaits(module)"),
    engine::function<module::set_import_hook>("setImportHook(hook: ImportHook)"),
    engine::constant("INSTANTIATED", v8::Module::kInstantiated),
    engine::constant("EVALUATING", v8::Module::kEvaluating),
    engine::constant("EVALUATED", v8::Module::kEvaluated),
    engine::constant("ERRORED", v8::Module::kErrored),
};
const engine::Binding kBinding("es-module", kExports);

}  // namespace
}  // namespace gyre::bindings
