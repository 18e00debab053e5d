#pragma once

// Pooled work that is sometimes too brief to be worth another thread. Waking a thread and being
// woken by it costs more than hashing several kilobytes.
//
// Brief work is done during the call. Its result still comes from a later poll of the loop, as
// if a thread had finished at once, so a script that awaits it in a loop lets I/O and timers in.

#include "runtime/pooled.h"

namespace gyre::runtime {

// Whether work on this many bytes should be done at once. It should not if it is large, or if so
// much has been done since the last poll that the pool's threads could help.
bool admit_brief_work(Realm& realm, size_t bytes);

// Runs `task` from the loop's poll, and keeps the loop alive until then.
void run_when_polled(Realm& realm, io::Task task);

// Like call_on_pool(). `kSize` takes the function's arguments, and says how many bytes it works on.
template <auto kFunction, auto kSize, class... Parameter>
void call_here_or_on_pool(const engine::CallInfo& info, engine::Parameters<Parameter...>) {
  Realm* realm = engine::Implicit<Realm*>::get(info.GetIsolate());
  engine::Arguments<PooledHolder, Parameter...> arguments;
  if (!realm || !arguments.convert(info)) return;
  const engine::Value callback = info[arguments.kCount];
  if (!admit_brief_work(*realm, arguments.pass_to(kSize))) {
    auto work = [arguments = std::move(arguments)] mutable { return arguments.pass_to(kFunction); };
    return info.GetReturnValue().Set(submit(*realm, callback, std::move(work)));
  }
  Completion completion(*realm, callback);
  info.GetReturnValue().Set(completion.promise());
  run_when_polled(
      *realm, [completion = std::move(completion), result = arguments.pass_to(kFunction)] mutable {
        completion.finish(std::move(result));
      });
}

template <auto kFunction, auto kSize>
constexpr engine::Export pooled_unless_brief(engine::Label label) {
  return {label,
          [](const engine::CallInfo& info) {
            call_here_or_on_pool<kFunction, kSize>(info,
                                                   decltype(engine::parameters_of(kFunction)){});
          },
          engine::kDescriber<kFunction, engine::JsType::Form::kPooled>};
}

}  // namespace gyre::runtime
