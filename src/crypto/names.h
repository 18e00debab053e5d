#pragma once

// The names in a certificate as text. Whoever made the certificate chose them, so anything that
// could pass for a separator is escaped.

#include <openssl/x509v3.h>

#include <string>
#include <vector>

namespace gyre::crypto {

using NameFields = std::vector<std::pair<std::string, std::string>>;

// One field a line.
std::string format_name(const X509_NAME* name);
// Not escaped.
NameFields name_fields(const X509_NAME* name);

// "DNS:example.com". An unusual value is written as a JSON string.
std::string format_general_name(const GENERAL_NAME* name);

// The short or long name of an object, or its dotted number if it has none.
std::string object_name(const ASN1_OBJECT* object, bool short_form);
std::string object_number(const ASN1_OBJECT* object);

}  // namespace gyre::crypto
