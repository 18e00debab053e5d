# The toolchain and libraries. `make` installs them into .toolchain/env.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=26.10.0 # Carries V8, ada and simdutf. Its node and npm are build tools only.
  - simdutf=8.0.0 # The header only: the code comes with V8.
  - simdjson=4.6.11 # Must match the copy that V8's library exports.
  - libuv=1.52.1
  - c-ares=1.34.8
  - openssl=3.6.5
  - libnghttp2=1.68.1
  - icu=78.3
  - tzdata=2026c # ICU's time zones are updated from it.
  - zlib-ng=2.3.3
  - brotli=1.2.1
  - zstd=1.5.7
  - hdrhistogram-c=0.11.9
  - libsqlite=3.54.1
  - gxx_linux-64=15.3.0
  - sysroot_linux-64=2.34
  - cmake=4.4.4
  - ninja=1.13.2
  - mold=2.40.4
  - ccache=4.14
  - clang-tools=22.1.0
  - clang-22=22.1.0 # Builds the fuzzers, and has the compiler headers that clang-tidy needs.
  - compiler-rt=22.1.0 # libFuzzer.
  - gtest=1.18.0
