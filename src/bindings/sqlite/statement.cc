#ifndef __clang__
// GCC loses track of which half of a moved std::expected is in use.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "sqlite/statement.h"

#include "bindings/sqlite/script_host.h"
#include "engine/binding.h"

template <>
constexpr auto gyre::engine::kFields<gyre::sqlite::Column> =
    std::tuple{field("column", &sqlite::Column::origin), field("database", &sqlite::Column::schema),
               field("name", &sqlite::Column::name), field("table", &sqlite::Column::table),
               field("type", &sqlite::Column::type)};

namespace gyre::bindings {
namespace {

using sqlite::Connection;
using sqlite::Statement;
using Array = v8::Local<v8::Array>;

enum class Extent : uint8_t {
  kNothing,  // Only binds the values.
  kFirst,    // One row, and then the statement is reset.
  kNext,     // One row.
  kBatch,    // Rows, until they have some hundreds of values.
  kLast = kBatch
};

// Enough to spread the cost of a call, and few enough to stay in the processor's cache.
constexpr size_t kBatchValues = 512;

// The values for a statement's parameters: the arguments of a call from `first` on. They come that
// way because V8 has no quick way to read an array.
struct Values {
  const engine::CallInfo& info;
  int first;
};

template <auto kFunction, class... Parameter>
void call_with_values(const engine::CallInfo& info, engine::Parameters<Values, Parameter...>) {
  engine::Arguments<engine::Holder, Parameter...> arguments;
  if (!arguments.convert(info)) return;
  engine::set_result(info, arguments.pass_to([&](auto&&... fixed) {
    return kFunction(Values{info, arguments.kCount}, fixed...);
  }));
}

template <auto kFunction>
void run_with_values(const engine::CallInfo& info) {
  engine::running_export.store(run_with_values<kFunction>, std::memory_order_relaxed);
  call_with_values<kFunction>(info, decltype(engine::parameters_of(kFunction)){});
  engine::running_export.store(nullptr, std::memory_order_relaxed);
}

// The row for a function whose first parameter is Values. JavaScript passes those last.
template <class Returned, class... Parameter>
constexpr auto describer_with_values(Returned (*)(Values, Parameter...)) {
  return engine::describe_function<engine::JsType::Form::kFunction, Returned, Parameter...,
                                   engine::Value>;
}
template <auto kFunction>
constexpr engine::Export with_values(engine::Label label) {
  return {label, run_with_values<kFunction>, describer_with_values(kFunction)};
}

template <class Work>
auto running(v8::Isolate* isolate, Statement& statement, Callbacks callbacks, Work work)
    -> std::invoke_result_t<Work, ScriptHost&> {
  GYRE_TRY(statement.check_idle());
  return with_callbacks(isolate, statement.connection(), callbacks, work,
                        [&] { return statement.is_midway(); });
}

sqlite::Result<void> bind(Statement& statement, ScriptHost& host, Values values) {
  const int count = values.info.Length() - values.first;
  statement.begin(count);
  if (host.has_thrown()) return engine::thrown();
  for (int index = 1; index <= count; index++) {
    const engine::Value value = values.info[values.first + index - 1];
    const auto bind_one = [&](const sqlite::Value& given) { return statement.bind(index, given); };
    if (auto bound = with_sql_value(values.info.GetIsolate(), value, bind_one)) {
      GYRE_TRY(*std::move(bound));
    } else if (value->IsBoolean()) {
      GYRE_TRY(bind_one(int64_t{value->IsTrue()}));
    } else if (bound.error() == Unfit::kTooLarge) {
      return fail_type("ERR_INVALID_ARG_VALUE", "BigInt value is too large to bind.");
    } else {
      return fail_type(
          "ERR_INVALID_ARG_TYPE",
          "Provided value cannot be bound to SQLite parameter " + std::to_string(index) + ".");
    }
  }
  return {};
}

// lib/ makes the rows from one flat array, which is several times as quick as making them here.
sqlite::Result<Array> read_rows(v8::Isolate* isolate, Statement& statement, ScriptHost& host,
                                bool big_integers, Extent extent) {
  // A script that a function calls can run other statements, so this cannot be shared.
  v8::LocalVector<v8::Value> values(isolate);
  values.reserve(extent == Extent::kBatch ? 64 : statement.column_count() + 2);
  bool has_more = true;
  while (extent != Extent::kNothing && (has_more = GYRE_TRY(statement.step()))) {
    for (int i = 0, count = statement.column_count(); i < count; i++) {
      engine::Value value;
      if (host.has_thrown() ||
          !from_sql(isolate, statement.column(i), big_integers).ToLocal(&value)) [[unlikely]] {
        const Connection::Use without_callbacks(statement.connection(), nullptr);
        std::ignore = statement.reset();
        return engine::thrown();
      }
      values.push_back(value);
    }
    if (extent != Extent::kBatch || values.size() >= kBatchValues) break;
  }
  if (extent == Extent::kFirst && has_more) GYRE_TRY(statement.reset());
  if (host.has_thrown()) return engine::thrown();
  values.push_back(v8::Integer::New(isolate, statement.version()));
  values.push_back(v8::Boolean::New(isolate, has_more));
  return v8::Array::New(isolate, values.data(), values.size());
}

sqlite::Result<Array> query(Values values, v8::Isolate* isolate, Statement& statement,
                            Callbacks callbacks, bool big_integers, Extent extent) {
  return running(isolate, statement, callbacks, [&](ScriptHost& host) -> sqlite::Result<Array> {
    GYRE_TRY(bind(statement, host, values));
    return read_rows(isolate, statement, host, big_integers, extent);
  });
}

sqlite::Result<Array> resume(v8::Isolate* isolate, Statement& statement, Callbacks callbacks,
                             bool big_integers, Extent extent) {
  return running(isolate, statement, callbacks, [&](ScriptHost& host) {
    return read_rows(isolate, statement, host, big_integers, extent);
  });
}

sqlite::Result<std::pair<engine::Value, engine::Value>> run(Values values, v8::Isolate* isolate,
                                                            Statement& statement,
                                                            Callbacks callbacks,
                                                            bool big_integers) {
  const auto changes = GYRE_TRY(running(isolate, statement, callbacks,
                                        [&](ScriptHost& host) -> sqlite::Result<sqlite::Changes> {
                                          GYRE_TRY(bind(statement, host, values));
                                          return statement.run();
                                        }));
  // The change has been made, so an id that a number cannot hold is no error. It becomes a BigInt.
  const auto number = [&](int64_t integer) -> engine::Value {
    constexpr int64_t kUnsafe = int64_t{1} << 53;
    if (big_integers || integer >= kUnsafe || integer <= -kUnsafe)
      return v8::BigInt::New(isolate, integer);
    return v8::Number::New(isolate, static_cast<double>(integer));
  };
  return std::pair(number(changes.count), number(changes.last_row_id));
}

sqlite::Result<void> reset(v8::Isolate* isolate, Statement& statement, Callbacks callbacks) {
  return running(isolate, statement, callbacks, [&](ScriptHost&) { return statement.reset(); });
}

sqlite::Result<void> close(Statement& statement) {
  GYRE_TRY(statement.check_idle());
  if (statement.is_midway()) GYRE_TRY(statement.connection().check_usable());
  const Connection::Use use(statement.connection(), nullptr);
  statement.close();
  return {};
}

sqlite::Result<std::shared_ptr<Statement>> prepare(v8::Isolate* isolate,
                                                   std::shared_ptr<Connection> connection,
                                                   Callbacks callbacks, std::string sql,
                                                   bool persistent) {
  return with_callbacks(isolate, *connection, callbacks, [&](ScriptHost&) {
    return Statement::prepare(connection, sql, persistent);
  });
}

// The binding for a method that runs nothing.
template <auto kMethod, class... Parameter>
auto reading(Statement& statement, Parameter... arguments)
    -> sqlite::Result<decltype((statement.*kMethod)(arguments...))> {
  GYRE_TRY(statement.check_open());
  const Connection::Use use(statement.connection(), nullptr);
  if constexpr (std::is_void_v<decltype((statement.*kMethod)(arguments...))>) {
    (statement.*kMethod)(arguments...);
    return {};
  } else {
    return (statement.*kMethod)(arguments...);
  }
}

sqlite::Result<int> counter(Statement& statement, uint8_t which) {
  const bool is_known =
      (which >= 1 && which <= SQLITE_STMTSTATUS_FILTER_HIT) || which == SQLITE_STMTSTATUS_MEMUSED;
  if (!is_known) return sqlite::failure(SQLITE_MISUSE);
  return reading<&Statement::counter, int>(statement, which);
}

v8::Local<v8::Object> copy_row(v8::Isolate* isolate, v8::Local<v8::Object> row) {
  return row->Clone(isolate);
}

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Statement>>("Statement"),
    engine::enumeration<Extent>("Extent"),
    engine::function<prepare>("prepare(connection, callbacks: Callbacks, sql, persistent)"),
    with_values<run>("run(statement, callbacks: Callbacks, bigIntegers, ...values: unknown[]) -> "
                     "[changes: number | bigint, lastRowId: number | bigint]"),
    // Starts the statement afresh. Returns the values of each row in turn, then a number that
    // changes when the columns may have, and then whether there may be more rows.
    with_values<query>(
        "query(statement, callbacks: Callbacks, bigIntegers, extent, ...values: unknown[])"),
    // Goes on where query() stopped.
    engine::function<resume>("resume(statement, callbacks: Callbacks, bigIntegers, extent)"),
    engine::function<reset>("reset(statement, callbacks: Callbacks)"),
    engine::function<close>("close(statement)"),
    engine::function<&Statement::is_open>("isOpen(statement)"),
    engine::function<&Statement::check_open>("checkOpen(statement)"),
    engine::function<reading<&Statement::column_names>>("columnNames(statement)"),
    engine::function<reading<&Statement::columns>>("columns(statement)"),
    // With their prefixes. Empty for a "?".
    engine::function<reading<&Statement::parameter_names>>("parameterNames(statement)"),
    engine::function<reading<&Statement::source>>("source(statement)"),
    engine::function<reading<&Statement::expanded_source>>("expandedSource(statement)"),
    // `which` is one of SQLite's SQLITE_STMTSTATUS numbers.
    engine::function<counter>("counter(statement, which)"),
    engine::function<reading<&Statement::reset_counters>>("resetCounters(statement)"),
    // Copies a plain object with its hidden class. JavaScript has no quick way to make an object
    // that has no prototype.
    engine::function<copy_row>("copyRow(row)"),
};
const engine::Binding kBinding("sqlite-statement", kExports);

}  // namespace
}  // namespace gyre::bindings
