// What `process` says about how gyre was built. Packages test these to learn what they may use.

import * as native from '../../native/versions';

const versions = Object.fromEntries(native.versions());
const arch = native.architecture();

export const buildFacts = {
  version: `v${versions.node}`,
  versions,
  arch,
  platform: 'linux',
  // Packages take any other name to mean a browser.
  release: { name: 'node' },
  config: Object.freeze({
    target_defaults: Object.freeze({ default_configuration: 'Release' }),
    variables: Object.freeze({
      host_arch: arch,
      target_arch: arch,
      asan: 0,
      // node-gyp builds addons with these variables, and Node's common.gypi has no default for the next three.
      enable_lto: false,
      enable_thin_lto: false,
      lto_jobs: '',
      napi_build_version: versions.napi,
      node_module_version: Number(versions.modules),
      node_shared: false,
      node_shared_openssl: true,
      node_use_amaro: true,
      node_use_openssl: true,
      v8_enable_i18n_support: 1,
      v8_enable_inspector: 1,
    }),
  }),
  features: {
    inspector: true,
    debug: false,
    uv: true,
    ipv6: true,
    tls_alpn: true,
    tls_sni: true,
    tls_ocsp: true,
    tls: true,
    openssl_is_boringssl: false,
    cached_builtins: true,
    require_module: true,
    quic: false,
    typescript: 'strip',
  },
};
