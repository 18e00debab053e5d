# Servers and clients that the tests talk to. `make test` installs them into .toolchain/test-env.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - curl=8.23.0
  - nginx=1.31.1
  - postgresql=18.6
  - redis-server=8.8.0
