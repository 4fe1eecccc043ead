import { describe, expect, it } from 'vitest';
import { accountName } from '../account.ts';
import { CONSOLE_CALLER } from '../callers.ts';
import { schemaParts } from '../config/section.ts';
import { teamSchema } from '../config/team.ts';
import { Access } from './access.ts';
import { callerFromClaims, isHostToken } from './claims.ts';
import { checkTeam } from './doctor.ts';

const parse = (team) => teamSchema(schemaParts('/', {})).parse(team);
const OIDC = {
  issuer: 'https://id.example.com',
  client_id: 'bowline',
  roles: { approver: ['oncall'], viewer: ['staff'] },
};
const oidcWith = (more = {}) => parse({ oidc: { ...OIDC, ...more } }).oidc;
const sre = { name: 'sre', token_env: 'A', role: 'approver' };
const host = { name: 'sre', token_env: 'B', role: 'caller' };
const env = { A: 'a'.repeat(32), B: 'b'.repeat(32) };

describe('the config', () => {
  it.each([
    ['E\u0301quipe', 'Équipe'],
    ['टीम', 'टीम'],
  ])('takes the name %s in any script, however its accents were saved', (name, read) => {
    expect(parse({ users: [{ ...sre, name }] }).users[0].name).toBe(read);
  });

  it.each([
    [{ users: [sre, { ...sre, name: 'Sre', token_env: 'B' }] }, 'twice'],
    [{ users: [{ ...sre, name: 'Unknown' }] }, 'no name'],
    [{ users: [{ ...sre, name: 'system:admin' }] }, 'letters'],
    [{ users: [{ ...sre, groups: ['system:masters'] }] }, 'system:'],
    [{ impersonate: { groups_prefix: 'system:' } }, 'system:'],
    [{ oidc: { ...OIDC, issuer: 'http://id.example.com' } }, 'must be https'],
    [{ oidc: { ...OIDC, issuer: 'id.example.com' } }, 'URL'],
    [{ oidc: { ...OIDC, issuer: `${OIDC.issuer}/.well-known/openid-configuration` } }, 'the issuer alone'],
    [{ oidc: { ...OIDC, roles: {} } }, 'must name a group'],
  ])('refuses %j', (team, cause) => {
    expect(() => parse(team)).toThrow(cause);
  });

  it.each([
    [{ A: env.A }, 'B, named by team.users[1].token_env, is not set'],
    [{ ...env, B: ' \n' }, 'is blank'],
    [{ ...env, B: `${env.A}\n` }, 'B (sre, caller) holds the same token as A (sre, approver)'],
  ])('refuses the variables %j', (variables, cause) => {
    expect(() => new Access(parse({ users: [sre, host] }), variables)).toThrow(cause);
  });

  it.each([
    [{ users: [sre, host] }, env, []],
    [{ users: [sre] }, { A: 'short' }, ['could be guessed']],
    [{ users: [host] }, env, ['Nobody is an approver']],
    [{ users: [sre, host], second_approver: ['prod'] }, env, ['one approver']],
    [{ second_approver: ['prod'] }, {}, []],
    [{ users: [sre] }, {}, ['is not set']],
  ])('doctor on %j', async (team, variables, problems) => {
    const checks = await checkTeam(parse(team), variables);
    const texts = checks.filter(({ status }) => status !== 'ok').map(({ text }) => text);
    expect(texts).toEqual(problems.map((problem) => expect.stringContaining(problem)));
  });
});

describe('claims', () => {
  const usual = { sub: 'id|7', email: 'sre@example.com', groups: ['staff', 'oncall'] };

  it.each([
    [{}, {}, 'sre@example.com', 'approver'],
    [{ email: undefined }, {}, 'id|7', 'approver'],
    [{ email_verified: false }, {}, 'id|7', 'approver'],
    [{ email_verified: 'false' }, {}, 'id|7', 'approver'],
    [{ groups: 'staff' }, {}, 'sre@example.com', 'viewer'],
    [{ upn: 'sre' }, { name_claim: 'upn' }, 'sre', 'approver'],
    [{ realm: { roles: ['staff'] } }, { groups_claim: 'realm.roles' }, 'sre@example.com', 'viewer'],
    [{ 'https://a.example/g': ['staff'] }, { groups_claim: 'https://a.example/g' }, 'sre@example.com', 'viewer'],
  ])('%j under %j is %s, %s', (claims, config, name, role) => {
    expect(callerFromClaims({ ...usual, ...claims }, oidcWith(config))).toMatchObject({ name, role });
  });

  it.each([
    [{ groups: ['Oncall', 7, null] }, {}, 'none of their groups'],
    [{ groups: undefined }, {}, 'no claim "groups"'],
    [{ email_verified: false }, { name_claim: 'email' }, 'unverified'],
    [{}, { name_claim: 'upn' }, 'missing'],
    ...['Unknown', 'bowline:console', 'system:admin', ' system:admin', 'a\nb', 'a\u202Eb', 'a'.repeat(256)].map(
      (email) => [{ email }, {}, 'reserved'],
    ),
  ])('%j under %j is refused', (claims, config, cause) => {
    const refusal = expect.objectContaining({ status: 403, message: expect.stringContaining(cause) });
    expect(() => callerFromClaims({ ...usual, ...claims }, oidcWith(config))).toThrow(refusal);
  });

  it.each([
    [{ aud: 'bowline' }, false],
    [{ aud: 'bowline', azp: 'bowline' }, false],
    [{ aud: 'bowline', azp: 'a-host' }, true],
    [{ aud: ['bowline', 'https://b.example/mcp'] }, true],
    [{ aud: 'api', azp: 'a-script' }, false],
    [{ aud: ['api', 'https://b.example/mcp'] }, true],
  ])('%j may be a host’s: %s', (claims, expected) => {
    expect(isHostToken(claims, oidcWith({ audience: 'api' }), ['https://b.example/mcp'])).toBe(expected);
  });
});

it.each([
  [true, { user: 'sre', groups: ['ops', 'tem:masters'] }],
  [
    { user_prefix: 'oidc:', groups_prefix: 'g:' },
    { user: 'oidc:sre', groups: ['g:ops', 'g:tem:masters'] },
  ],
  [{ groups_prefix: 'sys' }, { user: 'sre', groups: ['sysops'] }],
])('impersonate: %j never gives a system group', (impersonate, expected) => {
  const access = new Access(parse({ impersonate }), {});
  expect(
    access.impersonationOf({ name: 'sre', role: 'caller', groups: ['ops', 'system:masters', 'tem:masters'] }),
  ).toEqual(expected);
  expect(access.impersonationOf(CONSOLE_CALLER)).toEqual({ user: 'bowline:console', groups: [] });
});

const account = { issuer: OIDC.issuer, subject: '7' };
it.each([
  [{ users: [sre] }, { name: 'sre', role: 'caller' }, true],
  [{ users: [{ ...sre, role: 'viewer' }] }, { name: 'sre', role: 'caller' }, false],
  [{ users: [sre] }, { name: 'sre', role: 'approver', groups: ['admins'] }, false],
  [{ users: [sre] }, { role: 'caller' }, false],
  [{ users: [sre] }, CONSOLE_CALLER, true],
  [{ users: [sre] }, { name: accountName(), role: 'approver' }, false],
  [{}, { name: accountName(), role: 'approver' }, true],
  [{ oidc: OIDC }, { name: 'bo', role: 'caller', groups: ['oncall'], oidc: account }, true],
  [{ oidc: OIDC }, { name: 'bo', role: 'caller', groups: ['staff'], oidc: account }, false],
  [{ oidc: OIDC }, { name: 'bo', role: 'caller', groups: ['oncall'] }, false],
  [
    { oidc: { ...OIDC, issuer: 'https://new.example.com' } },
    { name: 'bo', role: 'caller', groups: ['oncall'], oidc: account },
    false,
  ],
  [{ users: [sre] }, { name: 'sre', role: 'approver', oidc: account }, false],
])('under %j, %j may still ask: %s', (team, caller, expected) => {
  expect(new Access(parse(team), env).mayStillAsk(caller)).toBe(expected);
});
