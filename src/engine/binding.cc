#include "engine/binding.h"

#include <v8-template.h>

#include "engine/fast_call.h"

namespace gyre::engine {
namespace {

v8::MaybeLocal<v8::Function> new_function(v8::Isolate* isolate, v8::FunctionCallback callback) {
  constexpr auto kNoNew = v8::ConstructorBehavior::kThrow;
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  const v8::CFunction* fast = FastCall::in_place_of(callback);
  if (!fast) return v8::Function::New(context, callback, {}, 0, kNoNew);
  return v8::FunctionTemplate::New(isolate, callback, {}, {}, 0, kNoNew,
                                   v8::SideEffectType::kHasSideEffect, fast)
      ->GetFunction(context);
}

}  // namespace

Binding::Binding(std::string_view name, std::span<const Export> exports, const char* file)
    : exports_(exports), file_(file) {
  GYRE_CHECK(all().emplace(name, this).second);
}

std::map<std::string_view, const Binding*>& Binding::all() {
  static std::map<std::string_view, const Binding*> bindings;
  return bindings;
}

Result<v8::Local<v8::Object>> Binding::instantiate(v8::Isolate* isolate, std::string_view name) {
  const auto found = all().find(name);
  if (found == all().end()) return fail("", "No such binding: " + std::string(name));
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  std::vector<std::string_view> names;
  std::vector<MaybeValue> values;
  for (const Export& entry : found->second->exports()) {
    if (entry.is_type()) continue;
    names.push_back(entry.name);
    if (!entry.callback) {
      values.emplace_back(v8::Number::New(isolate, entry.number));
      continue;
    }
    const auto function = GYRE_TRY(checked(new_function(isolate, entry.callback)));
    function->SetName(new_name(isolate, entry.name));
    values.emplace_back(function);
  }
  // Properties added one by one would make it a hash table, and every call a look-up.
  return v8::DictionaryTemplate::New(isolate, {names.data(), names.size()})
      ->NewInstance(context, {values.data(), values.size()});
}

void throw_bad_argument(v8::Isolate* isolate, int index) {
  if (isolate->HasPendingException()) return;
  const std::string message = "Argument " + std::to_string(index + 1) +
                              " has the wrong type, is out of range, or is closed";
  throw_error(isolate, fail_type("ERR_INVALID_ARG_TYPE", message).error());
}

}  // namespace gyre::engine
