# Compiles lib/ and the bundled packages, and packs them with a V8 snapshot into gyre.image.
set(npm_bin "${PROJECT_SOURCE_DIR}/node_modules/.bin")

# tsc inlines the enums of lib/native, so a stale declaration would make a wrong program.
file(GLOB declarations CONFIGURE_DEPENDS lib/native/*)
add_custom_command(
  OUTPUT declarations.stamp
  COMMAND declare check "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/lib/native"
  COMMAND ${CMAKE_COMMAND} -E touch declarations.stamp
  DEPENDS declare ${declarations}
  COMMENT "Checking lib/native against the bindings"
  VERBATIM)

file(GLOB_RECURSE lib_sources CONFIGURE_DEPENDS lib/*.ts)
add_custom_command(
  OUTPUT lib.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf lib
  COMMAND "${npm_bin}/tsc" --project "${PROJECT_SOURCE_DIR}" --noCheck --outDir lib
  # tsc first sets every export to undefined. V8 takes a property for a constant only if it is set once.
  COMMAND find lib -name *.js -exec sed -i "/^exports\\..* = void 0.$/d" {} +
  # require(import('./x')) becomes require('./x'): see lib/core/library/require.d.ts.
  COMMAND find lib -name *.js -exec sed -i -E
          "s/require\\(Promise.resolve\\(\\).then\\(\\(\\) => __importStar\\((require\\([^)]*\\))\\)\\)\\)/\\1/g" {} +
  COMMAND ${CMAKE_COMMAND} -E touch lib.stamp
  DEPENDS ${lib_sources} tsconfig.json
  COMMENT "Compiling lib/"
  VERBATIM)

# NAME=ENTRY: lib/ imports each of these by NAME. package.json lists them too, for their licences.
set(bundled_packages
  amaro=./node_modules/amaro/dist/index.js
  cjs-module-lexer=./node_modules/cjs-module-lexer/lexer.js
  temporal-polyfill/full/implementation=./node_modules/temporal-polyfill/full/implementation.js
  undici=./node_modules/undici/index-fetch.js)
list(TRANSFORM bundled_packages PREPEND "vendor/")
add_custom_command(
  OUTPUT packages.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf "${PROJECT_BINARY_DIR}/packages"
  # Without --keep-names, which redefines the name of every closure as it is made.
  # The define is undici's switch for fetch to send "User-Agent: node".
  COMMAND "${npm_bin}/esbuild" ${bundled_packages} --bundle --platform=node --format=cjs
          --define:__UNDICI_IS_NODE__=true
          --log-level=warning "--outdir=${PROJECT_BINARY_DIR}/packages"
  COMMAND ${CMAKE_COMMAND} -E touch "${PROJECT_BINARY_DIR}/packages.stamp"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  DEPENDS package-lock.json
  COMMENT "Bundling packages"
  VERBATIM)

add_custom_command(
  OUTPUT gyre.image
  COMMAND make-image gyre.image lib packages
  DEPENDS make-image declarations.stamp lib.stamp packages.stamp
  COMMENT "Making the snapshot and code caches"
  VERBATIM)

# The linker turns the file into an object with the symbols _binary_gyre_image_{start,end}.
add_custom_command(
  OUTPUT image.o
  COMMAND "${GYRE_ENV}/bin/x86_64-conda-linux-gnu-objcopy" -I binary -O elf64-x86-64
          --set-section-alignment .data=64
          --rename-section .data=.rodata,alloc,load,readonly,data,contents gyre.image image.o
  DEPENDS gyre.image
  VERBATIM)

# For process.versions.
foreach(package amaro undici)
  string(JSON version GET "${manifest}" devDependencies ${package})
  string(TOUPPER ${package} package)
  set_property(SOURCE src/bindings/process/versions.cc APPEND PROPERTY COMPILE_DEFINITIONS ${package}_VERSION="${version}")
endforeach()
