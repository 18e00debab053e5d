#pragma once

#include "crypto/key.h"

namespace gyre::crypto {

// Each algorithm reads the settings that apply to it.
struct KeygenSettings {
  std::string algorithm;  // OpenSSL's name for it.
  std::optional<uint32_t> bits;
  std::optional<uint32_t> public_exponent;
  std::optional<std::string> hash;
  std::optional<std::string> mgf1_hash;
  std::optional<uint32_t> salt_length;
  std::optional<uint32_t> divisor_bits;
  std::optional<std::string> curve;
  std::optional<bool> explicit_curve;
  std::optional<uint32_t> generator;
  std::optional<SharedKey> domain;  // Ready-made parameters for DH or DSA.
};

Outcome<SharedKey> generate_key_pair(const KeygenSettings& settings);
// A key that holds only the parameters of DH or DSA.
Outcome<SharedKey> generate_domain(const KeygenSettings& settings);

// The prime of a group of RFC 2409 or RFC 3526, such as "modp14". The generator is 2.
Outcome<ByteBuffer> modp_prime(const std::string& group);
// The DH_CHECK_* flags for what is wrong with a DH domain.
int domain_faults(Key& domain);

}  // namespace gyre::crypto
