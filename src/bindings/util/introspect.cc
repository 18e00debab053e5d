// What V8 can see of values and of the stack, and JavaScript cannot.

#include <v8-debug.h>
#include <v8-exception.h>
#include <v8-message.h>
#include <v8-proxy.h>

#include <algorithm>

#include "engine/binding.h"
#include "text/width.h"

namespace gyre::bindings {
namespace {

using engine::Value;
using Object = v8::Local<v8::Object>;
using String = v8::Local<v8::String>;

std::optional<std::pair<Value, Value>> proxy_parts(Value value) {
  if (!value->IsProxy()) return std::nullopt;
  return std::pair(value.As<v8::Proxy>()->GetTarget(), value.As<v8::Proxy>()->GetHandler());
}

std::pair<int, std::optional<Value>> promise_state(v8::Local<v8::Promise> promise) {
  if (promise->State() == v8::Promise::kPending) return {v8::Promise::kPending, std::nullopt};
  return {promise->State(), promise->Result()};
}

void mark_handled(v8::Local<v8::Promise> promise) { promise->MarkAsHandled(); }

std::pair<Value, bool> preview_entries(v8::Isolate* isolate, Object collection) {
  bool in_pairs = false;
  v8::Local<v8::Array> entries;
  if (!collection->PreviewEntries(&in_pairs).ToLocal(&entries)) entries = v8::Array::New(isolate);
  return {entries, in_pairs};
}

v8::MaybeLocal<v8::Array> named_keys(v8::Isolate* isolate, Object object, bool with_hidden) {
  return object->GetPropertyNames(isolate->GetCurrentContext(), v8::KeyCollectionMode::kOwnOnly,
                                  with_hidden ? v8::ALL_PROPERTIES : v8::ONLY_ENUMERABLE,
                                  v8::IndexFilter::kSkipIndices);
}

String constructor_name(Object object) { return object->GetConstructorName(); }

bool same_bytes(Bytes first, Bytes second) { return std::ranges::equal(first, second); }

String or_empty(v8::Isolate* isolate, String text) {
  return text.IsEmpty() ? v8::String::Empty(isolate) : text;
}

using CallSite = std::tuple<String, int, String, int, int>;

std::vector<CallSite> call_sites(v8::Isolate* isolate, uint16_t count) {
  const v8::Local<v8::StackTrace> stack = v8::StackTrace::CurrentStackTrace(isolate, count);
  std::vector<CallSite> sites;
  for (int i = 0; i < stack->GetFrameCount(); i++) {
    const v8::Local<v8::StackFrame> frame = stack->GetFrame(isolate, i);
    sites.emplace_back(or_empty(isolate, frame->GetFunctionName()), frame->GetScriptId(),
                       or_empty(isolate, frame->GetScriptName()), frame->GetLineNumber(),
                       frame->GetColumn());
  }
  return sites;
}

std::optional<std::pair<String, int>> source_line(v8::Isolate* isolate, Object error) {
  const v8::Local<v8::Message> message = v8::Exception::CreateMessage(isolate, error);
  String line;
  if (!message->GetSourceLine(isolate->GetCurrentContext()).ToLocal(&line)) return std::nullopt;
  return std::pair(line, message->GetStartColumn());
}

engine::Value function_file(v8::Local<v8::Function> function) {
  const engine::Value name = function->GetScriptOrigin().ResourceName();
  return name.IsEmpty() ? v8::Undefined(v8::Isolate::GetCurrent()).As<v8::Value>() : name;
}

constexpr engine::Export kExports[] = {
    engine::function<function_file>("functionFile"),
    engine::function<proxy_parts>("proxyParts"),
    engine::function<promise_state>("promiseState"),
    engine::function<mark_handled>("markHandled"),
    engine::function<preview_entries>("previewEntries"),
    engine::function<named_keys>("namedKeys"),
    engine::function<constructor_name>("constructorName"),
    engine::function<same_bytes>("sameBytes"),
    engine::function<call_sites>("callSites"),
    engine::function<source_line>("sourceLine"),
    engine::function<text::display_width>("displayWidth"),
};
const engine::Binding kBinding("introspect", kExports);

}  // namespace
}  // namespace gyre::bindings
