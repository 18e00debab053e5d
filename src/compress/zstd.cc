#include <zstd.h>
#include <zstd_errors.h>

#include "base/c_pointer.h"
#include "compress/codec.h"
#include "compress/zstd_errors.h"

namespace gyre::compress {
namespace {

// A context allocates on first use, after the garbage collector has been told its size.
constexpr size_t kTypicalSize = size_t{1} << 20;

const char* error_name(ZSTD_ErrorCode code) {
#define GYRE_CASE(name) \
  case name:            \
    return #name;
  switch (code) {
    GYRE_ZSTD_ERRORS(GYRE_CASE)
    default:
      return "ZSTD_error_GENERIC";
  }
}

// Returns the library's hint, which is 0 once a frame or a flush is complete.
Result<size_t> advance(Bytes& input, MutableBytes& output, auto step) {
  ZSTD_inBuffer from{input.data(), input.size(), 0};
  ZSTD_outBuffer to{output.data(), output.size(), 0};
  const size_t result = step(&to, &from);
  input = input.subspan(from.pos);
  output = output.subspan(to.pos);
  if (!ZSTD_isError(result)) return result;
  const ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
  return codec_failure(error_name(code), code, ZSTD_getErrorString(code));
}

// Parameters and the dictionary outlast a reset, so they are set once.
template <class Key, class Context>
Result<void> configure(Context* context, const Settings& settings,
                       size_t (*set)(Context*, Key, int), auto load_dictionary) {
  if (!context) return init_failure();
  for (const auto& [key, value] : settings.parameters) {
    if (ZSTD_isError(set(context, static_cast<Key>(key), static_cast<int>(value))))
      return init_failure("Setting parameter failed");
  }
  const Bytes dictionary = settings.dictionary_bytes();
  if (ZSTD_isError(load_dictionary(context, dictionary.data(), dictionary.size())))
    return init_failure("Failed to load dictionary");
  return {};
}

// Whether these bytes, which may be too few to be sure, begin a frame or a skippable frame.
bool begins_frame(Bytes bytes) {
  const std::string_view rest = as_text(bytes).substr(1, 3);
  if (bytes.front() == 0x28) return std::string_view("\xb5\x2f\xfd").starts_with(rest);
  return (bytes.front() & 0xf0) == 0x50 && std::string_view("\x2a\x4d\x18").starts_with(rest);
}

class Encoder final : public Codec {
 public:
  explicit Encoder(const Settings& settings)
      : configured_(
            configure(context_.get(), settings, ZSTD_CCtx_setParameter, ZSTD_CCtx_loadDictionary)),
        pledged_size_(settings.pledged_size.value_or(ZSTD_CONTENTSIZE_UNKNOWN)) {}

  Result<void> run(Bytes& input, MutableBytes& output, int flush) override {
    if (ended_ && input.empty()) return {};
    auto directive =
        static_cast<ZSTD_EndDirective>(std::clamp<int>(flush, ZSTD_e_continue, ZSTD_e_end));
    const auto step = [&](auto... buffers) {
      return ZSTD_compressStream2(context_.get(), buffers..., directive);
    };
    // Given a whole frame in one call, the library would forget the pledge.
    if (pledged_size_ != ZSTD_CONTENTSIZE_UNKNOWN && !std::exchange(begun_, true)) {
      const ZSTD_EndDirective wanted = std::exchange(directive, ZSTD_e_continue);
      Bytes nothing;
      GYRE_TRY(advance(nothing, output, step));
      directive = wanted;
    }
    bool pending = true;
    while (pending && !output.empty()) {
      const size_t unflushed = GYRE_TRY(advance(input, output, step));
      pending = !input.empty() || (directive != ZSTD_e_continue && unflushed > 0);
    }
    ended_ = directive == ZSTD_e_end && !pending;
    return {};
  }

  Result<void> reset() override {
    if (!configured_) return configured_;
    ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only);
    ZSTD_CCtx_setPledgedSrcSize(context_.get(), pledged_size_);
    begun_ = ended_ = false;
    return {};
  }

  size_t memory_size() const override {
    return std::max(ZSTD_sizeof_CCtx(context_.get()), kTypicalSize);
  }

 private:
  CPointer<ZSTD_CCtx, ZSTD_freeCCtx> context_{ZSTD_createCCtx()};
  Result<void> configured_;
  uint64_t pledged_size_;
  bool begun_ = false;
  bool ended_ = false;
};

class Decoder final : public Codec {
 public:
  explicit Decoder(const Settings& settings)
      : configured_(
            configure(context_.get(), settings, ZSTD_DCtx_setParameter, ZSTD_DCtx_loadDictionary)),
        single_frame_(settings.reject_trailing) {}

  Result<void> run(Bytes& input, MutableBytes& output, int flush) override {
    const auto step = [&](auto... buffers) {
      return ZSTD_decompressStream(context_.get(), buffers...);
    };
    while (!output.empty()) {
      if (state_ == State::kEnded && !input.empty())
        state_ = !single_frame_ && begins_frame(input) ? State::kReading : State::kTrailing;
      if (state_ != State::kReading) return {};
      // The library takes many calls in a row that do nothing for an error.
      if (input.empty() && !was_full_) break;
      if (GYRE_TRY(advance(input, output, step)) == 0) state_ = State::kEnded;
      was_full_ = output.empty();
    }
    if (flush == ZSTD_e_end && !output.empty()) return truncated_input();
    return {};
  }

  Result<void> reset() override {
    if (!configured_) return configured_;
    ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    state_ = State::kReading;
    return {};
  }

  size_t memory_size() const override {
    return std::max(ZSTD_sizeof_DCtx(context_.get()), kTypicalSize);
  }

 private:
  enum class State { kReading, kEnded, kTrailing };

  CPointer<ZSTD_DCtx, ZSTD_freeDCtx> context_{ZSTD_createDCtx()};
  Result<void> configured_;
  bool single_frame_;
  bool was_full_ = false;
  State state_ = State::kReading;
};

}  // namespace

std::unique_ptr<Codec> new_zstd_encoder(const Settings& settings) {
  return std::make_unique<Encoder>(settings);
}

std::unique_ptr<Codec> new_zstd_decoder(const Settings& settings) {
  return std::make_unique<Decoder>(settings);
}

}  // namespace gyre::compress
