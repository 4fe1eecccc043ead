// What the READMEs tell a newcomer to paste into a fresh clone. The tests share the clone, and run in this order.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { repositoryPath } from '../paths.ts';
import { eventually } from '../process/eventually.ts';
import { run } from '../process/run.ts';
import { nodeFolder } from '../programs/node.ts';
import { startScriptedModel } from '../services/scripted-model.ts';
import { describeWith } from '../testing/describe.ts';
import { describeCluster } from '../testing/shared-cluster.ts';
import { codeBlocks, commandIn } from '../testing/snippets.ts';
import { shellInTerminal } from '../testing/terminal.ts';
import { CAUSE, deployBrokenShop } from './broken-shop.ts';
import { commitMark, InstallFolder, SERVERS } from './install.ts';

const INSTALL = commandIn('README.md', /^npm (?:run )?install/);
const UNINSTALL = commandIn('docs/install.md', /^npm uninstall/);
const PROGRAMS = ['bowline', ...['guard', ...SERVERS].map((name) => `bowline-${name}`)];

const folder = new InstallFolder();
const programs = () => readdirSync(join(folder.prefix, 'bin'));
let installOutput;

beforeAll(async () => {
  await folder.clone();
  installOutput = await folder.paste(INSTALL, folder.clonePath);
});

describe("the README's install line", () => {
  it('shows its steps, gives no warning, and puts every program on the PATH', () => {
    expect(installOutput).toMatch(/^Building…$[^]*^Start with: bowline triage$/m);
    expect(installOutput).not.toMatch(/npm (?:warn|error)|Add that folder/i);
    expect(programs()).toEqual(PROGRAMS);
  });

  describeCluster('with no config', () => {
    it('lets bowline triage, in a terminal, give findings on the cluster that KUBECONFIG names', async () => {
      const { kubeconfig } = await deployBrokenShop();
      // On a very busy machine a diagnosis may run out of time, and then says that it is incomplete.
      await eventually(async () => {
        const terminal = shellInTerminal('bowline triage', { ...folder.env, KUBECONFIG: kubeconfig });
        expect(await terminal.status).toBe(1);
        expect(await terminal.screen()).toMatch(new RegExp(`context lab[^]*${CAUSE}`));
      });
      expect(existsSync(join(folder.env.HOME, '.config'))).toBe(false);
    });
  });

  it('says what to do if it may not write under the prefix', async () => {
    // Not even root can make a folder inside a file.
    const install = folder.paste(
      'npm_config_prefix="$PWD/LICENSE/global" node scripts/install/global.js',
      folder.clonePath,
    );
    await expect(install).rejects.toThrow('npm config set prefix');
  });

  it('upgrades to a newer commit of the same version', async () => {
    await commitMark(folder.clonePath, 'a newer commit');
    expect(await folder.paste(INSTALL, folder.clonePath)).not.toMatch(/npm (?:warn|error)/i);
    expect(await run('bowline', ['--version'], { env: folder.env })).toContain('a newer commit');
  });
});

describeWith(
  () => nodeFolder(20),
  "the SDK's README",
  (bin) => {
    const README = 'packages/agent/README.md';

    it('runs as printed on Node 20, and compiles as TypeScript', async () => {
      const [setUp, start] = codeBlocks(README, 'sh');
      const [example] = codeBlocks(README, 'js');
      const [printed] = codeBlocks(README, 'text');
      const onNode20 = new InstallFolder(bin);
      const cwd = (await onNode20.paste(`${setUp}\npwd`, folder.clonePath)).trim().split('\n').at(-1);
      writeFileSync(
        join(cwd, /Save this there as `(.+?)`/.exec(readFileSync(repositoryPath(README), 'utf8'))[1]),
        example,
      );

      const model = await startScriptedModel();
      onTestFinished(model.stop);
      model.script({ calls: [['page_team', { team: 'storage' }]] }, { text: 'The storage team has been paged.' });
      const gateway = {
        ANTHROPIC_API_KEY: 'any-key-will-do',
        ANTHROPIC_BASE_URL: model.settings('anthropic').base_url,
      };
      expect(await run('sh', ['-c', `exec 2>&1\n${start}`], { cwd, env: { ...onNode20.env, ...gateway } })).toBe(
        printed,
      );

      const misuse = "// @ts-expect-error\nconst effect: import('@bowline/agent').Effect = 'harmless';";
      writeFileSync(join(cwd, 'typed.mts'), example + misuse);
      const types = ['--typeRoots', repositoryPath('node_modules/@types'), '--types', 'node'];
      await run(repositoryPath('node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', ...types, 'typed.mts'], {
        cwd,
      });
    });
  },
);

describe('the install', () => {
  it('runs without the clone', async () => {
    rmSync(folder.clonePath, { recursive: true });
    mkdirSync(join(folder.env.HOME, 'project'));
    expect(await run('bowline', ['tools'], { cwd: join(folder.env.HOME, 'project'), env: folder.env })).toContain(
      'grep',
    );
  });

  it('is removed whole by npm uninstall, which leaves the config', async () => {
    await run('bowline', ['init'], { cwd: folder.path, env: folder.env });
    await folder.paste(UNINSTALL);
    expect(programs()).toEqual([]);
    expect(readdirSync(join(folder.prefix, 'lib/node_modules'))).toEqual([]);
    expect(existsSync(join(folder.env.HOME, '.config/bowline/config.json'))).toBe(true);
  });
});
