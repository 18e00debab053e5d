#include <brotli/decode.h>
#include <brotli/encode.h>

#include "base/c_pointer.h"
#include "compress/codec.h"

namespace gyre::compress {
namespace {

// Brotli cannot restart a stream, so these are kept for making another.
class BrotliCodec : public Codec {
 protected:
  explicit BrotliCodec(const Settings& settings)
      : parameters_(settings.parameters), dictionary_(settings.dictionary_bytes()) {}

  static auto advance(Bytes& input, MutableBytes& output, auto step) {
    const uint8_t* from = input.data();
    uint8_t* to = output.data();
    size_t unread = input.size();
    size_t room = output.size();
    const auto result = step(&unread, &from, &room, &to);
    input = input.last(unread);
    output = output.last(room);
    return result;
  }

  template <class State, class Key>
  bool configure(State* state, BROTLI_BOOL (*set)(State*, Key, uint32_t)) const {
    return std::ranges::all_of(parameters_, [&](const auto& parameter) {
      return set(state, static_cast<Key>(parameter.first), parameter.second);
    });
  }

  std::vector<std::pair<int, int64_t>> parameters_;
  ByteBuffer dictionary_;
};

class Encoder final : public BrotliCodec {
 public:
  explicit Encoder(const Settings& settings) : BrotliCodec(settings) {}

  Result<void> run(Bytes& input, MutableBytes& output, int flush) override {
    if (input.empty() && BrotliEncoderIsFinished(state_.get())) return {};
    const auto operation = static_cast<BrotliEncoderOperation>(flush & 3);
    const auto step = [&](auto... cursor) {
      return BrotliEncoderCompressStream(state_.get(), operation, cursor..., nullptr);
    };
    if (!advance(input, output, step))
      return codec_failure("ERR_BROTLI_COMPRESSION_FAILED", -1, "Compression failed");
    return {};
  }

  Result<void> reset() override {
    state_.reset(BrotliEncoderCreateInstance(nullptr, nullptr, nullptr));
    if (!state_ || !configure(state_.get(), BrotliEncoderSetParameter)) return init_failure();
    if (dictionary_.empty()) return {};
    prepared_.reset(BrotliEncoderPrepareDictionary(BROTLI_SHARED_DICTIONARY_RAW, dictionary_.size(),
                                                   dictionary_.data(), BROTLI_MAX_QUALITY, nullptr,
                                                   nullptr, nullptr));
    if (!prepared_ || !BrotliEncoderAttachPreparedDictionary(state_.get(), prepared_.get()))
      return init_failure();
    return {};
  }

  size_t memory_size() const override { return 1024 * 1024; }

 private:
  CPointer<BrotliEncoderPreparedDictionary, BrotliEncoderDestroyPreparedDictionary> prepared_;
  CPointer<BrotliEncoderState, BrotliEncoderDestroyInstance> state_;
};

class Decoder final : public BrotliCodec {
 public:
  explicit Decoder(const Settings& settings) : BrotliCodec(settings) {}

  Result<void> run(Bytes& input, MutableBytes& output, int flush) override {
    const auto step = [&](auto... cursor) {
      return BrotliDecoderDecompressStream(state_.get(), cursor..., nullptr);
    };
    const BrotliDecoderResult result = advance(input, output, step);
    if (result == BROTLI_DECODER_RESULT_ERROR) {
      const BrotliDecoderErrorCode error = BrotliDecoderGetErrorCode(state_.get());
      return codec_failure(std::string("ERR_") + BrotliDecoderErrorString(error), error,
                           "Decompression failed");
    }
    const bool starved = result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT && !output.empty();
    if (starved && flush == BROTLI_OPERATION_FINISH) return truncated_input();
    return {};
  }

  Result<void> reset() override {
    state_.reset(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr));
    if (!state_ || !configure(state_.get(), BrotliDecoderSetParameter)) return init_failure();
    if (dictionary_.empty() ||
        BrotliDecoderAttachDictionary(state_.get(), BROTLI_SHARED_DICTIONARY_RAW,
                                      dictionary_.size(), dictionary_.data()))
      return {};
    return init_failure();
  }

  size_t memory_size() const override { return 256 * 1024; }

 private:
  CPointer<BrotliDecoderState, BrotliDecoderDestroyInstance> state_;
};

}  // namespace

std::unique_ptr<Codec> new_brotli_encoder(const Settings& settings) {
  return std::make_unique<Encoder>(settings);
}

std::unique_ptr<Codec> new_brotli_decoder(const Settings& settings) {
  return std::make_unique<Decoder>(settings);
}

}  // namespace gyre::compress
