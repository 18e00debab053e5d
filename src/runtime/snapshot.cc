#include "runtime/snapshot.h"

#include <v8-exception.h>
#include <v8-script.h>

#include "engine/binding.h"
#include "engine/isolate.h"
#include "engine/library.h"

namespace gyre::runtime {
namespace {

using engine::checked;

Failure describe(v8::Isolate* isolate, const v8::TryCatch& caught, const Error& error) {
  if (!caught.HasCaught()) return Failure(error);
  const v8::String::Utf8Value stack(
      isolate, caught.StackTrace(isolate->GetCurrentContext()).FromMaybe(caught.Exception()));
  return fail("", engine::source_excerpt(isolate, caught.Message()) + *stack);
}

// Runs the loader, which can require nothing but its own binding, and has it load the core.
// Returns the function that starts a realm.
Result<engine::Value> boot(v8::Isolate* isolate) {
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  const auto binding = GYRE_TRY(engine::Binding::instantiate(isolate, "library"));
  const v8::Local<v8::Object> exports = v8::Object::New(isolate);
  const auto require = GYRE_TRY(checked(binding->Get(context, engine::new_name(isolate, "self"))));
  std::array<engine::Value, 2> arguments{exports, require};
  const auto loader = GYRE_TRY(engine::compile_library_module(isolate, "core/library/loader"));
  GYRE_TRY(checked(loader->Call(context, exports, arguments.size(), arguments.data())));
  const auto load_core =
      GYRE_TRY(checked(exports->Get(context, engine::new_name(isolate, "loadCore"))));
  return checked(load_core.As<v8::Function>()->Call(context, exports, 0, nullptr));
}

Result<ByteBuffer> make_snapshot(const engine::Image& image, PrepareContext prepare_context) {
  engine::Isolate owner(image);
  v8::Isolate* isolate = owner.get();
  v8::SnapshotCreator& creator = owner.snapshot_creator();
  {
    const v8::HandleScope scope(isolate);
    const auto new_context = [&] {
      const v8::Local<v8::Context> made = v8::Context::New(isolate);
      prepare_context(made);
      return made;
    };
    creator.SetDefaultContext(new_context());  // What the vm module's contexts start as.
    const v8::Local<v8::Context> context = new_context();
    const v8::Context::Scope entered(context);
    const v8::TryCatch caught(isolate);
    const Result<engine::Value> start = boot(isolate);
    if (!start) return describe(isolate, caught, start.error());
    isolate->PerformMicrotaskCheckpoint();
    creator.AddData(context, start->As<v8::Function>());
    creator.AddContext(context);
  }
  const v8::StartupData blob = creator.CreateBlob(v8::SnapshotCreator::FunctionCodeHandling::kKeep);
  const std::unique_ptr<const char[]> owned(blob.data);
  // Otherwise every process would share one hash seed, and a client could flood its tables.
  if (!blob.data || !blob.CanBeRehashed()) return fail("", "The snapshot cannot be rehashed");
  return ByteBuffer(as_bytes({blob.data, static_cast<size_t>(blob.raw_size)}));
}

}  // namespace

Result<ByteBuffer> complete_image(engine::Image& image, PrepareContext prepare_context) {
  image.link();
  const ByteBuffer snapshot = GYRE_TRY(make_snapshot(image, prepare_context));
  image.set_snapshot(snapshot.bytes());

  // A code cache fits only isolates that started from the same snapshot.
  const engine::Isolate owner(image, {}, [] {});
  v8::Isolate* isolate = owner.get();
  const v8::HandleScope scope(isolate);
  const v8::Context::Scope entered(v8::Context::New(isolate));
  const v8::TryCatch caught(isolate);
  std::vector<std::unique_ptr<v8::ScriptCompiler::CachedData>> caches;
  for (auto& [id, module] : image.modules()) {
    const auto function = engine::compile_library_module(isolate, id, true);
    if (!function) return describe(isolate, caught, function.error());
    const auto& cache =
        caches.emplace_back(v8::ScriptCompiler::CreateCodeCacheForFunction(*function));
    module.code_cache = Bytes(cache->data, cache->length);
  }
  return image.serialize();
}

}  // namespace gyre::runtime
