#include "http/parser.h"

#include "http/syntax.h"

namespace gyre::http {
namespace {

constexpr size_t kMaxChunkLine = 16 * 1024;
constexpr size_t kMaxChunkDigits = 16;
// What a line holds beside the parts that count towards the size of the head.
constexpr size_t kStartLineOverhead = std::string_view("GET  HTTP/1.1").size();
constexpr size_t kFieldOverhead = std::string_view(": ").size();
// The memory of an ordinary head is kept for the next one.
constexpr size_t kMostKept = 16 * 1024;

constexpr Fault kHeadTooLarge{"HPE_HEADER_OVERFLOW", "Header overflow"};
constexpr Fault kBadChunkEnd{"HPE_STRICT", "Expected LF after chunk data"};

size_t counted(size_t line_size, size_t overhead) {
  return std::max(line_size, overhead + 1) - overhead;
}

void recycle(std::string& text) {
  text.clear();
  if (text.capacity() > kMostKept) text.shrink_to_fit();
}

// Old servers put spaces after a chunk's size.
std::string_view without_padding(std::string_view line, const Parser::Options& options) {
  if (options.strictness != Strictness::kInsecure || options.is_request) return line;
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

}  // namespace

Parser::Parser(Options options) : options_(options) {
  options_.max_head_size =
      std::min<size_t>(options.max_head_size, Head::kMaxFieldSize - kFieldOverhead);
}

std::unique_ptr<Parser::Message>& Parser::spare_message() {
  thread_local std::unique_ptr<Message> spare;
  return spare;
}

void Parser::rest() {
  if (message_ && (state_ == State::kIdle || state_ == State::kClosed))
    spare_message() = std::move(message_);
}

bool Parser::upgrade() const {
  const Head::Facts& facts = message_->head.facts;
  const bool asked = facts.has_upgrade && facts.connection_upgrade;
  return options_.is_request ? asked || kMethods[facts.method] == "CONNECT"
                             : asked && facts.status == 101;
}

Parser::Event Parser::next(Bytes& input) {
  Event event = Event::kNeedMore;
  while (event == Event::kNeedMore && !input.empty()) {
    switch (state_) {
      case State::kFailed:
        return Event::kFault;
      case State::kClosed:
      case State::kIdle:
        event = begin_message(input);
        break;
      case State::kSizedBody:
      case State::kBodyUntilClose:
      case State::kChunk:
        event = take_body(input);
        break;
      default:
        event = take_line(input);
    }
  }
  return event;
}

Parser::Event Parser::finish() {
  if (!in_message()) return Event::kNeedMore;
  if (state_ != State::kBodyUntilClose)
    return refuse({"HPE_INVALID_EOF_STATE", "Invalid EOF state"});
  recycle(message_->head.fields);
  end_message();
  return Event::kEnd;
}

Parser::Event Parser::begin_message(Bytes& input) {
  if (input[0] == '\r' || input[0] == '\n') {
    input = input.subspan(1);
    return Event::kNeedMore;
  }
  if (!message_) message_ = std::move(spare_message());
  if (!message_) message_ = std::make_unique<Message>();
  if (state_ == State::kClosed)
    return refuse({"HPE_CLOSED_CONNECTION", "Data after `Connection: close`"});
  state_ = State::kStartLine;
  message_->head_size = 0;
  message_->head.facts = {};
  recycle(message_->head.fields);
  recycle(message_->head.text);
  return Event::kNeedMore;
}

Parser::Event Parser::take_body(Bytes& input) {
  message_->body = input;
  if (state_ != State::kBodyUntilClose) {
    message_->body = input.first(std::min<uint64_t>(input.size(), message_->body_left));
    message_->body_left -= message_->body.size();
    if (message_->body_left == 0 && state_ == State::kChunk) state_ = State::kChunkEnd;
    if (message_->body_left == 0 && state_ == State::kSizedBody) end_message();
  }
  input = input.subspan(message_->body.size());
  return Event::kBody;
}

// A line that arrives whole is read in place.
Parser::Event Parser::take_line(Bytes& input) {
  const size_t newline = as_text(input).find('\n');
  const bool whole = newline != std::string_view::npos;
  std::string_view line = as_text(input).substr(0, newline);
  const size_t size = line.size();
  if (!whole || !message_->partial_line.empty()) line = message_->partial_line.append(line);

  const bool ends_in_cr = line.ends_with('\r');
  if (ends_in_cr) line.remove_suffix(1);
  size_t bad_offset = line.size();
  if (const Check fault = check_line_start(line, bad_offset)) {
    input = input.subspan(std::min(bad_offset, size));
    return refuse(*fault);
  }
  input = input.subspan(size + int{whole});
  if (!whole) return Event::kNeedMore;
  if (!ends_in_cr && options_.strictness != Strictness::kInsecure) {
    return refuse({"HPE_CR_EXPECTED", "Missing expected CR"});
  }
  const Event event = on_line(line);
  if (!message_->partial_line.empty()) recycle(message_->partial_line);
  return event;
}

// What can be refused before the line ends. Whatever this refuses, it also refuses with more behind
// it.
Check Parser::check_line_start(std::string_view start, size_t& bad_offset) const {
  if (state_ == State::kChunkEnd) return start.empty() ? Check() : kBadChunkEnd;
  if (start.empty()) return {};
  if (state_ == State::kChunkLine) {
    // What is no chunk at all may never bring the end of a line.
    const std::string_view digits = start.substr(0, kMaxChunkDigits);
    uint64_t size = 0;
    const std::string_view line = without_padding(digits.substr(0, digits.find(';')), options_);
    if (const Check fault = parse_chunk_line(line, size)) return fault;
    if (start.size() <= kMaxChunkLine) return {};
    return Fault{"HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow"};
  }
  if (state_ == State::kStartLine) {
    bad_offset =
        options_.is_request ? plausible_request_prefix(start) : plausible_response_prefix(start);
    if (bad_offset < start.size()) return options_.is_request ? kBadMethod : kBadProtocol;
  }
  const size_t overhead = state_ == State::kStartLine ? kStartLineOverhead : kFieldOverhead;
  return message_->head_size + counted(start.size(), overhead) < options_.max_head_size
             ? Check()
             : kHeadTooLarge;
}

Parser::Event Parser::on_line(std::string_view line) {
  Check fault;
  switch (state_) {
    case State::kStartLine:
      message_->head_size += counted(line.size(), kStartLineOverhead);
      fault = options_.is_request ? parse_request_line(line, message_->head)
                                  : parse_status_line(line, message_->head);
      state_ = State::kFields;
      break;
    case State::kChunkLine:
      fault = parse_chunk_line(without_padding(line, options_), message_->body_left);
      state_ = message_->body_left > 0 ? State::kChunk : State::kTrailers;
      message_->head_size = 0;
      recycle(message_->head.fields);
      break;
    case State::kChunkEnd:
      state_ = State::kChunkLine;
      break;
    default:
      if (line.empty() && state_ == State::kFields) return on_head_end();
      if (line.empty()) {
        keep_alive_ &= !message_->head.facts.connection_close;  // A trailer may say so.
        end_message();
        return Event::kEnd;
      }
      message_->head_size += counted(line.size(), kFieldOverhead);
      fault = parse_field_line(line, options_.strictness, options_.is_request, message_->head);
  }
  return fault ? refuse(*fault) : Event::kNeedMore;
}

// RFC 9112, section 6.3.
Parser::Event Parser::on_head_end() {
  const Head::Facts& facts = message_->head.facts;
  const bool persistent = facts.major > 0 && facts.minor > 0;
  keep_alive_ = !facts.connection_close && (persistent || facts.connection_keep_alive);
  message_->body_left = facts.content_length.value_or(0);

  if (!options_.is_request && facts.status / 100 == 1) {
    state_ = State::kIdle;  // The final response is still to come.
  } else if (options_.bodiless || facts.status == 204 || facts.status == 304) {
    end_message();
  } else if (facts.chunked) {
    state_ = State::kChunkLine;
  } else if (facts.has_transfer_encoding && options_.is_request &&
             options_.strictness != Strictness::kInsecure) {
    return refuse({"HPE_INVALID_TRANSFER_ENCODING", "Request has invalid `Transfer-Encoding`"});
  } else if (facts.has_transfer_encoding || (!facts.content_length && !options_.is_request)) {
    keep_alive_ = false;
    state_ = State::kBodyUntilClose;
  } else {
    state_ = State::kSizedBody;
    if (message_->body_left == 0) end_message();
  }
  return Event::kHead;
}

void Parser::end_message() {
  state_ =
      keep_alive_ || options_.strictness == Strictness::kInsecure ? State::kIdle : State::kClosed;
}

Parser::Event Parser::refuse(Fault fault) {
  message_->fault = fault;
  state_ = State::kFailed;
  return Event::kFault;
}

}  // namespace gyre::http
