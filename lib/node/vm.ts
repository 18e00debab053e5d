import { createContext, isContext, measureMemory } from '../internal/vm/context';
import { Module } from '../internal/vm/module';
import { SourceTextModule, SyntheticModule } from '../internal/vm/module-kinds';
import { constants } from '../internal/vm/options';
import {
  compileFunction,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  Script,
} from '../internal/vm/script';

export default {
  Script,
  createContext,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  measureMemory,
  constants,
  Module,
  SourceTextModule,
  SyntheticModule,
};
