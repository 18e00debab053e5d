#include "bindings/sqlite/script_host.h"

namespace gyre::bindings {

engine::MaybeValue ScriptHost::invoke(std::span<engine::Value> arguments) {
  const engine::MaybeValue result =
      callbacks_->Call(isolate_, isolate_->GetCurrentContext(), v8::Undefined(isolate_),
                       static_cast<int>(arguments.size()), arguments.data());
  has_thrown_ = result.IsEmpty();
  return result;
}

template <class... Argument>
std::optional<int> ScriptHost::ask(Hook hook, const Argument&... arguments) {
  if (has_thrown_) return std::nullopt;
  const v8::HandleScope scope(isolate_);
  auto values = engine::all_to_js(isolate_, hook, arguments...);
  has_thrown_ = !values;
  engine::Value answer;
  if (!values || !invoke(*values).ToLocal(&answer)) return std::nullopt;
  return engine::from_js<int>(isolate_, answer);
}

void ScriptHost::publish(const std::vector<sqlite::Trace>& traces) {
  for (const sqlite::Trace& trace : traces) ask(Hook::kTrace, trace.sql, trace.nanoseconds);
}

int ScriptHost::authorize(int action, std::array<const char*, 4> details) {
  const auto detail = [&](size_t index) -> std::variant<std::nullptr_t, std::string_view> {
    if (!details[index]) return nullptr;
    return std::string_view(details[index]);
  };
  return ask(Hook::kAuthorize, action, detail(0), detail(1), detail(2), detail(3))
      .value_or(SQLITE_DENY);
}

bool ScriptHost::filter(const char* table) { return ask(Hook::kFilter, table).value_or(0) != 0; }

int ScriptHost::resolve(int conflict) {
  return ask(Hook::kResolve, conflict).value_or(SQLITE_CHANGESET_ABORT);
}

void ScriptHost::call(const sqlite::FunctionCall& call) {
  using enum sqlite::Phase;
  if (has_thrown_) return call.refuse("");
  const v8::HandleScope scope(isolate_);
  v8::LocalVector<v8::Value> arguments(isolate_);
  arguments.reserve(4 + call.arguments.size());
  arguments.push_back(v8::Integer::New(isolate_, call.function));
  if (call.phase != kScalar) {
    arguments.push_back(v8::Integer::New(isolate_, std::to_underlying(call.phase)));
    arguments.push_back(v8::Integer::New(isolate_, call.slot));
    arguments.push_back(v8::Boolean::New(isolate_, call.is_new));
  }
  engine::Value value;
  for (sqlite3_value* argument : call.arguments) {
    has_thrown_ = !from_sql(isolate_, sqlite::read(argument), call.big_integers).ToLocal(&value);
    if (has_thrown_) return call.refuse("");
    arguments.push_back(value);
  }
  if (!invoke({arguments.data(), arguments.size()}).ToLocal(&value)) return call.refuse("");
  if (call.phase == kStep || call.phase == kInverse) return;

  const auto answered = with_sql_value(isolate_, value, [&](const sqlite::Value& answer) {
    call.answer(answer);
    return true;
  });
  if (answered) return;
  if (answered.error() == Unfit::kTooLarge)
    return call.refuse("BigInt value is too large for SQLite");
  call.refuse(value->IsPromise()
                  ? "Asynchronous user-defined functions are not supported"
                  : "Returned JavaScript value cannot be converted to a SQLite value");
}

}  // namespace gyre::bindings
