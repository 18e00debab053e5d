#pragma once

#include "http/parser.h"

namespace gyre::fuzz {

// Checks the properties of the HTTP/1 parser on the bytes of one connection.
void check_messages(std::string_view input, http::Parser::Options options);

}  // namespace gyre::fuzz
