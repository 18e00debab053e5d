// V8's wire format, a step at a time, for the classes of node:v8. Each call that may need to ask
// such an object a question is given it, since holding it would keep both alive for ever.

#include <v8-exception.h>
#include <v8-wasm.h>

#include "engine/external_memory.h"
#include "engine/serialization.h"
#include "runtime/realm.h"

namespace gyre::bindings {
namespace {

using engine::checked, engine::Value;
using Object = v8::Local<v8::Object>;

// The JavaScript object that a native one is working for.
class Owner {
 public:
  explicit Owner(v8::Isolate* isolate) : isolate_(isolate) {}

  auto during(Object object, auto work) {
    const Object outer = std::exchange(object_, object);
    auto result = work(isolate_->GetCurrentContext());
    object_ = outer;
    return result;
  }

  // Nothing if there is no such method.
  std::optional<Result<Value>> ask(std::string_view name,
                                   std::optional<Value> argument = {}) const {
    const v8::Local<v8::Context> context = isolate_->GetCurrentContext();
    const Result<Value> method = checked(object_->Get(context, engine::new_name(isolate_, name)));
    if (!method) return method;
    if (!(*method)->IsFunction()) return std::nullopt;
    return checked(method->As<v8::Function>()->Call(context, object_, argument ? 1 : 0,
                                                    argument ? &*argument : nullptr));
  }

 private:
  v8::Isolate* isolate_;
  Object object_;
};

Failure finished() { return fail("ERR_INVALID_STATE", "Invalid state: it has been released"); }

class Writer final : public engine::WriteHost {
 public:
  explicit Writer(v8::Isolate* isolate) : isolate_(isolate) {
    serializer_.emplace(isolate, delegate_.get());
  }

  template <auto kMethod, class... Argument>
  Result<void> forward(Argument... arguments) {
    if (!serializer_) return finished();
    (*serializer_.*kMethod)(arguments...);
    memory_.set(capacity);
    return {};
  }

  Result<bool> write_value(Object owner, Value value) {
    if (!serializer_) return finished();
    Result<bool> written = owner_.during(
        owner, [&](auto context) { return checked(serializer_->WriteValue(context, value)); });
    // Not as the buffer grows: a collection would move what V8 is copying.
    memory_.set(capacity);
    return written;
  }

  Result<void> write_uint64(uint32_t high, uint32_t low) {
    return forward<&v8::ValueSerializer::WriteUint64>(uint64_t{high} << 32 | low);
  }

  Result<void> write_bytes(Bytes bytes) {
    return forward<&v8::ValueSerializer::WriteRawBytes>(bytes.data(), bytes.size());
  }

  Result<v8::Local<v8::ArrayBuffer>> release() {
    if (!serializer_) return finished();
    const auto [bytes, size] = serializer_->Release();
    memory_.set(capacity = 0);
    const auto free = [](void* data, size_t, void*) { std::free(data); };
    return v8::ArrayBuffer::New(isolate_,
                                v8::ArrayBuffer::NewBackingStore(bytes, size, free, nullptr));
  }

  void finish() {
    serializer_.reset();
    memory_.set(0);
  }

 private:
  void throw_clone_error(v8::Local<v8::String> reason) override {
    const auto error =
        owner_.ask("_getDataCloneError", reason).value_or(v8::Exception::Error(reason));
    if (error) isolate_->ThrowException(*error);
  }

  Failure refuse(const std::string& kind) {
    throw_clone_error(engine::new_name(isolate_, "#<" + kind + "> could not be cloned."));
    return engine::thrown();
  }

  v8::Maybe<bool> is_host_object(Object object) override {
    return v8::Just(object->IsApiWrapper());
  }

  v8::Maybe<bool> write_host_object(Object object) override {
    auto answer = owner_.ask("_writeHostObject", object);
    if (!answer) answer = refuse("Object");
    return *answer ? v8::Just(true) : v8::Nothing<bool>();
  }

  v8::Maybe<uint32_t> shared_buffer_id(v8::Local<v8::SharedArrayBuffer> buffer) override {
    auto answer = owner_.ask("_getSharedArrayBufferId", buffer);
    if (!answer) answer = refuse("SharedArrayBuffer");
    return *answer ? (**answer)->Uint32Value(isolate_->GetCurrentContext())
                   : v8::Nothing<uint32_t>();
  }

  v8::Maybe<uint32_t> wasm_module_id(v8::Local<v8::WasmModuleObject>) override {
    refuse("Module");
    return v8::Nothing<uint32_t>();
  }

  v8::Isolate* isolate_;
  Owner owner_{isolate_};
  engine::ExternalMemory memory_{isolate_};
  std::unique_ptr<v8::ValueSerializer::Delegate> delegate_ = engine::delegate_to(*this);
  std::optional<v8::ValueSerializer> serializer_;
};

class Reader final : public engine::ReadHost {
 public:
  Reader(v8::Isolate* isolate, SharedBytes input) : owner_(isolate), input_(std::move(input)) {
    deserializer_.emplace(isolate, input_.bytes.data(), input_.bytes.size(), delegate_.get());
  }

  Result<bool> read_header(v8::Isolate* isolate) {
    return checked(GYRE_TRY(open())->ReadHeader(isolate->GetCurrentContext()));
  }

  Result<Value> read_value(Object owner) {
    v8::ValueDeserializer* deserializer = GYRE_TRY(open());
    return owner_.during(owner,
                         [&](auto context) { return checked(deserializer->ReadValue(context)); });
  }

  Result<void> transfer(uint32_t id, Value buffer) {
    v8::ValueDeserializer* deserializer = GYRE_TRY(open());
    if (buffer->IsArrayBuffer())
      deserializer->TransferArrayBuffer(id, buffer.As<v8::ArrayBuffer>());
    if (buffer->IsSharedArrayBuffer())
      deserializer->TransferSharedArrayBuffer(id, buffer.As<v8::SharedArrayBuffer>());
    return {};
  }

  Result<uint32_t> version() { return GYRE_TRY(open())->GetWireFormatVersion(); }
  Result<uint32_t> read_uint32() { return read(&v8::ValueDeserializer::ReadUint32, "ReadUint32"); }
  Result<double> read_double() { return read(&v8::ValueDeserializer::ReadDouble, "ReadDouble"); }

  Result<std::pair<uint32_t, uint32_t>> read_uint64() {
    const uint64_t number = GYRE_TRY(read(&v8::ValueDeserializer::ReadUint64, "ReadUint64"));
    return std::pair<uint32_t, uint32_t>(number >> 32, number);
  }

  // Returns where in the input they start.
  Result<size_t> skip_bytes(size_t count) {
    const void* start = nullptr;
    if (!GYRE_TRY(open())->ReadRawBytes(count, &start)) return fail("", "ReadRawBytes() failed");
    return static_cast<const uint8_t*>(start) - input_.bytes.data();
  }

  void finish() {
    deserializer_.reset();
    input_ = {};
  }

 private:
  Result<v8::ValueDeserializer*> open() {
    if (!deserializer_) return finished();
    return &*deserializer_;
  }

  template <class T>
  Result<T> read(bool (v8::ValueDeserializer::*method)(T*), const char* name) {
    T value{};
    if (!(GYRE_TRY(open())->*method)(&value)) return fail("", std::string(name) + "() failed");
    return value;
  }

  v8::MaybeLocal<v8::Object> read_host_object() override {
    const auto answer = owner_.ask("_readHostObject");
    if (!answer || !*answer) return {};
    if ((**answer)->IsObject()) return (*answer)->As<v8::Object>();
    engine::throw_error(v8::Isolate::GetCurrent(),
                        fail_type("", "readHostObject must return an object").error());
    return {};
  }

  Owner owner_;
  SharedBytes input_;
  std::unique_ptr<v8::ValueDeserializer::Delegate> delegate_ = engine::delegate_to(*this);
  std::optional<v8::ValueDeserializer> deserializer_;
};

auto new_writer(v8::Isolate* isolate) { return std::make_shared<Writer>(isolate); }

auto new_reader(v8::Isolate* isolate, SharedBytes input) {
  return std::make_shared<Reader>(isolate, std::move(input));
}

using Serializer = v8::ValueSerializer;

constexpr engine::Export kExports[] = {
    engine::type<std::shared_ptr<Writer>>("Writer"),
    engine::type<std::shared_ptr<Reader>>("Reader"),
    engine::function<new_writer>("newWriter()"),
    engine::function<&Writer::forward<&Serializer::WriteHeader>>("writeHeader(writer)"),
    engine::function<&Writer::forward<&Serializer::WriteUint32, uint32_t>>(
        "writeUint32(writer, value)"),
    engine::function<&Writer::forward<&Serializer::WriteDouble, double>>(
        "writeDouble(writer, value)"),
    // Whether typed arrays and DataViews go to `_writeHostObject`.
    engine::function<&Writer::forward<&Serializer::SetTreatArrayBufferViewsAsHostObjects, bool>>(
        "askAboutViews(writer, enabled)"),
    engine::function<
        &Writer::forward<&Serializer::TransferArrayBuffer, uint32_t, v8::Local<v8::ArrayBuffer>>>(
        "transferOut(writer, id, buffer)"),
    engine::function<&Writer::write_uint64>("writeUint64(writer, high, low)"),
    engine::function<&Writer::write_bytes>("writeBytes(writer, bytes)"),
    // Calls `_writeHostObject`, `_getSharedArrayBufferId` and `_getDataCloneError` on `owner`.
    engine::function<&Writer::write_value>("writeValue(writer, owner, value)"),
    engine::function<&Writer::release>("release(writer)"),
    // Lets go of the values that were written. Not from inside writeValue().
    engine::function<&Writer::finish>("finishWriting(writer)"),
    engine::function<new_reader>("newReader(input)"),
    engine::function<&Reader::read_header>("readHeader(reader)"),
    // Calls `_readHostObject` on `owner`.
    engine::function<&Reader::read_value>("readValue(reader, owner)"),
    engine::function<&Reader::transfer>("transferIn(reader, id, buffer: ArrayBufferLike)"),
    engine::function<&Reader::version>("version(reader)"),
    engine::function<&Reader::read_uint32>("readUint32(reader)"),
    engine::function<&Reader::read_uint64>("readUint64(reader) -> [high, low]"),
    engine::function<&Reader::read_double>("readDouble(reader)"),
    // Returns where in the input they start.
    engine::function<&Reader::skip_bytes>("skipBytes(reader, count)"),
    // Lets go of the values that were read. Not from inside readValue().
    engine::function<&Reader::finish>("finishReading(reader)"),
};
const engine::Binding kBinding("serializer", kExports);

}  // namespace
}  // namespace gyre::bindings
