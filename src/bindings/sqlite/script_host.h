#pragma once

#include "bindings/sqlite/convert.h"
#include "sqlite/connection.h"

namespace gyre::bindings {

// The first argument of a `Callbacks` function, if it is not the id of an SQL function.
enum class Hook : uint8_t {
  kAuthorize,  // (action, first, second, schema, trigger)
  kTrace,      // (sql, nanoseconds)
  kFilter,     // (table)
  kResolve,    // (conflict)
};

using Callbacks = v8::Local<v8::Function>;

// Passes SQLite's callbacks to one JavaScript function. Once that has thrown, the exception stands:
// nothing more is called, and each answer is the one that makes SQLite stop.
class ScriptHost final : public sqlite::Host {
 public:
  ScriptHost(v8::Isolate* isolate, Callbacks callbacks)
      : isolate_(isolate), callbacks_(callbacks) {}

  bool has_thrown() const { return has_thrown_; }
  void publish(const std::vector<sqlite::Trace>& traces);

  void call(const sqlite::FunctionCall& call) override;
  int authorize(int action, std::array<const char*, 4> details) override;
  bool filter(const char* table) override;
  int resolve(int conflict) override;

 private:
  engine::MaybeValue invoke(std::span<engine::Value> arguments);
  // Nothing if the callback threw, or did not return an integer.
  template <class... Argument>
  std::optional<int> ask(Hook hook, const Argument&... arguments);

  v8::Isolate* isolate_;
  Callbacks callbacks_;
  bool has_thrown_ = false;
};

// Runs `work(host)`, which calls SQLite, with the connection locked and its callbacks connected.
// Statements that have finished are published afterwards, unless `is_midway()`.
template <class Work, class Midway = std::false_type>
auto with_callbacks(v8::Isolate* isolate, sqlite::Connection& connection, Callbacks callbacks,
                    Work work, Midway is_midway = {}) -> std::invoke_result_t<Work, ScriptHost&> {
  GYRE_TRY(connection.check_usable());
  ScriptHost host(isolate, callbacks);
  auto result = [&] {
    const sqlite::Connection::Use use(connection, &host);
    return work(host);
  }();
  if (!connection.traces().empty()) [[unlikely]] {
    const bool has_thrown = !result && result.error().details->type == Error::Type::kThrown;
    if (!has_thrown && !host.has_thrown() && !connection.is_in_use() && !is_midway())
      host.publish(std::exchange(connection.traces(), {}));
  }
  if (host.has_thrown()) [[unlikely]]
    result = engine::thrown();
  return result;
}

}  // namespace gyre::bindings
