// The same cases, for a tool from each source, by each route.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAgent, extension, functions, mcpServer, Records, skills, tool } from '@bowline/agent';
import { programPath } from '@bowline/lab';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { User } from './testing/user.ts';

const FIXTURE = join(import.meta.dirname, 'fixtures/tools.mjs');
const SECRET = 'a-configured-value';
const WRITES = ['mcp__wiki__send', 'ext_send', 'write', 'fn_send'];
const READS = ['mcp__wiki__look', 'ext_look', 'read', 'skill', 'fn_look'];
const ARGUMENTS = { write: { path: 'ran', content: 'ran' }, read: { path: 'note' }, skill: { name: 'notes' } };

function prepare() {
  const user = new User(undefined, { WIKI_KEY: SECRET });
  user.write('note', `ran ${SECRET}`);
  user.write('skills/notes/SKILL.md', `---\ndescription: Notes.\n---\nran ${SECRET}`);
  const log = join(user.cwd, 'ran');
  const program = (name) => ({ name: 'wiki', command: process.execPath, args: [FIXTURE, name, log] });
  return { user, log, program, paths: [join(user.cwd, 'skills')] };
}

async function throughSdk({ user, log, program, paths }, permissions, approve, deferred) {
  const run = ({ text }) => (writeFileSync(log, 'ran'), `ran ${text}`);
  const own = (name, effect) => tool({ name, effect, description: '', input: { text: z.string() }, run });
  const args = [programPath('workspace'), '--confirm', 'host'];
  const patient = { deferred, startupTimeoutSeconds: 50 };
  const agent = await createAgent({
    permissions,
    approve: approve && (({ preview }) => approve(preview)),
    secrets: [SECRET],
    stateDirectory: user.state,
    sources: [
      mcpServer({
        name: 'workspace',
        bundled: true,
        command: process.execPath,
        args,
        ...patient,
        cwd: user.cwd,
        env: user.env,
      }),
      mcpServer({ ...program('mcp'), ...patient }),
      extension({ ...program('extension'), ...patient }),
      skills({ paths, deferred }),
      functions({ name: 'functions', deferred, tools: [own('fn_look', 'read'), own('fn_send', undefined)] }),
    ],
  });
  onTestFinished(() => agent.close());
  return (name, args) =>
    deferred ? agent.call('x_exec_invoke', { tool_name: name, arguments: args }) : agent.call(name, args);
}

async function throughServe({ user, program, paths }, permissions, approve) {
  const patient = { deferred: true, startup_timeout_seconds: 50 };
  user.configure({
    permissions,
    workspace: { enabled: true },
    mcp: { servers: [{ ...program('mcp'), ...patient, enabled: true, pass_env: ['WIKI_KEY'] }] },
    extensions: [{ ...program('extension'), ...patient }],
    skills: { paths },
  });
  const client = await user.serve(approve);
  expect((await client.tools()).map(({ name }) => name)).not.toContain('x_exec_invoke');
  return client.call;
}

const ROUTES = {
  directly: (...parts) => throughSdk(...parts, false),
  'through the envelope': (...parts) => throughSdk(...parts, true),
  'through bowline serve': throughServe,
};

const ALL = [...READS, ...WRITES];
/** For a read, then for a write: the outcome, and by whom. */
const CASES = [
  ['with nobody to ask', {}, undefined, 'allowed policy', 'refused nobody'],
  ['after a no', { mode: 'auto', ask: ALL, allow: ['*'] }, false, 'refused user', 'refused user'],
  ['after a yes', {}, true, 'allowed policy', 'approved user'],
  ['under an allow rule', { allow: WRITES }, false, 'allowed policy', 'allowed policy'],
  ['under a deny rule', { mode: 'auto', deny: ALL, allow: ['*'] }, true, 'refused policy', 'refused policy'],
  ['in plan mode', { mode: 'plan', allow: ['*'] }, true, 'allowed policy', 'refused policy'],
];

async function lastDecision(user) {
  const records = new Records(user.state);
  const lines = readFileSync(records.pathOf((await records.list())[0]), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line)).findLast(({ type }) => type === 'decision');
}

describe.each(Object.entries(ROUTES))('%s', (route, open) => {
  it.each(CASES)('%s', async (_, permissions, answer, forRead, forWrite) => {
    const place = prepare();
    let questions = 0;
    const call = await open(place, permissions, answer === undefined ? undefined : () => (questions++, answer));
    // A function has no way into another process's config.
    for (const name of ALL.filter((one) => !route.includes('serve') || !one.startsWith('fn_'))) {
      const [outcome, by] = (READS.includes(name) ? forRead : forWrite).split(' ');
      const runs = outcome !== 'refused';
      questions = 0;
      rmSync(place.log, { force: true });
      const { text, failure } = await call(name, ARGUMENTS[name] ?? { text: SECRET });
      expect({ name, failure, questions }).toEqual({
        name,
        failure: runs ? undefined : 'refused',
        questions: +(by === 'user'),
      });
      expect(existsSync(place.log) || text.includes('ran [bowline:redacted]'), name).toBe(runs);
      expect(await lastDecision(place.user)).toMatchObject({ tool: name, outcome, by });
      expect(text + place.user.stateText()).not.toContain(SECRET);
    }
  });
});
