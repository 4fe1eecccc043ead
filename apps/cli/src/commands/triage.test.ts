import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { demoPath } from '@bowline/lab';
import { describe, expect, it } from 'vitest';
import { User } from '../testing/user.ts';

const SHOP = demoPath('fixtures/shop.txt');

function failedPod(name, message) {
  const status = {
    phase: 'Failed',
    containerStatuses: [{ name: 'app', restartCount: 0, state: { terminated: { exitCode: 1, message } } }],
  };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace: 'shop' },
    spec: { containers: [{ name: 'app' }] },
    status,
  };
}

describe('bowline triage --from', () => {
  it('needs no config, and exits with 1 while there are problems', async () => {
    const user = new User();
    const { status, out, err } = await user.run(['triage', '--from', SHOP]);
    expect(status).toBe(1);
    expect(out).toMatch(/^4 problems [^]*log: fatal: CURRENCY[^]*\+ .*value: euro[^]*\nNot checked: /);
    expect(err).toContain('nothing can be applied');
    expect(await user.run(['triage', '--from', SHOP, 'deploy/storefront'])).toMatchObject({
      status: 0,
      out: expect.stringMatching(/^No problems found/),
    });
  });

  it('wraps at words on a terminal, and keeps the indent', async () => {
    const terminal = new User().terminal(['triage', '--from', SHOP], { columns: 50, rows: 24 });
    expect(await terminal.status).toBe(1);
    expect(await terminal.screen()).toContain(
      '   cause     variable PAGE_SIZE wants key\n             PAGE_SIZE; the ConfigMap has\n',
    );
  });

  it('prints Markdown, with the same exit status', async () => {
    const { status, out, err } = await new User().run(['triage', '--from', SHOP, '--format', 'markdown']);
    expect([status, err]).toEqual([1, '']);
    expect(out).toMatch(/^# Triage in all namespaces \(dump shop.txt\)\n\n\*\*4 problems .* Diagnosed at \d{4}-/);
    expect(out).toMatch(/```text\nlog: fatal: CURRENCY[^]*```diff\n- [^]*\*\*Fix:\*\* Roll back[^]*## Not checked/);
  });

  it('leaves a watch on Ctrl-C', async () => {
    const terminal = new User().terminal(['triage', '--from', SHOP, '--watch']);
    await terminal.shows(/^4 problems[^]*A watch applies no fix/);
    terminal.type('\x03');
    expect([await terminal.status, await terminal.screen()]).toEqual([1, '']);
  });

  it.each([
    ['deploy/checkout', true],
    ['deploy/storefront', false],
  ])('in a pipe, a watch of %s speaks of fixes only if there is one', async (object, hasFix) => {
    const { child } = new User().start(['triage', '--from', SHOP, object, '--watch']);
    const err = text(child.stderr);
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    expect((await err).includes('A watch applies no fix')).toBe(hasFix);
  });

  it('shows the best runbook passage for each finding', async () => {
    const user = new User({ rag: { corpora: [{ name: 'runbooks', enabled: true, path: demoPath('runbooks') }] } });
    const { out } = await user.run(['triage', '--from', SHOP]);
    expect(out.match(/\(\w+\.md:\d+\)/g)).toEqual([
      '(settings.md:3)',
      '(traffic.md:8)',
      '(traffic.md:3)',
      '(checkout.md:3)',
    ]);
  });

  it('gets all the findings, however many, and keeps their text from the terminal', async () => {
    const user = new User();
    user.write(
      'pods.json',
      JSON.stringify(Array.from({ length: 1500 }, (_, index) => failedPod(`task-${index}`, '\x1b[2Jgone'))),
    );
    const { out } = await user.run(['triage', '--from', 'pods.json']);
    expect(out).toContain('\n1500. [error] Pod shop/task-');
    expect(out).not.toContain('\x1b');
    expect(JSON.parse((await user.run(['triage', '--from', 'pods.json', '--json'])).out).findings).toHaveLength(1500);
  });

  it('sends the report through bowline serve as data, but only to a caller that asks and has room', async () => {
    const { mcp } = await new User({ k8s: { enabled: true, from: SHOP } }).serve();
    const call = (_meta) => mcp.callTool({ name: 'k8s_diagnose', arguments: {}, _meta });
    const plain = await call();
    expect(plain._meta).toBeUndefined();

    const whole = await call({ 'bowline/data-bytes': 1e6 });
    expect(whole.content).toEqual(plain.content);
    expect(whole._meta['bowline/data'].report.findings).toHaveLength(4);

    const { report } = (await call({ 'bowline/data-bytes': 2500 }))._meta['bowline/data'];
    expect(Buffer.byteLength(JSON.stringify(report))).toBeLessThan(2500);
    expect(report.omitted).toBeGreaterThan(0);
    expect(report.findings.length + report.omitted).toBe(4);
  });

  it('is /triage in the chat', async () => {
    const user = new User({});
    expect((await user.run([], `/triage svc storefront --from ${SHOP}\n`)).out).toContain('matches no pod');
  });

  it.each([
    [[], 'KUBECONFIG'],
    [['--from', 'absent.yaml'], 'There is no file or folder'],
    [['-n', 'a', '-A'], 'not both'],
    [['-n', ''], 'needs a namespace'],
    [['--format', 'html'], 'text, markdown or json'],
    [['--watch', '--interval', '0'], 'from 1s to 1d'],
    [['--watch', '--from', 'absent.yaml'], 'There is no file or folder'],
  ])('exits with 2 for %j', async (args, message) => {
    expect(await new User().run(['triage', ...args])).toMatchObject({
      status: 2,
      err: expect.stringContaining(message),
    });
  });
});
