import { expect, it } from 'vitest';
import { apiError } from './errors.ts';

it.each([
  [' "" is invalid: patch: unknown field "spec.a"', 'The request is invalid: patch: unknown field "spec.a"'],
  ['Service "web" is invalid: spec.ports: Required value', 'Service "web" is invalid: spec.ports: Required value'],
])('says what is invalid: %s', (message, expected) => {
  const body = JSON.stringify({ kind: 'Status', message });
  expect(apiError(422, body, 'https://127.0.0.1:1', 'token').message).toBe(expected);
});
