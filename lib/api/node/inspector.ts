import { debuggerConsole } from '../../tools/inspector/console';
import { DOMStorage } from '../../tools/inspector/dom-storage';
import { Network } from '../../tools/inspector/network/domain';
import { NetworkResources } from '../../tools/inspector/network/resources';
import { close, open, url, waitForDebugger } from '../../tools/inspector/server';
import { Session } from '../../tools/inspector/session';

export default {
  open,
  close,
  url,
  waitForDebugger,
  console: debuggerConsole,
  Session,
  Network,
  NetworkResources,
  DOMStorage,
};
