import { createContext, isContext, measureMemory } from '../../host/vm/context';
import { Module } from '../../host/vm/module';
import { SourceTextModule, SyntheticModule } from '../../host/vm/module-kinds';
import { constants } from '../../host/vm/options';
import {
  compileFunction,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  Script,
} from '../../host/vm/script';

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
