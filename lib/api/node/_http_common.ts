// Undocumented. This is the part of it that packages use.

import { methods } from '../../native/http';
import { isFieldText, isToken } from '../../protocols/http/outgoing-fields';
import { HTTPParser } from '../../protocols/http/standalone-parser';

export default {
  HTTPParser,
  methods: methods(),
  _checkIsHttpToken: isToken,
  _checkInvalidHeaderChar: (value: string): boolean => !isFieldText(value),
};
