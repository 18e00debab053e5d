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
    // The name of the script that a function is written in.
    engine::function<function_file>("functionFile(fn: AnyFunction): string | undefined"),
    // Both are null once the proxy is revoked.
    engine::function<proxy_parts>(
        "proxyParts(value) -> [target: object | null, handler: object | null]"),
    // 0 is pending, 1 fulfilled and 2 rejected.
    engine::function<promise_state>("promiseState(promise) -> [state: 0 | 1 | 2, result: unknown]"),
    engine::function<mark_handled>("markHandled(promise)"),
    // What is left in an iterator of a Map or Set, or held by a weak collection. Pairs are
    // flattened.
    engine::function<preview_entries>(
        "previewEntries(collection) -> [entries: unknown[], inPairs]"),
    // Own keys that are not array indices.
    engine::function<named_keys>("namedKeys(object, withHidden): (string | symbol)[]"),
    // The name of what made the object, even if it has lost its prototype.
    engine::function<constructor_name>("constructorName(object)"),
    engine::function<same_bytes>("sameBytes(first, second)"),
    engine::function<call_sites>(
        "callSites(count) -> [functionName, scriptId, scriptName, line, column]"),
    // Where the top frame of the error's stack is.
    engine::function<source_line>("sourceLine(error) -> [line, column]"),
    engine::function<text::display_width>("displayWidth(text)"),
};
const engine::Binding kBinding("introspect", kExports);

}  // namespace
}  // namespace gyre::bindings
