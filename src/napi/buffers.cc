// ArrayBuffers and their views.

#include <v8-exception.h>

#include <algorithm>

#include "engine/transfer.h"
#include "io/loop.h"
#include "napi/host.h"
#include "napi/reference.h"

using namespace gyre;
using namespace gyre::napi;

namespace {

using View = v8::Local<v8::ArrayBufferView>;

template <class Array>
View new_view(Value buffer, size_t offset, size_t length) {
  if (buffer->IsArrayBuffer()) return Array::New(buffer.As<v8::ArrayBuffer>(), offset, length);
  return Array::New(buffer.As<v8::SharedArrayBuffer>(), offset, length);
}

struct ArrayType {
  const char* name;
  size_t element_size;
  bool (v8::Value::*is)() const;
  View (*make)(Value buffer, size_t offset, size_t length);
};

#define GYRE_ARRAY_TYPE(Name, size) {#Name, size, &v8::Value::Is##Name, new_view<v8::Name>}
// By napi_typedarray_type.
constexpr ArrayType kArrayTypes[] = {
    GYRE_ARRAY_TYPE(Int8Array, 1),         GYRE_ARRAY_TYPE(Uint8Array, 1),
    GYRE_ARRAY_TYPE(Uint8ClampedArray, 1), GYRE_ARRAY_TYPE(Int16Array, 2),
    GYRE_ARRAY_TYPE(Uint16Array, 2),       GYRE_ARRAY_TYPE(Int32Array, 4),
    GYRE_ARRAY_TYPE(Uint32Array, 4),       GYRE_ARRAY_TYPE(Float32Array, 4),
    GYRE_ARRAY_TYPE(Float64Array, 8),      GYRE_ARRAY_TYPE(BigInt64Array, 8),
    GYRE_ARRAY_TYPE(BigUint64Array, 8),    GYRE_ARRAY_TYPE(Float16Array, 2),
};
#undef GYRE_ARRAY_TYPE

// Of an ArrayBuffer or a SharedArrayBuffer.
std::optional<MutableBytes> contents(napi_value buffer) {
  if (!buffer || local(buffer)->IsArrayBufferView()) return std::nullopt;
  return engine::borrow_bytes(local(buffer));
}

bool fits(napi_value buffer, size_t offset, size_t count, size_t element_size = 1) {
  const size_t size = contents(buffer)->size();
  return offset <= size && count <= (size - offset) / element_size;
}

napi_status out_of_range(napi_env env, const char* code, const char* message) {
  napi_throw_range_error(env, code, message);
  return napi_pending_exception;
}

napi_status no_memory(napi_env env) {
  return out_of_range(env, "ERR_MEMORY_ALLOCATION_FAILED", "Array buffer allocation failed");
}

napi_status allocate(napi_env env, size_t size, v8::BackingStoreInitializationMode mode,
                     void** data, napi_value* result) {
  return plain(env, result, [&] {
    if (size > v8::ArrayBuffer::kMaxByteLength ||
        put(result, v8::ArrayBuffer::MaybeNew(env->isolate, size, mode)) != napi_ok)
      return no_memory(env);
    return put(data, local<v8::ArrayBuffer>(*result)->Data());
  });
}

napi_status describe(napi_value value, void** data, napi_value* buffer, size_t* offset) {
  const auto view = local<v8::ArrayBufferView>(value);
  if (data || buffer) {
    const auto whole = view->Buffer();
    put(data, static_cast<uint8_t*>(whole->Data()) + view->ByteOffset());
    put(buffer, whole);
  }
  return offset ? put(offset, view->ByteOffset()) : napi_ok;
}

// Only napi_detach_arraybuffer() may detach an addon's memory.
Value detach_key(napi_env env) { return v8::False(env->isolate); }

// A pending write can hold an addon's memory after its ArrayBuffer is collected, so the finalizer
// waits for the backing store. That ends on any thread, and may outlast the realm.
struct Loan {
  static void end(void*, size_t, void* self) {
    const std::unique_ptr<Loan> loan(static_cast<Loan*>(self));
    loan->mailbox->post([lender = loan->lender] { lender->expire(); });
  }

  std::shared_ptr<io::Mailbox> mailbox;
  Reference* lender;
};

}  // namespace

napi_status napi_is_arraybuffer(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsArrayBuffer, result);
}

napi_status node_api_is_sharedarraybuffer(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsSharedArrayBuffer, result);
}

napi_status napi_is_typedarray(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsTypedArray, result);
}

napi_status napi_is_dataview(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsDataView, result);
}

napi_status napi_is_buffer(napi_env env, napi_value value, bool* result) {
  return test(env, value, &v8::Value::IsArrayBufferView, result);
}

napi_status napi_create_arraybuffer(napi_env env, size_t size, void** data, napi_value* result) {
  return allocate(env, size, v8::BackingStoreInitializationMode::kZeroInitialized, data, result);
}

napi_status node_api_create_sharedarraybuffer(napi_env env, size_t size, void** data,
                                              napi_value* result) {
  return plain(env, result, [&] {
    if (size > v8::ArrayBuffer::kMaxByteLength ||
        put(result, v8::SharedArrayBuffer::MaybeNew(env->isolate, size)) != napi_ok)
      return no_memory(env);
    return put(data, local<v8::SharedArrayBuffer>(*result)->Data());
  });
}

napi_status napi_create_external_arraybuffer(napi_env env, void* data, size_t size,
                                             napi_finalize finalize, void* hint,
                                             napi_value* result) {
  return plain(env, result && (data || size == 0) && size <= v8::ArrayBuffer::kMaxByteLength, [&] {
    auto* lender = new Reference(env, Reference::Owner::kSelf, {finalize, data, hint});
    if (!data) {
      // V8 calls no deleter for a null pointer.
      lender->expire();
      put(result, v8::ArrayBuffer::New(env->isolate, 0));
      return napi_detach_arraybuffer(env, *result);
    }
    auto* loan = new Loan{env->host.loop().mailbox(), lender};
    const auto buffer = v8::ArrayBuffer::New(
        env->isolate, v8::ArrayBuffer::NewBackingStore(data, size, Loan::end, loan));
    // The memory goes back to the addon when this realm ends.
    engine::forbid_transfer(env->isolate, buffer);
    buffer->SetDetachKey(detach_key(env));
    return put(result, buffer);
  });
}

napi_status node_api_create_external_sharedarraybuffer(napi_env env, void* data, size_t size,
                                                       node_api_noenv_finalize finalize, void* hint,
                                                       napi_value* result) {
  return plain(env, result && data && size <= v8::ArrayBuffer::kMaxByteLength, [&] {
    using Release = std::pair<node_api_noenv_finalize, void*>;
    const auto end = [](void* memory, size_t, void* given) {
      const std::unique_ptr<Release> release(static_cast<Release*>(given));
      if (release->first) release->first(memory, release->second);
    };
    return put(result, v8::SharedArrayBuffer::New(
                           env->isolate, v8::SharedArrayBuffer::NewBackingStore(
                                             data, size, end, new Release(finalize, hint))));
  });
}

napi_status napi_get_arraybuffer_info(napi_env env, napi_value buffer, void** data, size_t* size) {
  const std::optional<MutableBytes> bytes = contents(buffer);
  return plain(env, bytes.has_value(), [&] {
    put(data, bytes->data());
    return put(size, bytes->size());
  });
}

napi_status napi_detach_arraybuffer(napi_env env, napi_value value) {
  return plain(env, value, [&] {
    const auto buffer = local<v8::ArrayBuffer>(value);
    if (!buffer->IsArrayBuffer()) return napi_arraybuffer_expected;
    const v8::TryCatch wrong_key(env->isolate);
    const bool keyed = engine::is_transfer_forbidden(env->isolate, buffer);
    const bool detached =
        buffer->IsDetachable() && buffer->Detach(keyed ? detach_key(env) : Value()).IsJust();
    return detached ? napi_ok : napi_detachable_arraybuffer_expected;
  });
}

napi_status napi_is_detached_arraybuffer(napi_env env, napi_value value, bool* result) {
  return plain(env, value && result, [&] {
    return put(result,
               local(value)->IsArrayBuffer() && local<v8::ArrayBuffer>(value)->WasDetached());
  });
}

napi_status napi_create_typedarray(napi_env env, napi_typedarray_type index, size_t length,
                                   napi_value buffer, size_t offset, napi_value* result) {
  return plain(env, index < std::size(kArrayTypes) && contents(buffer) && result, [&] {
    const ArrayType& type = kArrayTypes[index];
    if (offset % type.element_size != 0) {
      const std::string message = std::string("start offset of ") + type.name +
                                  " should be a multiple of " + std::to_string(type.element_size);
      return out_of_range(env, "ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT", message.c_str());
    }
    if (!fits(buffer, offset, length, type.element_size))
      return out_of_range(env, "ERR_NAPI_INVALID_TYPEDARRAY_LENGTH", "Invalid typed array length");
    return put(result, type.make(local(buffer), offset, length));
  });
}

napi_status napi_get_typedarray_info(napi_env env, napi_value value, napi_typedarray_type* type,
                                     size_t* length, void** data, napi_value* buffer,
                                     size_t* offset) {
  return plain(env, value && local(value)->IsTypedArray(), [&] {
    if (type) {
      const auto matches = [&](const ArrayType& each) { return (*local(value)->*each.is)(); };
      *type = static_cast<napi_typedarray_type>(std::ranges::find_if(kArrayTypes, matches) -
                                                kArrayTypes);
    }
    put(length, local<v8::TypedArray>(value)->Length());
    return describe(value, data, buffer, offset);
  });
}

napi_status napi_create_dataview(napi_env env, size_t size, napi_value buffer, size_t offset,
                                 napi_value* result) {
  return plain(env, contents(buffer) && result, [&] {
    if (fits(buffer, offset, size))
      return put(result, new_view<v8::DataView>(local(buffer), offset, size));
    return out_of_range(env, "ERR_NAPI_INVALID_DATAVIEW_ARGS",
                        "byte_offset + byte_length should be less than or equal to the size in "
                        "bytes of the array passed in");
  });
}

napi_status napi_get_dataview_info(napi_env env, napi_value value, size_t* size, void** data,
                                   napi_value* buffer, size_t* offset) {
  return plain(env, value && local(value)->IsDataView(), [&] {
    put(size, local<v8::DataView>(value)->ByteLength());
    return describe(value, data, buffer, offset);
  });
}

napi_status node_api_create_buffer_from_arraybuffer(napi_env env, napi_value buffer, size_t offset,
                                                    size_t size, napi_value* result) {
  return plain(env, buffer && result, [&] {
    if (!local(buffer)->IsArrayBuffer()) return napi_arraybuffer_expected;
    if (!fits(buffer, offset, size))
      return out_of_range(env, "ERR_OUT_OF_RANGE", "The byte offset + length is out of range");
    const View view = new_view<v8::Uint8Array>(local(buffer), offset, size);
    put(result, view);
    return succeeded(
        view->SetPrototypeV2(env->context(), env->host.buffer_prototype.Get(env->isolate)));
  });
}

napi_status napi_create_buffer(napi_env env, size_t size, void** data, napi_value* result) {
  GYRE_NAPI_TRY(napi_create_arraybuffer(env, size, data, result));
  return node_api_create_buffer_from_arraybuffer(env, *result, 0, size, result);
}

napi_status napi_create_buffer_copy(napi_env env, size_t size, const void* source, void** data,
                                    napi_value* result) {
  void* copy = nullptr;
  GYRE_NAPI_TRY(
      allocate(env, size, v8::BackingStoreInitializationMode::kUninitialized, &copy, result));
  std::copy_n(static_cast<const uint8_t*>(source), size, static_cast<uint8_t*>(copy));
  put(data, copy);
  return node_api_create_buffer_from_arraybuffer(env, *result, 0, size, result);
}

napi_status napi_create_external_buffer(napi_env env, size_t size, void* data,
                                        napi_finalize finalize, void* hint, napi_value* result) {
  // Addons free the memory themselves after a failure, so refuse before taking it.
  return catching(env, true, [&] {
    GYRE_NAPI_TRY(napi_create_external_arraybuffer(env, data, size, finalize, hint, result));
    if (!data) return napi_create_buffer(env, 0, nullptr, result);
    node_api_create_buffer_from_arraybuffer(env, *result, 0, size, result);
    return napi_ok;
  });
}

napi_status napi_get_buffer_info(napi_env env, napi_value value, void** data, size_t* size) {
  return plain(env, value && local(value)->IsArrayBufferView(), [&] {
    put(size, local<v8::ArrayBufferView>(value)->ByteLength());
    return describe(value, data, nullptr, nullptr);
  });
}
