export { CustomEvent, Event, trusted } from '../internal/events/event';
export { kMakeEvent, NodeEventTarget } from '../internal/events/node-target';
export { kListenersChanged } from '../internal/events/registry';
export { defineEventHandler, EventTarget, isEventTarget } from '../internal/events/target';
