// The names and labels of the Encoding standard.

import { lazy } from '../library/lazy';

/** Each name is a label too. */
const LABELS: Record<string, string> = {
  'utf-8': 'utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8',
  'utf-16le': 'utf-16 ucs-2 unicode unicodefeff csunicode iso-10646-ucs-2',
  'utf-16be': 'unicodefffe',
  ibm866: '866 cp866 csibm866',
  'iso-8859-2': 'iso8859-2 iso88592 iso_8859-2 iso_8859-2:1987 iso-ir-101 latin2 l2 csisolatin2',
  'iso-8859-3': 'iso8859-3 iso88593 iso_8859-3 iso_8859-3:1988 iso-ir-109 latin3 l3 csisolatin3',
  'iso-8859-4': 'iso8859-4 iso88594 iso_8859-4 iso_8859-4:1988 iso-ir-110 latin4 l4 csisolatin4',
  'iso-8859-5': 'iso8859-5 iso88595 iso_8859-5 iso_8859-5:1988 iso-ir-144 cyrillic csisolatincyrillic',
  'iso-8859-6':
    'iso8859-6 iso88596 iso_8859-6 iso_8859-6:1987 iso-8859-6-e iso-8859-6-i iso-ir-127 arabic asmo-708 ecma-114 csiso88596e csiso88596i csisolatinarabic',
  'iso-8859-7':
    'iso8859-7 iso88597 iso_8859-7 iso_8859-7:1987 iso-ir-126 greek greek8 ecma-118 elot_928 sun_eu_greek csisolatingreek',
  'iso-8859-8':
    'iso8859-8 iso88598 iso_8859-8 iso_8859-8:1988 iso-8859-8-e iso-ir-138 hebrew visual csiso88598e csisolatinhebrew',
  'iso-8859-8-i': 'logical csiso88598i',
  'iso-8859-10': 'iso8859-10 iso885910 iso-ir-157 latin6 l6 csisolatin6',
  'iso-8859-13': 'iso8859-13 iso885913',
  'iso-8859-14': 'iso8859-14 iso885914',
  'iso-8859-15': 'iso8859-15 iso885915 iso_8859-15 l9 csisolatin9',
  'iso-8859-16': '',
  'koi8-r': 'koi koi8 koi8_r cskoi8r',
  'koi8-u': 'koi8-ru',
  macintosh: 'mac x-mac-roman csmacintosh',
  'windows-874': 'dos-874 tis-620 iso-8859-11 iso8859-11 iso885911',
  'windows-1250': 'cp1250 x-cp1250',
  'windows-1251': 'cp1251 x-cp1251',
  'windows-1252':
    'cp1252 x-cp1252 ascii us-ascii ansi_x3.4-1968 cp819 ibm819 iso-8859-1 iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 iso-ir-100 latin1 l1 csisolatin1',
  'windows-1253': 'cp1253 x-cp1253',
  'windows-1254':
    'cp1254 x-cp1254 iso-8859-9 iso8859-9 iso88599 iso_8859-9 iso_8859-9:1989 iso-ir-148 latin5 l5 csisolatin5',
  'windows-1255': 'cp1255 x-cp1255',
  'windows-1256': 'cp1256 x-cp1256',
  'windows-1257': 'cp1257 x-cp1257',
  'windows-1258': 'cp1258 x-cp1258',
  'x-mac-cyrillic': 'x-mac-ukrainian',
  'x-user-defined': '',
  gbk: 'x-gbk gb2312 gb_2312 gb_2312-80 chinese iso-ir-58 csgb2312 csiso58gb231280',
  gb18030: '',
  big5: 'big5-hkscs cn-big5 x-x-big5 csbig5',
  'euc-jp': 'x-euc-jp cseucpkdfmtjapanese',
  'iso-2022-jp': 'csiso2022jp',
  shift_jis: 'shift-jis sjis x-sjis ms932 ms_kanji windows-31j csshiftjis',
  'euc-kr': 'korean windows-949 ks_c_5601-1987 ks_c_5601-1989 ksc5601 ksc_5601 iso-ir-149 cseuckr csksc56011987',
};

const namesByLabel = lazy(() => {
  const names = new Map<string, string>();
  for (const [name, labels] of Object.entries(LABELS)) {
    for (const label of `${name} ${labels}`.trim().split(' ')) names.set(label, name);
  }
  return names;
});

export function encodingOfLabel(label: string): string | undefined {
  if (label === 'utf-8') return label;
  const bare = /^[\t\n\f\r ]*([!-~]+)[\t\n\f\r ]*$/.exec(label)?.[1];
  return bare && namesByLabel().get(bare.toLowerCase());
}
