#include "runtime/script/module.h"

#include <unordered_map>

namespace gyre::runtime::module {
namespace {

using engine::checked;
using engine::Value;
using Compiler = v8::ScriptCompiler;
using Status = v8::Module::Status;
using LocalContext = v8::Local<v8::Context>;

// V8's callbacks name a module, and this finds its handle. It keeps none alive.
class Handles {
 public:
  void add(v8::Isolate* isolate, Module module) {
    if (by_hash_.size() >= sweep_at_) {
      std::erase_if(by_hash_, [](const auto& entry) { return entry.second.IsEmpty(); });
      sweep_at_ = std::max(kFirstSweep, by_hash_.size() * 2);
    }
    by_hash_.emplace(module->GetIdentityHash(), v8::Global<v8::Object>(isolate, module.object()))
        ->second.SetWeak();
  }

  static std::optional<Module> find(v8::Local<v8::Module> wanted) {
    v8::Isolate* isolate = v8::Isolate::GetCurrent();
    const auto& all = Realm::from(isolate)->state<Handles>().by_hash_;
    for (auto [entry, end] = all.equal_range(wanted->GetIdentityHash()); entry != end; ++entry) {
      const Module module(entry->second.Get(isolate));
      if (!entry->second.IsEmpty() && module.get() == wanted) return module;
    }
    return std::nullopt;
  }

 private:
  static constexpr size_t kFirstSweep = 1024;
  std::unordered_multimap<int, v8::Global<v8::Object>> by_hash_;
  size_t sweep_at_ = kFirstSweep;
};

struct ImportHook {
  v8::Global<v8::Function> function;
};

Failure wrong_status(std::string_view wanted) {
  return fail("ERR_VM_MODULE_STATUS", "Module status must " + std::string(wanted));
}

Result<void> check_instantiated(Module module) {
  if (module->GetStatus() >= Status::kInstantiated) return {};
  return wrong_status("not be unlinked or linking");
}

Result<Module> adopt(Realm& realm, v8::Local<v8::Module> made, Context context,
                     v8::Local<v8::Function> callback) {
  const Module module = GYRE_TRY(Module::make(realm, made));
  module.set_field(kContext, context.local);
  module.set_field(kCallback, callback);
  realm.state<Handles>().add(realm.isolate(), module);
  return module;
}

// `entries` has a name and a value for each attribute, `stride` apart.
v8::Local<v8::Object> attributes_object(v8::Isolate* isolate, v8::Local<v8::FixedArray> entries,
                                        int stride) {
  v8::LocalVector<v8::Name> names(isolate);
  v8::LocalVector<v8::Value> values(isolate);
  for (int i = 0; i < entries->Length(); i += stride) {
    names.push_back(entries->Get(i).As<v8::Name>());
    values.push_back(entries->Get(i + 1).As<v8::Value>());
  }
  return v8::Object::New(isolate, v8::Null(isolate), names.data(), values.data(), names.size());
}

std::string_view phase_name(v8::ModuleImportPhase phase) {
  return phase == v8::ModuleImportPhase::kSource ? "source" : "evaluation";
}

std::string specifier_of(v8::Isolate* isolate, v8::Local<v8::Module> module, size_t index) {
  const auto request = module->GetModuleRequests()->Get(static_cast<int>(index));
  return engine::to_utf8(isolate, request.As<v8::ModuleRequest>()->GetSpecifier());
}

// What link() was given for one request, or undefined.
Value dependency(LocalContext context, size_t index, v8::Local<v8::Module> referrer) {
  const Value none = v8::Undefined(v8::Isolate::GetCurrent());
  const std::optional<Module> module = Handles::find(referrer);
  if (!module || !module->field(kDependencies)->IsArray()) return none;
  return module->field<v8::Array>(kDependencies)->Get(context, index).FromMaybe(none);
}

v8::MaybeLocal<v8::Module> resolve_module(LocalContext context, size_t index,
                                          v8::Local<v8::Module> referrer) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const auto found = engine::from_js<Module>(isolate, dependency(context, index, referrer));
  if (found) return found->get();
  const std::string name = engine::to_utf8(isolate, referrer->GetResourceName().As<v8::String>());
  engine::throw_error(
      isolate, {.code = "ERR_VM_MODULE_LINK_FAILURE",
                .message = "request for '" + specifier_of(isolate, referrer, index) +
                           "' can not be resolved on module '" + name + "' that is not linked"});
  return {};
}

v8::MaybeLocal<v8::Object> resolve_source(LocalContext context, size_t index,
                                          v8::Local<v8::Module> referrer) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const Value source = dependency(context, index, referrer);
  if (source->IsWasmModuleObject()) return source.As<v8::Object>();
  engine::throw_error(isolate,
                      {.type = Error::Type::kSyntaxError,
                       .code = "ERR_SOURCE_PHASE_NOT_DEFINED",
                       .message = "Source phase import object is not defined for module '" +
                                  specifier_of(isolate, referrer, index) + "'"});
  return {};
}

engine::MaybeValue call_back(LocalContext context, v8::Local<v8::Module> module,
                             std::span<Value> arguments) {
  const Value undefined = v8::Undefined(v8::Isolate::GetCurrent());
  const std::optional<Module> handle = Handles::find(module);
  if (!handle) return undefined;
  return handle->field<v8::Function>(kCallback)->Call(context, undefined, arguments.size(),
                                                      arguments.data());
}

// A promise that belongs to `context`.
v8::MaybeLocal<v8::Promise> resolved_with(LocalContext context, Value value) {
  v8::Local<v8::Promise::Resolver> resolver;
  if (!v8::Promise::Resolver::New(context).ToLocal(&resolver) ||
      resolver->Resolve(context, value).IsNothing()) {
    return {};
  }
  return resolver->GetPromise();
}

engine::MaybeValue evaluate_synthetic(LocalContext context, v8::Local<v8::Module> module) {
  if (call_back(context, module, {}).IsEmpty()) return {};
  return resolved_with(context, v8::Undefined(v8::Isolate::GetCurrent()));
}

void fill_import_meta(LocalContext context, v8::Local<v8::Module> module,
                      v8::Local<v8::Object> meta) {
  Value argument = meta;
  std::ignore = call_back(context, module, {&argument, 1});
}

v8::MaybeLocal<v8::Promise> import_in_phase(LocalContext context, v8::Local<v8::Data> host_options,
                                            Value referrer, v8::Local<v8::String> specifier,
                                            v8::ModuleImportPhase phase,
                                            v8::Local<v8::FixedArray> attributes) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  Realm& realm = *Realm::from(isolate);
  const Value undefined = v8::Undefined(isolate);
  const auto options = host_options.As<v8::FixedArray>();
  auto arguments = engine::all_to_js(
      isolate, specifier, attributes_object(isolate, attributes, 2), phase_name(phase), referrer,
      options->Length() == 1 ? options->Get(0).As<v8::Value>() : undefined,
      context_name(isolate, context));
  const auto hook = realm.state<ImportHook>().function.Get(isolate);
  Value promise;
  if (!arguments || !hook->Call(realm.context(), undefined, arguments->size(), arguments->data())
                         .ToLocal(&promise)) {
    return {};
  }
  GYRE_CHECK(promise->IsPromise());
  if (context == realm.context()) return promise.As<v8::Promise>();
  return resolved_with(context, promise);
}

}  // namespace

Result<Compiled<Module>> compile(Realm& realm, v8::Local<v8::String> text, const Origin& origin,
                                 v8::Local<v8::Function> fill_meta) {
  Compilation compilation(realm.isolate(), text, origin, true);
  const auto made =
      GYRE_TRY(compilation.run([&](Compiler::Source* source, Compiler::CompileOptions options) {
        return Compiler::CompileModule(realm.isolate(), source, options);
      }));
  const Module module = GYRE_TRY(adopt(realm, made, origin.context, fill_meta));
  return Compiled{module, compilation.cache_rejected(),
                  made->GetUnboundModuleScript()->GetSourceMappingURL()};
}

Result<Module> synthesize(Realm& realm, v8::Local<v8::String> name,
                          std::vector<v8::Local<v8::String>> exports, Context context,
                          v8::Local<v8::Function> evaluate) {
  const v8::Context::Scope entered(context.local);
  const auto made = v8::Module::CreateSyntheticModule(
      realm.isolate(), name, {exports.data(), exports.size()}, evaluate_synthetic);
  return adopt(realm, made, context, evaluate);
}

std::vector<Request> requests(v8::Isolate* isolate, Module module) {
  std::vector<Request> all;
  const v8::Local<v8::FixedArray> listed = module->GetModuleRequests();
  for (int i = 0; i < listed->Length(); i++) {
    const auto request = listed->Get(i).As<v8::ModuleRequest>();
    all.push_back({request->GetSpecifier(),
                   attributes_object(isolate, request->GetImportAttributes(), 3),
                   phase_name(request->GetPhase())});
  }
  return all;
}

void link(Module module, v8::Local<v8::Array> dependencies) {
  module.set_field(kDependencies, dependencies);
}

Result<void> instantiate(v8::Isolate* isolate, Module module) {
  if (module->GetStatus() != Status::kUninstantiated) return {};
  v8::TryCatch caught(isolate);
  const auto context = module.field<v8::Context>(kContext);
  if (module->InstantiateModule(context, resolve_module, resolve_source).IsJust()) return {};
  return rethrow_with_source(isolate, caught);
}

Result<Value> evaluate(Realm& realm, Module module, RunOptions options) {
  if (module->GetStatus() < Status::kInstantiated || module->GetStatus() == Status::kEvaluating) {
    return wrong_status("be one of linked, evaluated, or errored");
  }
  const auto context = module.field<v8::Context>(kContext);
  return run_in(realm, context, options, [&] { return module->Evaluate(context); });
}

Status status(Module module) { return module->GetStatus(); }

Result<Value> namespace_of(Module module) {
  GYRE_TRY(check_instantiated(module));
  return module->GetModuleNamespace();
}

Result<Value> error_of(Module module) {
  if (module->GetStatus() != Status::kErrored) return wrong_status("be errored");
  return module->GetException();
}

Result<bool> is_graph_async(Module module) {
  GYRE_TRY(check_instantiated(module));
  return module->IsGraphAsync();
}

bool has_top_level_await(Module module) { return module->HasTopLevelAwait(); }

Result<void> set_export(v8::Isolate* isolate, Module module, v8::Local<v8::String> name,
                        Value value) {
  if (!module->IsSyntheticModule()) return fail_type("ERR_INVALID_THIS", "Not a synthetic module");
  GYRE_TRY(check_instantiated(module));
  GYRE_TRY(checked(module->SetSyntheticModuleExport(isolate, name, value)));
  return {};
}

Result<ByteBuffer> code_cache(Module module) {
  if (!module->IsSourceTextModule() || module->GetStatus() > Status::kInstantiated) {
    return fail("ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA",
                "Cached data cannot be created for a module which has been evaluated");
  }
  return take_cache(Compiler::CreateCodeCache(module->GetUnboundModuleScript()));
}

std::vector<std::string> stalled_awaits(v8::Isolate* isolate, Module module) {
  std::vector<std::string> excerpts;
  if (!module->IsSourceTextModule() || module->GetStatus() < Status::kInstantiated) return excerpts;
  for (const auto message : module->GetStalledTopLevelAwaitMessages(isolate).second) {
    excerpts.push_back(engine::source_excerpt(isolate, message));
  }
  return excerpts;
}

void set_import_hook(Realm& realm, v8::Local<v8::Function> hook) {
  v8::Isolate* isolate = realm.isolate();
  realm.state<ImportHook>().function.Reset(isolate, hook);
  isolate->SetHostInitializeImportMetaObjectCallback(fill_import_meta);
  isolate->SetHostImportModuleWithPhaseDynamicallyCallback(import_in_phase);
  isolate->SetHostImportModuleDynamicallyCallback(
      [](LocalContext context, v8::Local<v8::Data> host_options, Value referrer,
         v8::Local<v8::String> specifier, v8::Local<v8::FixedArray> attributes) {
        return import_in_phase(context, host_options, referrer, specifier,
                               v8::ModuleImportPhase::kEvaluation, attributes);
      });
}

}  // namespace gyre::runtime::module
