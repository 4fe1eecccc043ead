import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { startRelay } from '@bowline/lab/services/relay';
import { describeCluster, eventually, freshNamespace, kubectl, lab } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { User } from '../testing/user.ts';

/** A user with no config, whose way to the cluster can be cut, and an empty namespace. */
async function watcher() {
  const namespace = await freshNamespace('watch');
  const relay = await startRelay(lab.server);
  onTestFinished(relay.stop);
  const user = new User();
  const kubeconfig = readFileSync(lab.kubeconfig, 'utf8');
  user.write('kubeconfig', kubeconfig.replace(lab.server, relay.url.replace('http:', 'https:')));
  Object.assign(user.env, { KUBECONFIG: join(user.cwd, 'kubeconfig') });
  return {
    user,
    namespace,
    relay,
    args: ['triage', '-n', namespace, '--watch', '--interval', '1s'],
    breakIt: () => kubectl(['create', 'service', 'clusterip', 'web', '--tcp=80', '-n', namespace]),
    mendIt: () => kubectl(['delete', 'service', 'web', '-n', namespace]),
  };
}

describeCluster('bowline triage --watch', () => {
  it('shows what is new, what has cleared and that the cluster is gone, and gives the terminal back', async () => {
    const { user, relay, args, breakIt, mendIt } = await watcher();
    const terminal = user.terminal(args);
    await terminal.shows(/^No problems found[^]*Last looked at \d\d:/);
    await breakIt();
    await terminal.shows(/^1 problem[^]*\/web · NEW at/);
    await mendIt();
    await terminal.shows(/^No problems found[^]*Cleared at \S+ \[warning] Service \S+\/web/);

    relay.setCut(true);
    expect(await terminal.shows(/^The diagnosis fails[^]*Out of date/)).not.toContain('No problems found');
    relay.setCut(false);
    await terminal.shows(/^No problems found/);

    await terminal.resize({ columns: 50, rows: 6 });
    await terminal.shows(/^No problems found(?:.*\n){5}q: leave.* more lines▮$/);
    terminal.type('q');
    expect(await terminal.status).toBe(0);
    expect(await terminal.screen()).not.toContain('Last looked');
    expect(terminal.raw()).toContain('\x1b[?25h\x1b[?1049l');
    expect(user.stateText().match(/"type":"call"/g).length).toBeGreaterThan(2);
  });

  it('stays where it began when kubectl goes elsewhere', async () => {
    const { user, namespace, breakIt } = await watcher();
    user.write(
      'kubeconfig',
      readFileSync(user.env.KUBECONFIG, 'utf8').replace(/namespace: .*/, `namespace: ${namespace}`),
    );
    const terminal = user.terminal(['triage', '--watch', '--interval', '1s']);
    await terminal.shows(/^No problems found/);

    // It is replaced in one step, so that no look reads half a file.
    const moved = readFileSync(user.env.KUBECONFIG, 'utf8').replace(namespace, await freshNamespace('watch-other'));
    user.write('kubeconfig.new', moved);
    renameSync(join(user.cwd, 'kubeconfig.new'), user.env.KUBECONFIG);
    await breakIt();
    expect(await terminal.shows(/^1 problem[^]*\/web · NEW at/)).toContain(`1 problem in ${namespace} `);
  });

  it('prints a line of JSON for each change in a pipe, and exits by the last look', async () => {
    const { user, relay, args, breakIt } = await watcher();
    const { child, status } = user.start([...args, '--json']);
    let out = '';
    child.stdout.setEncoding('utf8').on('data', (chunk) => (out += chunk));
    const lines = () =>
      out
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    // On a shared cluster, a line for other news may follow before this looks.
    const prints = (wanted) => eventually(() => expect(lines()).toContainEqual(expect.objectContaining(wanted)));

    await prints({ findings: [], new: [], conclusive: true });
    await breakIt();
    await prints({ new: [expect.any(String)] });
    expect(lines().find((line) => line.new?.length > 0)).toMatchObject({ findings: [{ object: { name: 'web' } }] });
    relay.setCut(true);
    await prints({ error: expect.any(String) });
    child.kill('SIGINT');
    expect(await status).toBe(1);
    expect(lines().flatMap(({ cleared = [] }) => cleared)).toEqual([]);
  });
});
