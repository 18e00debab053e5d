#pragma once

// V8's library has its inspector, but comes without the header. These declarations give each
// virtual function the slot that it has in the library, and
// tests/js/project/inspector-slots.test.js compares them with the library's own tables. A function
// that gyre neither calls nor answers only holds its slot, so its parameters are left out.

#include <v8-context.h>
#include <v8-version.h>

#include <cstdint>
#include <memory>

static_assert(V8_MAJOR_VERSION == 14 && V8_MINOR_VERSION == 6, "check these against the new V8");

// NOLINTBEGIN(readability-identifier-naming): the names are V8's.
namespace v8_inspector {

// Latin-1 or UTF-16. A protocol message of 8 bits is UTF-8.
class StringView {
 public:
  bool is_8bit = true;
  size_t length = 0;
  const void* characters = nullptr;
};

class StringBuffer {
 public:
  static std::unique_ptr<StringBuffer> create(StringView);

  virtual ~StringBuffer() = default;
  virtual StringView string() const = 0;
};

class V8ContextInfo {
 public:
  v8::Local<v8::Context> context;
  int group = 0;
  StringView name;
  StringView origin;
  StringView auxiliary_json;
  bool has_memory_on_console = false;
};

// gyre passes only null for these two.
class V8StackTrace {};
class DeepSerializationResult {};

class V8InspectorSession {
 public:
  virtual ~V8InspectorSession() = default;
  virtual void addInspectedObject() = 0;
  virtual void dispatchProtocolMessage(StringView message) = 0;
  virtual void state() = 0;
  virtual void supportedDomains() = 0;
  virtual void schedulePauseOnNextStatement(StringView reason, StringView details) = 0;
};

// What V8 asks of its embedder.
class V8InspectorClient {
 public:
  using Text = std::unique_ptr<StringBuffer>;
  using TimerCallback = void (*)(void*);

  virtual ~V8InspectorClient() = default;
  virtual void runMessageLoopOnPause(int /*group*/) {}
  virtual void runMessageLoopOnInstrumentationPause(int group) { runMessageLoopOnPause(group); }
  virtual void quitMessageLoopOnPause() {}
  virtual void runIfWaitingForDebugger(int /*group*/) {}
  virtual void muteMetrics() {}
  virtual void unmuteMetrics() {}
  virtual void beginUserGesture() {}
  virtual void endUserGesture() {}
  virtual std::unique_ptr<DeepSerializationResult> deepSerialize() { return nullptr; }
  virtual Text valueSubtype() { return nullptr; }
  virtual Text descriptionForValueSubtype() { return nullptr; }
  virtual bool isInspectableHeapObject() { return true; }
  virtual v8::Local<v8::Context> ensureDefaultContextInGroup(int) { return {}; }
  virtual void beginEnsureAllContextsInGroup() {}
  virtual void endEnsureAllContextsInGroup() {}
  virtual void installAdditionalCommandLineAPI(v8::Local<v8::Context> /*context*/,
                                               v8::Local<v8::Object> /*target*/) {}
  virtual void consoleAPIMessage() {}
  virtual void consoleAPIMessage(int /*overloaded*/) {}
  virtual v8::MaybeLocal<v8::Value> memoryInfo() { return {}; }
  virtual void consoleTime() {}
  virtual void consoleTimeEnd() {}
  virtual void consoleTimeStamp() {}
  virtual void consoleTimeStampWithArgs() {}
  virtual void consoleClear() {}
  virtual double currentTimeMS() { return 0; }
  virtual void startRepeatingTimer(double /*seconds*/, TimerCallback /*callback*/, void* /*data*/) {
  }
  virtual void cancelTimer(void* /*data*/) {}
  virtual bool canExecuteScripts() { return true; }
  virtual void maxAsyncCallStackDepthChanged(int /*depth*/) {}
  virtual Text resourceNameToUrl(const StringView&) { return nullptr; }
  // 0 leaves it to V8.
  virtual int64_t generateUniqueId() { return 0; }
  virtual void dispatchError() {}
};

// V8 has this inside V8Inspector.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual void sendResponse(int id, std::unique_ptr<StringBuffer> message) = 0;
  virtual void sendNotification(std::unique_ptr<StringBuffer> message) = 0;
  virtual void flushProtocolNotifications() {}
};

enum class ClientTrustLevel { kUntrusted, kFullyTrusted };
enum class SessionPauseState { kWaitingForDebugger, kNotWaitingForDebugger };

class V8Inspector {
 public:
  static std::unique_ptr<V8Inspector> create(v8::Isolate*, V8InspectorClient*);

  virtual ~V8Inspector() = default;
  virtual void contextCreated(const V8ContextInfo& info) = 0;
  virtual void contextDestroyed(v8::Local<v8::Context> context) = 0;
  virtual void resetContextGroup() = 0;
  virtual void contextById() = 0;
  virtual void uniqueDebuggerId() = 0;
  virtual void isolateId() = 0;
  virtual void idleStarted() = 0;
  virtual void idleFinished() = 0;
  virtual void asyncTaskScheduled(StringView name, void* task, bool recurring) = 0;
  virtual void asyncTaskCanceled(void* task) = 0;
  virtual void asyncTaskStarted(void* task) = 0;
  virtual void asyncTaskFinished(void* task) = 0;
  virtual void allAsyncTasksCanceled() = 0;
  virtual void storeCurrentStackTrace() = 0;
  virtual void externalAsyncTaskStarted() = 0;
  virtual void externalAsyncTaskFinished() = 0;
  virtual unsigned exceptionThrown(v8::Local<v8::Context> context, StringView message,
                                   v8::Local<v8::Value> exception, StringView details,
                                   StringView url, unsigned line, unsigned column,
                                   std::unique_ptr<V8StackTrace> stack, int script_id) = 0;
  virtual void exceptionRevoked() = 0;
  virtual void associateExceptionData() = 0;
  virtual std::unique_ptr<V8InspectorSession> connect(int group, Channel* channel, StringView state,
                                                      ClientTrustLevel trust,
                                                      SessionPauseState pause) = 0;
};

}  // namespace v8_inspector
// NOLINTEND(readability-identifier-naming)
