import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { connectStdio, startHttp } from '@bowline/kit/testing';
import { expect, it, onTestFinished } from 'vitest';
import { bytesIn } from '../measure/disk.ts';
import { demoPath, repositoryPath } from '../paths.ts';
import { run } from '../process/run.ts';
import { NODE_MAJORS, nodeFolder } from '../programs/node.ts';
import { startScriptedModel } from '../services/scripted-model.ts';
import { describeWith } from '../testing/describe.ts';
import { newInstallFolder, PUBLISHED, SERVERS, tarballOf } from './install.ts';
import { SAMPLE_CALLS } from './sample-calls.ts';

const MB = 1024 * 1024;

/** Triage exits 1, since the dump has faults. */
async function triage(program, { folder, env }) {
  copyFileSync(demoPath('fixtures/shop.txt'), join(folder, 'dump.txt'));
  return run('sh', ['-c', '"$0" triage --from dump.txt; echo "status $?"', program], { cwd: folder, env });
}

/** Starts the installed console, and gives the script that its page loads. */
async function consoleScript(program, { folder, env }) {
  const server = await startHttp(join(folder, program), ['console', '--http', '0'], { ...env, XDG_STATE_HOME: folder });
  onTestFinished(() => server.stop());
  const page = await (await fetch(server.url)).text();
  return (await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], server.url))).text();
}

for (const major of NODE_MAJORS) {
  describeWith(
    () => nodeFolder(major),
    `outside the checkout, on Node ${major}`,
    (bin) => {
      it.each(SERVERS)('the server %s installs alone, is small, and answers a call', async (server) => {
        const { folder, npm } = newInstallFolder(bin);
        await npm('install', tarballOf(`packages/${server}`));
        const ripgrep = server === 'workspace' ? bytesIn(join(folder, 'node_modules/@vscode')) : 0;
        expect(bytesIn(join(folder, 'node_modules')) - ripgrep).toBeLessThan((server === 'monitoring' ? 3 : 5) * MB);

        const [flags, tool, args, answer] = await SAMPLE_CALLS[server](folder);
        const client = await connectStdio(join(folder, `node_modules/.bin/bowline-${server}`), flags, {
          node: join(bin, 'node'),
          cwd: folder,
        });
        onTestFinished(() => client.close());
        expect(await client.text(tool, args)).toContain(answer);
      });

      it('the guard installs alone, as a program and a typed library', async () => {
        const { folder, env, npm } = newInstallFolder(bin);
        await npm('install', tarballOf('packages/guard'));
        const check = '"$0" check -- "kubectl --context prod delete ns shop"; true';
        expect(await run('sh', ['-c', check, 'node_modules/.bin/bowline-guard'], { cwd: folder, env })).toContain(
          'deny',
        );
        const source =
          "import { judge } from '@bowline/guard';\nconsole.log(judge('rm -rf /', { config: {}, env: {}, cwd: '/', salt: '' }).decision satisfies string);";
        writeFileSync(join(folder, 'main.mts'), source);
        await run(repositoryPath('node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'main.mts'], {
          cwd: folder,
        });
        expect(await run('node', ['main.mjs'], { cwd: folder, env })).toBe('ask\n');
      });

      it('the app installs from the tarballs, triages a dump, and serves the console', async () => {
        const machine = newInstallFolder(bin);
        await machine.npm('install', ...PUBLISHED.map(tarballOf));
        expect(await triage('node_modules/.bin/bowline', machine)).toMatch(/ConfigMap.*status 1\n$/s);
        expect(await consoleScript('node_modules/.bin/bowline', machine)).toContain('/api/incidents');
      });

      it('the app installs from a git URL, triages a dump, and serves the console', async () => {
        const machine = newInstallFolder(bin);
        const url = `git+${pathToFileURL(repositoryPath()).href}`;
        await machine.npm('install', '--global', '--install-links', '--prefix', join(machine.folder, 'global'), url);
        expect(await triage('global/bin/bowline', machine)).toMatch(/ConfigMap.*status 1\n$/s);
        expect(await consoleScript('global/bin/bowline', machine)).toContain('/api/incidents');
      }, 600_000);

      it("the SDK's example compiles and runs", async () => {
        const { folder, env, npm } = newInstallFolder(bin);
        await npm('install', tarballOf('packages/agent'), `@types/node@${major}`);
        const model = await startScriptedModel();
        onTestFinished(model.stop);
        model.script({ calls: [['page_team', { team: 'storage' }]] }, { text: 'They are coming.' });
        const example = readFileSync(join(folder, 'node_modules/@bowline/agent/examples/sdk.ts'), 'utf8');
        const misuse = "// @ts-expect-error\nconst effect: import('@bowline/agent').Effect = 'harmless';";
        writeFileSync(
          join(folder, 'main.mts'),
          example.replace('createAgent({', `createAgent({ model: ${JSON.stringify(model.settings())},`) + misuse,
        );
        await run(
          repositoryPath('node_modules/.bin/tsc'),
          '--strict --module nodenext --types node main.mts'.split(' '),
          { cwd: folder },
        );
        expect(await run('node', ['main.mjs'], { cwd: folder, env })).toBe(
          'page_team: Paged storage.\nThey are coming.',
        );
      });
    },
  );
}
