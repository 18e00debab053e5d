declare namespace NodeJS {
  interface Require {
    /**
     * Loads a module of lib/ now: `require(import('./zlib'))`. TypeScript knows a module's type only from an `import`,
     * so one is written around the path. The build takes it out again (cmake/image.cmake), and no promise is made.
     * A bare path would give `any`, so tools/layers refuses it.
     */
    <Module>(module: Promise<Module>): Module;
  }
}
