import { expect, it } from 'vitest';
import { REDACTED } from '../mark.ts';
import { Redactor } from '../redactor.ts';

it.each([
  '| Host | db1 |\n| Password | VALUE |\n| Port | 5432 |',
  '| **Admin password:** | `VALUE` |\r\n',
  '|===\n|API key |VALUE\n|===',
])('masks the value in a row that names a credential: %j', (table) => {
  expect(new Redactor().redact(table.replace('VALUE', 'Tr0ub4-dor.3'))).toBe(table.replace('VALUE', REDACTED));
});

it.each(['| Token | Meaning |\n|---|---|', '| `password` | The one to log in with. |', '| Secret | db-login-2 |'])(
  'leaves a row that only speaks of one: %j',
  (table) => expect(new Redactor().redact(table)).toBe(table),
);
