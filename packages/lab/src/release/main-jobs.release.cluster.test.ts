import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { connectCommand } from '@bowline/kit/testing';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { bytesIn } from '../measure/disk.ts';
import { demoPath, repositoryPath } from '../paths.ts';
import { eventually } from '../process/eventually.ts';
import { freePort } from '../process/ports.ts';
import { run } from '../process/run.ts';
import { NODE_MAJORS, nodeFolder } from '../programs/node.ts';
import { alertmanagerRoot, startAlertmanager } from '../services/alertmanager.ts';
import { bubblewrapPath } from '../services/bubblewrap.ts';
import { startConsole } from '../services/console.ts';
import { prometheusRoot, startPrometheus } from '../services/prometheus.ts';
import { searxRoot, startSearx } from '../services/searx.ts';
import { openSshTree, startSshd } from '../services/sshd.ts';
import { describeWith } from '../testing/describe.ts';
import { describeCluster } from '../testing/shared-cluster.ts';
import { commandIn } from '../testing/snippets.ts';
import { CAUSE, deployBrokenShop } from './broken-shop.ts';
import { commitMark, manifestIn, SERVERS } from './install.ts';
import { fromGit, fromTarballs } from './installs.ts';

const MB = 1024 * 1024;
const fetchNodes = () => Promise.all(NODE_MAJORS.map(async (major) => [major, await nodeFolder(major)]));

/** Starts an installed server by its name, as a host does. The client says yes to each question. */
async function connect(install, server, args, env = {}) {
  const folder = await install.folderWith(`bowline-${server}`);
  const command = folder.program(`bowline-${server}`);
  const client = await connectCommand(
    { command, args, cwd: folder.path, env: { ...folder.env, ...env } },
    { approve: () => true },
  );
  onTestFinished(() => client.close());
  return client;
}

const newFolder = () => mkdtempSync(join(process.env.HOME, 'folder-'));

/** Starts a service before the suite's tests. The object that it gives is filled in by then. */
function started(start) {
  const service = {};
  beforeAll(async () => Object.assign(service, await start()).stop);
  return service;
}

describeWith(fetchNodes, 'installed outside the checkout', (nodes) => {
  const tarballInstalls = nodes.map(([major, bin]) => fromTarballs(major, bin));
  const gitInstalls = nodes.map(([major, bin]) => fromGit(major, bin));
  const installs = [...tarballInstalls, ...gitInstalls];

  // Each takes a build, so they are made side by side.
  it('a git URL installs on each Node', async () => {
    for (const { env } of await Promise.all(gitInstalls.map((install) => install.folderWith('bowline')))) {
      expect(await run('bowline', ['--version'], { env })).toContain(manifestIn('apps/cli').version);
    }
  });

  // On a very busy machine a diagnosis may run out of time, and then says that it is incomplete. So it is repeated.
  describeCluster('on a cluster', () => {
    const shop = started(deployBrokenShop);

    it.each(installs)('k8s diagnoses it, $name', async (install) => {
      const client = await connect(install, 'k8s', [], { KUBECONFIG: shop.kubeconfig });
      await eventually(async () => expect(await client.text('k8s_diagnose')).toContain(CAUSE));
    });

    it.each(installs)('the app triages it, $name', async (install) => {
      const { env, path } = await install.folderWith('bowline');
      const options = { cwd: path, env: { ...env, KUBECONFIG: shop.kubeconfig } };
      const triage = () => run('sh', ['-c', 'bowline triage --json; echo "status $?"'], options);
      await eventually(async () => expect(await triage()).toMatch(new RegExp(`${CAUSE}.*\\nstatus 1\\n$`)));
    });

    describeWith(alertmanagerRoot, 'with an Alertmanager', () => {
      it.each(installs)('the console makes an incident of an alert, with its cause, $name', async (install) => {
        const folder = await install.folderWith('bowline');
        const port = await freePort();
        const { url, stop } = await startConsole({
          program: folder.program('bowline'),
          port,
          config: {
            k8s: { enabled: true, kubeconfig: shop.kubeconfig },
            console: { alerts_token_env: 'ALERTS_TOKEN' },
          },
          env: {
            PATH: folder.env.PATH,
            ALERTS_TOKEN: 'token-of-the-alertmanager',
            BOWLINE_HTTP_TOKEN: 'token-of-the-engineer',
          },
        });
        onTestFinished(stop);
        const alertmanager = await startAlertmanager({
          webhook: { url: `${url}/alerts`, token: 'token-of-the-alertmanager' },
        });
        onTestFinished(alertmanager.stop);

        await alertmanager.post([
          { labels: { alertname: 'ShopIsDown', namespace: shop.namespace, service: 'storefront' } },
        ]);
        await eventually(async () => {
          const reply = await fetch(`${url}/api/incidents`, {
            headers: { authorization: 'Bearer token-of-the-engineer' },
          });
          expect(await reply.json()).toMatchObject([{ headline: expect.stringContaining(CAUSE) }]);
        });

        const page = await (await fetch(url)).text();
        const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], url));
        expect(await script.text()).toContain('/api/incidents');
      });
    });
  });

  describeWith(prometheusRoot, 'with a Prometheus', () => {
    const history = [{ name: 'queue_depth', labels: { queue: 'orders' }, seconds: 600, value: () => 217 }];
    const prometheus = started(() => startPrometheus({ history }));

    it.each(installs)('monitoring queries it, $name', async (install) => {
      const client = await connect(install, 'monitoring', ['--prometheus', prometheus.url]);
      expect(await client.text('metrics_query', { query: 'queue_depth * 2' })).toMatch(/orders[^]*\b434\b/);
    });
  });

  describeWith(openSshTree, 'with an sshd', () => {
    const sshd = started(startSshd);

    it.each(installs)('ssh runs a command there, $name', async (install) => {
      const hosts = [{ name: 'web1', addr: sshd.addr, user: sshd.user, identity_file: sshd.identityFile }];
      const config = join(newFolder(), 'config.json');
      writeFileSync(config, JSON.stringify({ ssh: { known_hosts: sshd.knownHosts, hosts } }));
      const client = await connect(install, 'ssh', ['--config', config]);
      expect(await client.text('ssh', { host: 'web1', command: 'echo "$USER has $((6 * 7))"' })).toContain(
        'tester has 42',
      );
    });
  });

  describeWith(searxRoot, 'with a searx', () => {
    const pages = [
      { title: 'Full disk', url: 'https://example.com/disk', content: 'When a disk is full, rotate the logs.' },
      { title: 'Old certificate', url: 'https://example.com/tls', content: 'Renew it.' },
    ];
    const searx = started(() => startSearx(pages));

    it.each(installs)('search finds a page, $name', async (install) => {
      const client = await connect(install, 'search', ['--provider', 'searxng', '--url', searx.url]);
      const found = await client.text('web_search', { query: 'disk' });
      expect(found).toContain('https://example.com/disk');
      expect(found).not.toContain('Renew it.');
    });
  });

  describeWith(bubblewrapPath, 'with bubblewrap', (bwrap) => {
    it.each(installs)('workspace finds, reads, edits and runs a script, $name', async (install) => {
      const root = newFolder();
      writeFileSync(join(root, 'sum.sh'), 'echo "sum $((40 + 1))"\n');
      const { env } = await install.folderWith('bowline-workspace');
      const client = await connect(install, 'workspace', ['--root', root], {
        PATH: env.PATH + delimiter + dirname(bwrap),
      });
      expect(await client.text('grep', { pattern: 'echo' })).toContain('sum.sh');
      expect(await client.text('read', { path: 'sum.sh' })).toContain('40 + 1');
      await client.text('edit', { path: 'sum.sh', old: '+ 1', new: '+ 2' });
      expect(readFileSync(join(root, 'sum.sh'), 'utf8')).toContain('40 + 2');
      expect(await client.text('bash', { command: 'sh sum.sh' })).toContain('sum 42');
    });
  });

  it.each(installs)('rag puts the right runbook first, $name', async (install) => {
    const client = await connect(install, 'rag', ['--path', demoPath('runbooks')]);
    const found = await client.text('rag_runbooks', { query: 'selector matches no pod' });
    expect(/\w+\.md/.exec(found)?.[0]).toBe('traffic.md');
  });

  it.each(installs)('the guard judges a command, $name', async (install) => {
    const { path, env } = await install.folderWith('bowline-guard');
    const check = 'bowline-guard check -- "kubectl --context prod delete ns shop"; true';
    expect(await run('sh', ['-c', check], { cwd: path, env })).toContain('deny');
  });

  it.each(tarballInstalls)('the guard is also a typed library, $name', async (install) => {
    const { prefix, env } = await install.folderWith('bowline-guard');
    const cwd = join(prefix, 'lib');
    const source =
      "import { judge } from '@bowline/guard';\nconsole.log(judge('rm -rf /', { config: {}, env: {}, cwd: '/', salt: '' }).decision satisfies string);";
    writeFileSync(join(cwd, 'main.mts'), source);
    await run(repositoryPath('node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'main.mts'], { cwd });
    expect(await run('node', ['main.mjs'], { cwd, env })).toBe('ask\n');
  });

  it.each(SERVERS)('the server %s is small', async (server) => {
    const { prefix } = await tarballInstalls[0].folderWith(`bowline-${server}`);
    const ripgrep =
      server === 'workspace' ? bytesIn(join(prefix, 'lib/node_modules/@bowline/workspace/node_modules/@vscode')) : 0;
    expect(bytesIn(prefix) - ripgrep).toBeLessThan((server === 'monitoring' ? 3 : 5) * MB);
  });

  // This comes last, since it takes away an install that the others use.
  it('an install from a git URL is upgraded to a newer commit, and uninstalled', async () => {
    const folder = await gitInstalls[0].folderWith('bowline');
    await commitMark(folder.clonePath, 'a newer commit');
    await folder.paste(commandIn('docs/install.md', /^npm uninstall .* && npm install/), folder.clonePath);
    expect(await run('bowline', ['--version'], { env: folder.env })).toContain('a newer commit');

    await folder.paste(commandIn('docs/install.md', /^npm uninstall/));
    expect(readdirSync(join(folder.prefix, 'bin'))).toEqual([]);
    expect(readdirSync(join(folder.prefix, 'lib/node_modules'))).toEqual([]);
  });
});
