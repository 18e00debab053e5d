// Built once for each way in which an addon on the C++ interface can present itself.

#include <node.h>

namespace {

// It replaces the exports with the number of times that it has run since it was loaded.
void start(v8::Local<v8::Object>, v8::Local<v8::Value> module, void*) {
  static int runs = 0;
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  const auto name = v8::String::NewFromUtf8Literal(isolate, "exports");
  const auto count = v8::Integer::New(isolate, ++runs);
  module.As<v8::Object>()->Set(isolate->GetCurrentContext(), name, count).Check();
}

}  // namespace

#if defined(USE_symbol)
extern "C" NODE_MODULE_EXPORT void NODE_MODULE_INITIALIZER(v8::Local<v8::Object> exports,
                                                           v8::Local<v8::Value> module,
                                                           v8::Local<v8::Context>) {
  start(exports, module, nullptr);
}
#else
#if defined(USE_outdated)
#undef NODE_MODULE_VERSION
#define NODE_MODULE_VERSION 127
#endif
NODE_MODULE(registration, start)
#endif
