declare namespace NodeJS {
  interface Require {
    /**
     * Loads a module of lib/ now: `require(import('./zlib'))`. TypeScript knows a module's type only from an `import`,
     * so one is written around the path. The build takes it out again (cmake/image.cmake), and no promise is made.
     */
    <Module>(module: Promise<Module>): Module;
    /** Takes the place of Node's declaration, which would give `any` for a bare path. */
    (path: string): unknown;
  }
}
