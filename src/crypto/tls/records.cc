#include "crypto/tls/records.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

namespace gyre::crypto::tls {
namespace {

using Result = RecordReader::Result;
using Kind = Result::Kind;

// Empty records and warnings in a row, past which the peer is only wasting our time.
constexpr int kMostIgnored = 32;
// RFC 8446, section 5.5, lets AES-GCM protect 2^24.5 records with one key.
constexpr uint64_t kMostRecordsWithKey = uint64_t{1} << 24;
constexpr size_t kMessageHeaderSize = SSL3_HM_HEADER_LENGTH;
constexpr std::array<uint8_t, kMessageHeaderSize + 1> kKeyUpdate{SSL3_MT_KEY_UPDATE, 0, 0, 1,
                                                                 SSL_KEY_UPDATE_NOT_REQUESTED};

constexpr Result fault(uint8_t alert, int reason) { return {Kind::kFault, 0, alert, reason}; }

constexpr Result kUnexpectedRecord = fault(SSL_AD_UNEXPECTED_MESSAGE, SSL_R_UNEXPECTED_RECORD);
constexpr Result kUnexpectedMessage = fault(SSL_AD_UNEXPECTED_MESSAGE, SSL_R_UNEXPECTED_MESSAGE);
constexpr Result kForged = fault(SSL_AD_BAD_RECORD_MAC, SSL_R_DECRYPTION_FAILED_OR_BAD_RECORD_MAC);
constexpr Result kInternalError = fault(SSL_AD_INTERNAL_ERROR, ERR_R_INTERNAL_ERROR);

Bytes take(Bytes& rest, size_t most) {
  const Bytes taken = rest.first(std::min(most, rest.size()));
  rest = rest.subspan(taken.size());
  return taken;
}

size_t message_size(Bytes header) { return header[1] << 16 | header[2] << 8 | header[3]; }

}  // namespace

Result RecordReader::read(Bytes& input, RecordRoom& room) {
  if (last_) return *last_;
  const Result result = read_record(input, room);
  if (result.is_last()) last_ = result;
  return result;
}

Bytes RecordReader::peek(Bytes input, MutableBytes room) {
  if (!has_key()) return {};  // First, so that every copy shares it.
  RecordReader copy = *this;
  RecordRoom record;
  size_t size = 0;
  while (!input.empty() && size < room.size() && !copy.last_) {
    const size_t count = std::min(copy.read(input, record).size, room.size() - size);
    std::copy_n(record.begin(), count, &room[size]);
    size += count;
  }
  return room.first(size);
}

bool RecordReader::has_key() {
  if (!protection_) protection_ = Protection::create(suite_, traffic_, /*seals=*/false);
  return protection_ != nullptr;
}

// Returns whether `partial_` now has that many bytes.
bool RecordReader::gather(Bytes& input, size_t size) {
  if (partial_.size() < size) partial_.append_range(take(input, size - partial_.size()));
  return partial_.size() >= size;
}

std::optional<Result> RecordReader::check(RecordHeader header) const {
  if (suite_.is_tls13 && header.type != SSL3_RT_APPLICATION_DATA)
    return fault(SSL_AD_UNEXPECTED_MESSAGE, SSL_R_BAD_RECORD_TYPE);
  if (!suite_.is_tls13 && header.version != TLS1_2_VERSION)
    return fault(SSL_AD_PROTOCOL_VERSION, SSL_R_WRONG_VERSION_NUMBER);
  const size_t overhead = suite_.explicit_size() + Suite::kTagSize;
  if (header.size > overhead + SSL3_RT_MAX_PLAIN_LENGTH + (suite_.is_tls13 ? 1 : 0))
    return fault(SSL_AD_RECORD_OVERFLOW, SSL_R_ENCRYPTED_LENGTH_TOO_LONG);
  if (header.size < overhead) return kForged;
  return std::nullopt;
}

Result RecordReader::read_record(Bytes& input, RecordRoom& room) {
  const bool is_in_place = partial_.empty() && input.size() >= RecordHeader::kSize;
  if (!is_in_place && !gather(input, RecordHeader::kSize)) return {};
  const RecordHeader header(is_in_place ? input : Bytes(partial_));
  if (const std::optional<Result> failure = check(header)) return *failure;
  const size_t size = RecordHeader::kSize + header.size;
  if (is_in_place && input.size() >= size) return open(take(input, size), room);
  partial_.reserve(size);
  if (!gather(input, size)) return {};
  const std::vector<uint8_t> record = std::move(partial_);  // An idle connection keeps no buffer.
  partial_.clear();
  return open(record, room);
}

Result RecordReader::open(Bytes record, RecordRoom& room) {
  if (!has_key() || traffic_.sequence == UINT64_MAX) return kInternalError;
  const std::optional<Bytes> opened = protection_->open(traffic_.sequence++, record, room);
  if (!opened) {
    ERR_clear_error();
    return kForged;
  }
  Bytes content = *opened;
  uint8_t type = RecordHeader(record).type;
  if (suite_.is_tls13) {
    // The real type is the last byte before the padding.
    for (type = 0; type == 0 && !content.empty(); content = content.first(content.size() - 1)) {
      type = content.back();
    }
    if (in_message() && type != SSL3_RT_HANDSHAKE) return kUnexpectedRecord;
  }
  if (content.empty()) return type == SSL3_RT_APPLICATION_DATA ? ignore() : kUnexpectedRecord;
  switch (type) {
    case SSL3_RT_APPLICATION_DATA:
      ignored_ = 0;
      return {Kind::kData, content.size()};
    case SSL3_RT_ALERT:
      return on_alert(content);
    case SSL3_RT_HANDSHAKE:
      return suite_.is_tls13 ? on_key_update(content) : on_hello(content);
    default:
      return kUnexpectedRecord;
  }
}

Result RecordReader::ignore() { return ++ignored_ > kMostIgnored ? kUnexpectedRecord : Result{}; }

Result RecordReader::on_alert(Bytes content) {
  if (content.size() != 2) return fault(SSL_AD_DECODE_ERROR, SSL_R_INVALID_ALERT);
  const uint8_t alert = content[1];
  // In TLS 1.3 the level means nothing.
  const bool is_warning = suite_.is_tls13
                              ? alert == SSL_AD_CLOSE_NOTIFY || alert == SSL_AD_USER_CANCELLED
                              : content[0] == SSL3_AL_WARNING;
  if (!is_warning) return {Kind::kPeerFailed, 0, alert, SSL_AD_REASON_OFFSET + alert};
  return alert == SSL_AD_CLOSE_NOTIFY ? Result{Kind::kClosed} : ignore();
}

// The only handshake message that a client may send now, in TLS 1.3: RFC 8446, section 4.6.3.
Result RecordReader::on_key_update(Bytes content) {
  message_.append_range(take(content, kKeyUpdate.size() - message_.size()));
  if (message_.front() != SSL3_MT_KEY_UPDATE) return kUnexpectedMessage;
  if (message_.size() >= kMessageHeaderSize && message_size(message_) != 1)
    return fault(SSL_AD_DECODE_ERROR, SSL_R_BAD_KEY_UPDATE);
  if (message_.size() < kKeyUpdate.size()) return {};
  if (!content.empty()) return fault(SSL_AD_UNEXPECTED_MESSAGE, SSL_R_NOT_ON_RECORD_BOUNDARY);
  const uint8_t request = message_.back();
  message_.clear();
  if (request > SSL_KEY_UPDATE_REQUESTED)
    return fault(SSL_AD_ILLEGAL_PARAMETER, SSL_R_BAD_KEY_UPDATE);
  protection_ = nullptr;
  if (!update_secret(suite_, traffic_)) return kInternalError;
  return {request == SSL_KEY_UPDATE_REQUESTED ? Kind::kWantsKeyUpdate : Kind::kNothing};
}

// The only one in TLS 1.2 asks to renegotiate. That will be declined, so its body is skipped.
Result RecordReader::on_hello(Bytes content) {
  if (unread_hello_ == 0) {
    message_.append_range(take(content, kMessageHeaderSize - message_.size()));
    if (message_.front() != SSL3_MT_CLIENT_HELLO) return kUnexpectedMessage;
    if (message_.size() < kMessageHeaderSize) return {};
    unread_hello_ = message_size(message_);
    message_.clear();
  }
  if (content.size() > unread_hello_) return kUnexpectedMessage;
  unread_hello_ -= content.size();
  return {unread_hello_ == 0 ? Kind::kWantsRenegotiation : Kind::kNothing};
}

bool RecordWriter::seal(uint8_t type, Bytes content, ByteBuffer& output) {
  if (has_ended_) return false;
  if (!protection_) protection_ = Protection::create(suite_, state_.traffic, /*seals=*/true);
  // The numbers are spent even if the sealing fails.
  const uint64_t sequence = state_.traffic.sequence++;
  const uint64_t counter = suite_.explicit_size() > 0 ? state_.explicit_nonce++ : sequence;
  has_ended_ = !protection_ || sequence == UINT64_MAX ||
               !protection_->seal(sequence, counter, type, content, output);
  return !has_ended_;
}

bool RecordWriter::update_key(ByteBuffer& output) {
  if (!seal(SSL3_RT_HANDSHAKE, kKeyUpdate, output)) return false;
  state_.owes_key_update = false;
  protection_ = nullptr;
  has_ended_ = !update_secret(suite_, state_.traffic);
  return !has_ended_;
}

bool RecordWriter::write(Bytes data, ByteBuffer& output) {
  while (!data.empty()) {
    const bool is_worn = suite_.is_tls13 && state_.traffic.sequence >= kMostRecordsWithKey;
    if ((is_worn || state_.owes_key_update) && !update_key(output)) return false;
    if (!seal(SSL3_RT_APPLICATION_DATA, take(data, state_.record_limit), output)) return false;
  }
  return true;
}

bool RecordWriter::warn(uint8_t alert, ByteBuffer& output) {
  return seal(SSL3_RT_ALERT, std::array<uint8_t, 2>{SSL3_AL_WARNING, alert}, output);
}

void RecordWriter::end(uint8_t alert, ByteBuffer& output) {
  const uint8_t level = alert == SSL_AD_CLOSE_NOTIFY ? SSL3_AL_WARNING : SSL3_AL_FATAL;
  seal(SSL3_RT_ALERT, std::array{level, alert}, output);
  has_ended_ = true;
}

void RecordWriter::skip_to(uint64_t sequence, uint64_t explicit_nonce) {
  state_.traffic.sequence = sequence;
  state_.explicit_nonce = explicit_nonce;
}

}  // namespace gyre::crypto::tls
