#include "crypto/curve.h"

#include <openssl/ec.h>
#include <openssl/objects.h>

#include "crypto/bignum.h"

namespace gyre::crypto {
namespace {

using Group = CPointer<EC_GROUP, EC_GROUP_free>;
using Point = CPointer<EC_POINT, EC_POINT_free>;

Failure invalid_curve() { return fail_type("ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name"); }

Outcome<Group> new_group(const std::string& curve) {
  const DiscardErrors discard;
  Group group(EC_GROUP_new_by_curve_name(GYRE_TRY(find_curve(curve))));
  if (!group) return invalid_curve();
  return group;
}

Outcome<ByteBuffer> encode(const Group& group, const Point& point, PointForm form) {
  static constexpr point_conversion_form_t kForms[] = {
      POINT_CONVERSION_UNCOMPRESSED, POINT_CONVERSION_COMPRESSED, POINT_CONVERSION_HYBRID};
  uint8_t* bytes = nullptr;
  const size_t size =
      EC_POINT_point2buf(group.get(), point.get(), kForms[static_cast<int>(form)], &bytes, nullptr);
  GYRE_OPENSSL(size > 0);
  ByteBuffer encoded(Bytes(bytes, size));
  OPENSSL_free(bytes);
  return encoded;
}

}  // namespace

Outcome<int> find_curve(const std::string& name) {
  int nid = EC_curve_nist2nid(name.c_str());
  if (nid == NID_undef) nid = OBJ_sn2nid(name.c_str());
  if (nid == NID_undef) return invalid_curve();
  return nid;
}

Outcome<ByteBuffer> convert_point(const std::string& curve, Bytes encoded, PointForm form) {
  const Group group = GYRE_TRY(new_group(curve));
  const Point point(EC_POINT_new(group.get()));
  if (EC_POINT_oct2point(group.get(), point.get(), encoded.data(), encoded.size(), nullptr) != 1) {
    const DiscardErrors discard;
    return fail("ERR_CRYPTO_OPERATION_FAILED", "Failed to convert Buffer to EC_POINT");
  }
  return encode(group, point, form);
}

Outcome<ByteBuffer> public_point(const std::string& curve, const SecureBytes& private_scalar) {
  const Group group = GYRE_TRY(new_group(curve));
  const Bignum scalar = to_bignum(private_scalar.bytes());
  if (!scalar || BN_is_zero(scalar.get()) ||
      BN_cmp(scalar.get(), EC_GROUP_get0_order(group.get())) >= 0) {
    return fail_range("ERR_CRYPTO_INVALID_KEYTYPE",
                      "Private key is not valid for specified curve.");
  }
  BN_set_flags(scalar.get(), BN_FLG_CONSTTIME);
  const Point point(EC_POINT_new(group.get()));
  GYRE_OPENSSL(EC_POINT_mul(group.get(), point.get(), scalar.get(), nullptr, nullptr, nullptr));
  return encode(group, point, PointForm::kUncompressed);
}

}  // namespace gyre::crypto
