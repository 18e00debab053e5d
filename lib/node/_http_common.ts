// Undocumented. This is the part of it that packages use.

import { isFieldText, isToken } from '../internal/http/outgoing-fields';
import { HTTPParser } from '../internal/http/standalone-parser';
import { methods } from '../native/http';

export default {
  HTTPParser,
  methods: methods(),
  _checkIsHttpToken: isToken,
  _checkInvalidHeaderChar: (value: string): boolean => !isFieldText(value),
};
