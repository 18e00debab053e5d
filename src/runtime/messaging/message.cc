#include "runtime/messaging/message.h"

#include <v8-exception.h>

#include <algorithm>

#include "engine/serialization.h"

namespace gyre::runtime {
namespace {

using engine::checked;
using engine::Value;

// How an object that is not V8's own is written. The first two are followed by an index.
enum HostTag : uint32_t { kTransferred, kNative, kPacked };

Result<Value> call(Realm& realm, const Callback& hook, Value argument) {
  if (!hook) return fail("ERR_INVALID_STATE", "Cloning has not been set up");
  v8::Isolate* isolate = realm.isolate();
  return checked(
      hook.function(isolate)->Call(realm.context(), v8::Undefined(isolate), 1, &argument));
}

// Throws a DataCloneError.
Failure refuse(Realm& realm, v8::Local<v8::String> reason) {
  const Result<Value> error = call(realm, realm.state<CloneHooks>().refuse, reason);
  if (error) realm.isolate()->ThrowException(*error);
  return engine::thrown();
}

Failure refuse(Realm& realm, std::string_view reason) {
  return refuse(realm, engine::new_name(realm.isolate(), reason));
}

uint32_t append(auto& items, auto item) {
  items.push_back(std::move(item));
  return static_cast<uint32_t>(items.size() - 1);
}

}  // namespace

class Message::Writer final : public engine::WriteHost {
 public:
  Writer(Realm& realm, Message& message, const Transfers& transfers)
      : realm_(realm), message_(message), transfers_(transfers) {}

  Result<Encoded> write(Value value) {
    for (uint32_t i = 0; i < transfers_.buffers.size(); i++)
      serializer_.TransferArrayBuffer(i, transfers_.buffers[i]);
    serializer_.WriteHeader();
    GYRE_TRY(checked(serializer_.WriteValue(realm_.context(), value)));
    const auto [bytes, size] = serializer_.Release();
    return Encoded{{bytes, std::free}, size};
  }

 private:
  void throw_clone_error(v8::Local<v8::String> reason) override { refuse(realm_, reason); }

  v8::Maybe<bool> is_host_object(v8::Local<v8::Object> object) override {
    if (holds_native_state(object) || is_uncloneable(object)) return v8::Just(true);
    if (hooks_.codec_key.IsEmpty() || hooks_.plain_prototype == object->GetPrototypeV2())
      return v8::Just(false);
    return object->Has(realm_.context(), hooks_.codec_key.Get(realm_.isolate()));
  }

  v8::Maybe<bool> write_host_object(v8::Local<v8::Object> object) override {
    const Result<void> written = write_object(object);
    if (!written) engine::throw_error(realm_.isolate(), written.error());
    return written ? v8::Just(true) : v8::Nothing<bool>();
  }

  v8::Maybe<uint32_t> shared_buffer_id(v8::Local<v8::SharedArrayBuffer> buffer) override {
    return v8::Just(append(message_.shared_buffers_, buffer->GetBackingStore()));
  }

  v8::Maybe<uint32_t> wasm_module_id(v8::Local<v8::WasmModuleObject> module) override {
    return v8::Just(append(message_.wasm_modules_, module->GetCompiledModule()));
  }

  // To V8 an instance of an addon's class is a wrapper too, but it is cloned as a plain object.
  bool holds_native_state(v8::Local<v8::Object> object) const {
    return object->IsApiWrapper() &&
           (object->InternalFieldCount() > 0 || engine::native_value(realm_.isolate(), object));
  }

  bool is_uncloneable(v8::Local<v8::Object> object) const {
    const auto key = hooks_.uncloneable_key.Get(realm_.isolate());
    return !key.IsEmpty() && object->HasPrivate(realm_.context(), key).FromMaybe(false);
  }

  Result<void> write_object(v8::Local<v8::Object> object) {
    const auto& moved = transfers_.objects;
    if (const auto found = std::find(moved.begin(), moved.end(), object); found != moved.end()) {
      serializer_.WriteUint32(kTransferred);
      serializer_.WriteUint32(static_cast<uint32_t>(found - moved.begin()));
    } else if (is_uncloneable(object)) {
      return refuse(realm_, "Cannot clone object of unsupported type.");
    } else if (auto native = engine::native_value(realm_.isolate(), object)) {
      if (*native->type == typeid(Parcel)) {
        native->value =
            std::make_shared<Parcel>(std::exchange(*static_cast<Parcel*>(native->value.get()), {}));
      }
      serializer_.WriteUint32(kNative);
      serializer_.WriteUint32(append(message_.native_values_, *std::move(native)));
    } else {
      const Value packed = GYRE_TRY(call(realm_, hooks_.pack, object));
      serializer_.WriteUint32(kPacked);
      GYRE_TRY(checked(serializer_.WriteValue(realm_.context(), packed)));
    }
    return {};
  }

  Realm& realm_;
  Message& message_;
  const Transfers& transfers_;
  const CloneHooks& hooks_ = realm_.state<CloneHooks>();
  std::unique_ptr<v8::ValueSerializer::Delegate> delegate_ = engine::delegate_to(*this);
  v8::ValueSerializer serializer_{realm_.isolate(), delegate_.get()};
};

class Message::Reader final : public engine::ReadHost {
 public:
  Reader(Realm& realm, Message& message, const Encoded& encoded)
      : realm_(realm),
        message_(message),
        deserializer_(realm.isolate(), encoded.bytes.get(), encoded.size, delegate_.get()) {}

  void adopt(v8::Local<v8::Array> objects) { transferred_ = objects; }
  void adopt(uint32_t index, std::shared_ptr<v8::BackingStore> store) {
    deserializer_.TransferArrayBuffer(index,
                                      v8::ArrayBuffer::New(realm_.isolate(), std::move(store)));
  }

  Result<Value> read() {
    GYRE_TRY(checked(deserializer_.ReadHeader(context_)));
    return checked(deserializer_.ReadValue(context_));
  }

 private:
  v8::MaybeLocal<v8::Object> read_host_object() override {
    Value object;
    if (!engine::to_js(realm_.isolate(), read_object()).ToLocal(&object)) return {};
    return object.As<v8::Object>();
  }

  v8::MaybeLocal<v8::SharedArrayBuffer> shared_buffer(uint32_t id) override {
    return v8::SharedArrayBuffer::New(realm_.isolate(), message_.shared_buffers_.at(id));
  }

  v8::MaybeLocal<v8::WasmModuleObject> wasm_module(uint32_t id) override {
    return v8::WasmModuleObject::FromCompiledModule(realm_.isolate(),
                                                    message_.wasm_modules_.at(id));
  }

  uint32_t read_number() {
    uint32_t number = 0;
    GYRE_CHECK(deserializer_.ReadUint32(&number));
    return number;
  }

  Result<Value> read_object() {
    const uint32_t tag = read_number();
    if (tag == kNative) {
      const engine::NativeValue& native = message_.native_values_.at(read_number());
      return engine::wrap(realm_.isolate(), native.value, *native.type, native.size);
    }
    const Value object = tag == kTransferred
                             ? GYRE_TRY(checked(transferred_->Get(context_, read_number())))
                             : GYRE_TRY(call(realm_, realm_.state<CloneHooks>().unpack,
                                             GYRE_TRY(checked(deserializer_.ReadValue(context_)))));
    if (!object->IsObject()) return refuse(realm_, "Unable to deserialize cloned data.");
    return object;
  }

  Realm& realm_;
  Message& message_;
  v8::Local<v8::Context> context_ = realm_.isolate()->GetCurrentContext();
  v8::Local<v8::Array> transferred_;
  std::unique_ptr<v8::ValueDeserializer::Delegate> delegate_ = engine::delegate_to(*this);
  v8::ValueDeserializer deserializer_;
};

Result<Message> Message::write(Realm& realm, Value value,
                               const std::optional<Transfers>& transfers) {
  const Transfers none;
  const Transfers& moved = transfers ? *transfers : none;
  Message message;
  message.value_ = GYRE_TRY(Writer(realm, message, moved).write(value));

  // Only now, since a getter may have detached one.
  for (const auto& buffer : moved.buffers) {
    if (buffer->WasDetached())
      return refuse(realm, "An ArrayBuffer is detached and could not be cloned");
    if (!buffer->IsDetachable())
      return refuse(realm, "Cannot transfer object of unsupported type.");
  }
  for (const auto& buffer : moved.buffers) {
    message.transferred_buffers_.push_back(buffer->GetBackingStore());
    GYRE_TRY(checked(buffer->Detach({})));
  }
  if (!moved.objects.empty()) {
    const Value objects = GYRE_TRY(checked(engine::to_js(realm.isolate(), moved.objects)));
    const Value sent = GYRE_TRY(call(realm, realm.state<CloneHooks>().send, objects));
    message.transferred_objects_ = GYRE_TRY(Writer(realm, message, none).write(sent));
  }
  return message;
}

Result<Value> Message::read(Realm& realm) {
  Reader reader(realm, *this, value_);
  if (transferred_objects_.bytes) {
    const Value sent = GYRE_TRY(Reader(realm, *this, transferred_objects_).read());
    const Value objects = GYRE_TRY(call(realm, realm.state<CloneHooks>().receive, sent));
    if (!objects->IsArray()) return refuse(realm, "Unable to deserialize cloned data.");
    reader.adopt(objects.As<v8::Array>());
  }
  for (uint32_t i = 0; i < transferred_buffers_.size(); i++)
    reader.adopt(i, transferred_buffers_[i]);
  return reader.read();
}

}  // namespace gyre::runtime
