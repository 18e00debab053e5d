// An addon on Node's and V8's C++ interface, for tests/js/host/addons/cxx.test.js.

#include <cppgc/allocation.h>
#include <dlfcn.h>
#include <node.h>
#include <node_buffer.h>
#include <node_object_wrap.h>
#include <uv.h>
#include <v8-cppgc.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>

namespace {

using Call = const v8::FunctionCallbackInfo<v8::Value>&;
using Value = v8::Local<v8::Value>;

v8::Isolate* isolate() { return v8::Isolate::GetCurrent(); }
v8::Local<v8::Context> context() { return isolate()->GetCurrentContext(); }
node::Environment* environment() { return node::GetCurrentEnvironment(context()); }
v8::Local<v8::String> string(const char* text) {
  return v8::String::NewFromUtf8(isolate(), text).ToLocalChecked();
}
std::string text(Value value) { return *v8::String::Utf8Value(isolate(), value); }
double number(Value value) { return value.As<v8::Number>()->Value(); }
int integer(Value value) { return value.As<v8::Int32>()->Value(); }

template <class T>
void give(Call call, v8::MaybeLocal<T> result) {
  if (!result.IsEmpty()) call.GetReturnValue().Set(result.ToLocalChecked());
}

void give_all(Call call, std::initializer_list<Value> values) {
  v8::LocalVector<v8::Value> all(isolate(), values);
  call.GetReturnValue().Set(v8::Array::New(isolate(), all.data(), all.size()));
}

void say(const char* line) {
  std::puts(line);
  std::fflush(stdout);
}

// Runs `code` from the loop, with no JavaScript below it.
void later(uv_loop_t* loop, std::function<void()> code) {
  struct Work {
    uv_work_t request;
    std::function<void()> code;
  };
  auto* work = new Work{{}, std::move(code)};
  work->request.data = work;
  uv_queue_work(
      loop, &work->request, [](uv_work_t*) {},
      [](uv_work_t* request, int) {
        const std::unique_ptr<Work> done(static_cast<Work*>(request->data));
        const v8::HandleScope scope(isolate());
        done->code();
      });
}

// Calls a function from the loop, in the way that the first argument names. It then calls the
// second function, if there is one, directly, with any exception that it caught.
void call_later(Call call) {
  const auto keep = [](Value value) {
    return std::make_shared<v8::Global<v8::Function>>(isolate(), value.As<v8::Function>());
  };
  const auto object = v8::Object::New(isolate());
  const auto resource = std::make_shared<node::AsyncResource>(isolate(), object, "Later");
  later(node::GetCurrentEventLoop(isolate()),
        [way = text(call[0]), first = keep(call[1]), second = keep(call[2]), resource] {
          const auto self = resource->get_resource();
          const auto function = first->Get(isolate());
          const node::async_context ids{resource->get_async_id(), resource->get_trigger_async_id()};
          Value caught = v8::Undefined(isolate());
          if (way == "resource") {
            std::ignore = resource->MakeCallback(function, 0, nullptr);
          } else if (way == "ids") {
            node::MakeCallback(isolate(), self, function, 0, nullptr, ids).ToLocalChecked();
          } else if (way == "scope") {
            const node::CallbackScope scope(isolate(), self, ids);
            std::ignore = node::MakeCallback(isolate(), self, function, 0, nullptr, {});
            std::ignore = function->Call(context(), self, 0, nullptr);
          } else {
            const v8::TryCatch guard(isolate());
            std::ignore = resource->MakeCallback(function, 0, nullptr);
            if (way == "fatal") node::FatalException(isolate(), guard);
            caught = guard.Exception();
          }
          if (second->Get(isolate())->IsFunction())
            std::ignore = second->Get(isolate())->Call(context(), self, 1, &caught);
        });
}

void call_method(Call call) {
  Value argument = call[2];
  give(call, node::MakeCallback(isolate(), call[0].As<v8::Object>(), text(call[1]).c_str(), 1,
                                &argument, {}));
}

void async_ids(Call call) {
  give_all(call, {v8::Number::New(isolate(), node::AsyncHooksGetExecutionAsyncId(isolate())),
                  v8::Number::New(isolate(), node::AsyncHooksGetTriggerAsyncId(isolate()))});
}

void async_context(Call call) {
  call.GetReturnValue().Set(isolate()->GetContinuationPreservedEmbedderDataV2().As<v8::Value>());
}

std::atomic<int> lent = 0;

void make_buffers(Call call) {
  lent++;
  const auto give_back = [](char* data, void*) {
    std::free(data);
    lent--;
  };
  namespace Buffer = node::Buffer;
  give_all(call, {Buffer::Copy(isolate(), "copy", 4).ToLocalChecked(),
                  Buffer::New(isolate(), strdup("owned"), 5).ToLocalChecked(),
                  Buffer::New(isolate(), strdup("lent"), 4, give_back, nullptr).ToLocalChecked(),
                  Buffer::New(isolate(), string("686578"), node::HEX).ToLocalChecked(),
                  Buffer::New(isolate(), call[0].As<v8::ArrayBuffer>(), 1, 2).ToLocalChecked(),
                  Buffer::New(isolate(), size_t{0}).ToLocalChecked()});
}

void allocate(Call call) {
  give(call, node::Buffer::New(isolate(), static_cast<size_t>(number(call[0]))));
}

void encode(Call call) {
  give(call, node::TryEncode(isolate(), node::Buffer::Data(call[0]), node::Buffer::Length(call[0]),
                             node::ParseEncoding(isolate(), call[1], node::UTF8)));
}

// Returns the size that the value needs, and what fits in the given room.
void decode(Call call) {
  const node::encoding how = node::ParseEncoding(isolate(), call[1], node::UTF8);
  const ssize_t needed = node::DecodeBytes(isolate(), call[0], how);
  std::string bytes(integer(call[2]), '\0');
  const ssize_t written = node::DecodeWrite(isolate(), bytes.data(), bytes.size(), call[0], how);
  give_all(call, {v8::Number::New(isolate(), static_cast<double>(needed)),
                  node::Buffer::Copy(isolate(), bytes.data(), written).ToLocalChecked()});
}

void make_errors(Call call) {
  give_all(call, {node::ErrnoException(isolate(), ENOENT, "open", nullptr, "/é"),
                  node::ErrnoException(isolate(), ECHILD, nullptr, "not you"),
                  node::UVException(isolate(), UV_EEXIST, "link", nullptr, "/a", "/b"),
                  node::UVException(isolate(), UV_EPIPE, "write", "gone")});
}

void add_hooks(Call) {
  const auto print = [](void* line) { say(static_cast<const char*>(line)); };
  static std::string lines[] = {"at exit", "first", "removed", "second"};
  node::AtExit(environment(), print, lines[0].data());
  for (const int index : {1, 2, 3})
    node::AddEnvironmentCleanupHook(isolate(), print, lines[index].data());
  node::RemoveEnvironmentCleanupHook(isolate(), print, lines[2].data());
  const auto slow = [](void* loop, void (*done)(void*), void* argument) {
    later(static_cast<uv_loop_t*>(loop), [=] { done(argument); });
    say("asynchronous");
  };
  uv_loop_t* loop = node::GetCurrentEventLoop(isolate());
  node::AddEnvironmentCleanupHook(isolate(), slow, loop);
  node::RemoveEnvironmentCleanupHook(node::AddEnvironmentCleanupHook(isolate(), slow, loop));
}

// Another thread asks for an interrupt, which sets the first byte of the argument.
void interrupt(Call call) {
  const auto set = [](void* flag) { std::atomic_ref(*static_cast<char*>(flag)).store(1); };
  std::thread(node::RequestInterrupt, environment(), set, node::Buffer::Data(call[0])).join();
}

// Adds the milliseconds between each turn's prepare and check handles to the argument's element.
void time_waits(Call call) {
  static uv_prepare_t before;
  static uv_check_t after;
  static uint64_t began;
  uv_prepare_init(uv_default_loop(), &before);
  uv_check_init(uv_default_loop(), &after);
  after.data = node::Buffer::Data(call[0]);
  uv_prepare_start(&before, [](uv_prepare_t*) { began = uv_hrtime(); });
  uv_check_start(&after, [](uv_check_t* handle) {
    *static_cast<double*>(handle->data) += static_cast<double>(uv_hrtime() - began) / 1e6;
  });
  uv_unref(reinterpret_cast<uv_handle_t*>(&before));
  uv_unref(reinterpret_cast<uv_handle_t*>(&after));
}

// Runs a script in a new isolate until it has set the global `result`, which is returned as text.
void run_in_own_isolate(Call call) {
  const std::string source = text(call[0]);
  node::MultiIsolatePlatform* platform = node::GetMultiIsolatePlatform(environment());
  v8::Isolate* own = v8::Isolate::Allocate();
  platform->RegisterIsolate(own, node::GetCurrentEventLoop(isolate()));
  bool finished = false;
  platform->AddIsolateFinishedCallback(
      own, [](void* flag) { *static_cast<bool*>(flag) = true; }, &finished);
  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator_shared.reset(v8::ArrayBuffer::Allocator::NewDefaultAllocator());
  v8::Isolate::Initialize(own, parameters);
  std::string result;
  bool has_environment = true;
  {
    const v8::Locker lock(own);
    const v8::Isolate::Scope entered(own);
    const v8::HandleScope scope(own);
    const v8::Context::Scope in_context(v8::Context::New(own));
    has_environment = environment() != nullptr;
    const auto script = v8::Script::Compile(context(), string(source.c_str())).ToLocalChecked();
    script->Run(context()).ToLocalChecked();
    const auto read = [] {
      return context()->Global()->Get(context(), string("result")).ToLocalChecked();
    };
    while (read()->IsUndefined()) {
      platform->DrainTasks(own);
      own->PerformMicrotaskCheckpoint();
    }
    result = text(read());
  }
  platform->DisposeIsolate(own);
  give_all(call, {string(result.c_str()), v8::Boolean::New(isolate(), has_environment),
                  v8::Boolean::New(isolate(), finished)});
}

// Does two things that addons take to be theirs to do, and calls the argument meanwhile.
void lock_and_use_slot(Call call) {
  const v8::Locker lock(isolate());
  isolate()->SetData(0, nullptr);
  give(call, call[0].As<v8::Function>()->Call(context(), call.This(), 0, nullptr));
}

void file_of_symbol(Call call) {
  Dl_info found{};
  const void* address = dlsym(RTLD_DEFAULT, text(call[0]).c_str());
  if (address && dladdr(address, &found) != 0) call.GetReturnValue().Set(string(found.dli_fname));
}

void facts(Call call) {
  give_all(call, {v8::Integer::New(isolate(), lent),
                  v8::Boolean::New(isolate(),
                                   uv_default_loop() == node::GetCurrentEventLoop(isolate()))});
}

class Counter final : public node::ObjectWrap {
 public:
  static void construct(Call call) { (new Counter)->Wrap(call.This()); }
  static void next(Call call) { call.GetReturnValue().Set(++Unwrap<Counter>(call.This())->count_); }
  static void count_alive(Call call) { call.GetReturnValue().Set(alive); }

 private:
  Counter() { alive++; }
  ~Counter() override { alive--; }

  static inline std::atomic<int> alive = 0;
  int count_ = 0;
};

void construct_collected(Call call) {
  auto& heap = isolate()->GetCppHeap()->GetAllocationHandle();
  v8::Object::Wrap<v8::CppHeapPointerTag::kDefaultTag>(
      isolate(), call.This(), cppgc::MakeGarbageCollected<v8::Object::Wrappable>(heap));
}

}  // namespace

NODE_MODULE_INIT() {
  const std::pair<const char*, v8::FunctionCallback> methods[] = {
      {"callLater", call_later},
      {"callMethod", call_method},
      {"asyncIds", async_ids},
      {"asyncContext", async_context},
      {"makeBuffers", make_buffers},
      {"allocate", allocate},
      {"encode", encode},
      {"decode", decode},
      {"makeErrors", make_errors},
      {"addHooks", add_hooks},
      {"interrupt", interrupt},
      {"timeWaits", time_waits},
      {"runInOwnIsolate", run_in_own_isolate},
      {"lockAndUseSlot", lock_and_use_slot},
      {"fileOfSymbol", file_of_symbol},
      {"facts", facts},
      {"countersAlive", Counter::count_alive},
      {"Collected", construct_collected}};
  for (const auto& [name, method] : methods) NODE_SET_METHOD(exports, name, method);

  const auto counter = v8::FunctionTemplate::New(isolate(), Counter::construct);
  counter->InstanceTemplate()->SetInternalFieldCount(1);
  NODE_SET_PROTOTYPE_METHOD(counter, "next", Counter::next);
  exports->Set(context, string("Counter"), counter->GetFunction(context).ToLocalChecked()).Check();
  exports->Set(context, string("module"), module).Check();
}
