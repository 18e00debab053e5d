#pragma once

// Work on the thread pool. One blocking function serves all three of Node's forms:
//
//   engine::function<read>("readSync(fd, into)"), runtime::pooled<read>("read(fd, into)")
//
// The pooled form takes a callback of (error, result) after the function's own arguments. Without
// one it returns a promise.

#include <v8-promise.h>

#include "runtime/realm.h"

namespace gyre::runtime {

// What process.getActiveResourcesInfo() calls an operation. As in Node, it leaves most out.
enum class Request : uint8_t { kUnlisted, kFile, kHostLookup, kServiceLookup };

// Node's name for each listed operation that has yet to finish.
std::vector<std::string_view> pending_requests(Realm& realm);

// Where the result of an operation goes: a callback or a promise.
class Completion {
 public:
  // `callback` is a function, or anything else for a promise.
  Completion(Realm& realm, engine::Value callback, Request kind = Request::kUnlisted);

  // What the binding returns: the promise, or undefined.
  engine::Value promise() const;

  // From the top of the loop. `result` may be a Result.
  template <class T>
  void finish(T result) {
    --*pending_;
    if (realm_->stopping()) return;
    const v8::HandleScope scope(realm_->isolate());
    auto [failed, value] =
        convert([&] { return engine::to_js(realm_->isolate(), std::move(result)); });
    if (!value.IsEmpty()) deliver(failed, value);
  }

 private:
  std::pair<bool, engine::Value> convert(std::move_only_function<engine::MaybeValue()> to_js) const;
  void deliver(bool failed, engine::Value value);

  Realm* realm_;
  size_t* pending_;  // The count of its kind.
  Callback callback_;
  v8::Global<v8::Promise::Resolver> resolver_;
};

// Runs `work` on the thread pool, where it must not touch V8, and completes with what it returns.
// Returns what the binding should.
template <class Work>
engine::Value submit(Realm& realm, engine::Value callback, Work work,
                     Request kind = Request::kUnlisted) {
  struct Job {
    Work work;
    Completion completion;
    std::optional<std::invoke_result_t<Work&>> result;
  };
  auto job = std::make_unique<Job>(std::move(work), Completion(realm, callback, kind));
  const engine::Value promise = job->completion.promise();
  io::Task run = [job = job.get()] { job->result.emplace(job->work()); };
  realm.loop().submit(std::move(run),
                      [job = std::move(job)] { job->completion.finish(*std::move(job->result)); });
  return promise;
}

// What holds an argument while another thread uses it.
template <class Parameter>
struct PooledHolder : engine::Holder<Parameter> {
  static_assert(!engine::kBorrowed<typename engine::Holder<Parameter>::Type>, "use a shared type");
};
template <>
struct PooledHolder<Bytes> {
  using Type = SharedBytes;
};
template <>
struct PooledHolder<MutableBytes> {
  using Type = SharedMutableBytes;
};
template <class T>
  requires(!std::is_const_v<T>)
struct PooledHolder<T&> {
  using Type = std::shared_ptr<T>;
};

template <auto kFunction, class... Parameter>
void call_on_pool(const engine::CallInfo& info, Request kind, engine::Parameters<Parameter...>) {
  Realm* realm = engine::Implicit<Realm*>::get(info.GetIsolate());
  engine::Arguments<PooledHolder, Parameter...> arguments;
  if (!realm || !arguments.convert(info)) return;
  const engine::Value callback = info[arguments.kCount];
  auto work = [arguments = std::move(arguments)] mutable { return arguments.pass_to(kFunction); };
  info.GetReturnValue().Set(submit(*realm, callback, std::move(work), kind));
}

template <auto kFunction, Request kKind = Request::kUnlisted>
constexpr engine::Export pooled(engine::Label label) {
  return {label,
          [](const engine::CallInfo& info) {
            call_on_pool<kFunction>(info, kKind, decltype(engine::parameters_of(kFunction)){});
          },
          engine::kDescriber<kFunction, engine::JsType::Form::kPooled>};
}

}  // namespace gyre::runtime
