import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { META, REDACTED } from '@bowline/kit';
import { bubblewrapPath } from '@bowline/lab/services/bubblewrap';
import { describeWith, eventually, tempFolder } from '@bowline/lab/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Machine } from '../testing/machine.ts';
import { CANARY, SECRET_FILES } from '../testing/secrets.ts';

const UNASKED = { meta: { [META.unasked]: true } };
/** A line that only reads gets another policy than one that may write. */
const STARTS = ['', 'touch "$TMPDIR/made"; '];

describeWith(bubblewrapPath, 'commands that nobody is asked about', (bwrap) => {
  async function open(machine = new Machine(SECRET_FILES, bwrap)) {
    const client = await machine.connect({ checkpoints: false });
    const run = async (command, options = UNASKED) => (await client.call('bash', { command }, options)).text;
    /** What the line really printed. In hex, no redactor could be the reason why a secret is missing. */
    async function seenBy(line, options) {
      const text = await run(`{ ${line}; } 2>&1 | od -An -v -tx1 | tr -d '\\n'`, {
        meta: { ...(options ?? UNASKED).meta, [META.maxBytes]: 1_000_000 },
      });
      const hex = /--- stdout ---\n([\da-f ]*)/.exec(text)?.[1];
      if (hex === undefined) throw new Error(text);
      return Buffer.from(hex.replaceAll(' ', ''), 'hex').toString();
    }
    async function expectMasked(line) {
      for (const start of STARTS) {
        const seen = await seenBy(start + line);
        expect(seen, start + line).toContain(REDACTED);
        expect(seen, start + line).not.toContain(CANARY);
      }
    }
    return { machine, client, run, seenBy, expectMasked };
  }

  test('see no secret of any kind of file, and all else', async () => {
    const { seenBy, expectMasked, run } = await open();
    for (const path of Object.keys(SECRET_FILES)) await expectMasked(`cat ${path}`);
    expect(await seenBy('cat .env')).toBe(
      `DB_PASSWORD=${REDACTED}\nDATABASE_URL=mysql://root:${REDACTED}@db/x\nPORT=8080\n`,
    );
    expect(await run('grep -rc Leak9 . | grep -v :0')).toMatch(/^Exit status 1/);
    expect(await run('wc -l .env')).toContain('with the secrets masked');
  });

  test('a command that was approved sees the real files, and its question says so', async () => {
    const { seenBy, client } = await open();
    expect(await seenBy(`${STARTS[1]}cat .env`, {})).toBe(SECRET_FILES['.env']);
    expect((await client.preview('bash', { command: 'make' })).text).toMatch(/can read the secrets in .*\.env/);
    expect(await seenBy('cat .env', {})).not.toContain(CANARY);
  });

  test('what an approved command prints of their credentials is masked, even without a name', async () => {
    const env = `${SECRET_FILES['.env']}PGPASSWORD=postgres\n`;
    const { run } = await open(new Machine({ '.env': env }, bwrap));
    const text = await run(`${STARTS[1]}. ./.env; echo "postgres on $PORT refused $DB_PASSWORD"`, {});
    expect(text).toContain(`postgres on 8080 refused ${REDACTED}`);
  });

  test('nor in a file that is ignored, deep, linked, new, or not UTF-8', async () => {
    const env = SECRET_FILES['.env'];
    const deep = `node_modules/${'a/'.repeat(40)}.env.local`;
    const files = { ...SECRET_FILES, '.gitignore': 'node_modules', [deep]: env, 'real.js': env, '~/outside': env };
    const machine = new Machine({ ...files, 'wide.env': Buffer.from(`\uFEFF${env}`, 'utf16le') }, bwrap);
    linkSync(machine.path('.env'), machine.path('hard.md'));
    linkSync(machine.path('deploy/db.yaml'), machine.path('hard.ts'));
    symlinkSync('.env', machine.path('soft'));
    symlinkSync('real.js', machine.path('.env.test'));
    symlinkSync('../outside', machine.path('.env.production'));
    const { expectMasked, run } = await open(machine);
    for (const path of [deep, 'hard.md', 'hard.ts', 'soft', 'real.js', '../outside']) await expectMasked(`cat ${path}`);
    await expectMasked(`tr -d '\\0' < wide.env`);
    machine.write('later/.env', env);
    await expectMasked('cat later/.env');
    await run('rm .env.test');
    expect(await run('rev real.js')).toContain('detcader');
  });

  test('cannot move, link or change such a file, and lose nothing by trying', async () => {
    const { machine, run, expectMasked } = await open();
    expect(await run('echo A=1 > .env')).toContain('Use edit');
    await run('mv .env moved; ln .env hard; cp .env copy; sed -i s/8080/1/ .env; rm .env; mv deploy other');
    expect(machine.read('.env')).toBe(SECRET_FILES['.env']);
    await expectMasked('cat moved hard copy other/db.yaml');
  });

  test('are shown nothing of a hidden or private place by a link to it', async () => {
    const elsewhere = tempFolder();
    onTestFinished(elsewhere.remove);
    writeFileSync(`${elsewhere.path}/file`, SECRET_FILES['.env']);
    const machine = new Machine({ '~/.aws/credentials': SECRET_FILES['.env'] }, bwrap);
    symlinkSync(`${elsewhere.path}/file`, machine.path('a.env'));
    symlinkSync('../.aws/credentials', machine.path('b.env'));
    expect(await (await open(machine)).seenBy('cat a.env b.env')).not.toContain('PORT');
  });

  test('do not see into a folder that could not be searched', async () => {
    const { seenBy, run } = await open();
    await run(String.raw`mv deploy ci/$'\xff'`);
    expect(await seenBy('cat ci/*/db.yaml')).not.toContain(CANARY);
    expect(await run('ls')).toContain('could not be searched for secrets: ci');
  });

  test('give no output if an editor replaced such a file under them', async () => {
    const { machine, run } = await open();
    const result = run('touch begun; until [ -e go ]; do sleep 0.05; done; rev .env');
    await eventually(() => machine.read('begun') !== undefined);
    machine.write('saved', SECRET_FILES['.env']);
    renameSync(machine.path('saved'), machine.path('.env'));
    machine.write('go', '');
    expect(await result).toMatch(/^The command ran, but its output is withheld[^\n]*$/);
  });

  test('stop reporting their output once such a file has been replaced', async () => {
    const { machine, run } = await open();
    const reports = [];
    const options = { ...UNASKED, onProgress: (message) => reports.push(message) };
    // The last second is time for several reports.
    const result = run('echo begun; until [ -e go ]; do sleep 0.05; done; rev .env; sleep 1', options);
    await eventually(() => reports.length > 0);
    machine.write('saved', SECRET_FILES['.env']);
    renameSync(machine.path('saved'), machine.path('.env'));
    machine.write('go', '');
    expect(await result).toContain('its output is withheld');
    expect(reports).toEqual(['6 bytes of output\nbegun']);
  });

  test('alone, the server asks about a line that may write and names such a file', async () => {
    const machine = new Machine(SECRET_FILES, bwrap);
    const questions = [];
    const client = await machine.connect({}, { confirm: 'ask', approve: (text) => questions.push(text) > 0 });
    await client.text('bash', { command: 'cat .e?v > copy' });
    expect(machine.read('copy')).not.toContain(CANARY);
    expect(questions).toEqual([]);
    await client.text('bash', { command: 'sed -i s/8080/9090/ .env' });
    expect(machine.read('.env')).toBe(SECRET_FILES['.env'].replace('8080', '9090'));
    expect(questions).toHaveLength(1);
  });

  test.runIf(process.geteuid?.() !== 0)('do not see into a folder that they first make unreadable', async () => {
    const { seenBy, run, machine } = await open();
    await run('chmod 0 deploy');
    const seen = await seenBy('chmod 755 deploy; cat deploy/db.yaml');
    chmodSync(machine.path('deploy'), 0o755);
    expect(seen).not.toContain(CANARY);
  });

  test('the masked copies go when the server does', async () => {
    const { machine, client, run } = await open();
    await run('ls');
    const folder = machine.path('~/.local/state/bowline/masked');
    expect(readdirSync(folder)).toHaveLength(1);
    await client.close();
    expect(readdirSync(folder)).toEqual([]);
  });

  describe.each(['loose', 'packed'])('with committed copies, %s', (storage) => {
    function committed() {
      const machine = new Machine({ ...SECRET_FILES, 'old/.env': 'API_KEY=Zq77Leak9x\n', code: 'one\n' }, bwrap);
      machine.commitAll();
      machine.git('rm', '--quiet', 'old/.env');
      machine.write('.env', SECRET_FILES['.env'].replace('Zq60', 'Zq61').replace('8080', '8081'));
      machine.git('commit', '--quiet', '--all', '--message=Second');
      if (storage === 'packed') machine.git('gc', '--quiet');
      return machine;
    }

    test('git shows them masked, and so do the objects themselves', async () => {
      const machine = committed();
      machine.write('dropped.env', 'API_KEY=Zq78Leak9x\n');
      machine.git('add', 'dropped.env');
      machine.git('rm', '--quiet', '--force', 'dropped.env');
      const { expectMasked, seenBy } = await open(machine);
      const lines = ['show HEAD:.env', 'show HEAD~:old/.env', 'log -p', 'diff HEAD~', 'grep -h . HEAD~'];
      for (const line of [...lines, 'cat-file --batch-all-objects --batch']) await expectMasked(`git ${line}`);
      expect(await seenBy('git diff HEAD~ -- .env')).toContain('-PORT=8080\n+PORT=8081');
      expect(await seenBy('cat .g?t/objects/*/*')).toContain('No such file');
    });

    test('a command cannot put the objects where the next server would not look', async () => {
      const machine = committed();
      const first = await open(machine);
      await first.run(
        'cd .git; cp -r objects copy; for folder in objects/* objects; do mv $folder $folder-moved; done',
      );
      const inflate = `for (const path of process.argv.slice(1)) {
        const bytes = fs.readFileSync(path);
        for (let at = 0; at < bytes.length; at++) try { console.log(String(zlib.inflateSync(bytes.subarray(at)))) } catch {}
      }`;
      const second = await open(machine);
      const seen = await second.seenBy(`${process.execPath} -e '${inflate}' $(find .git/objects* .git/copy -type f)`);
      expect(seen).toContain('PORT=8081');
      expect(seen).not.toContain(CANARY);
    });

    test('the log and the status are true', async () => {
      const machine = committed();
      machine.write('code', 'two\n');
      machine.write('infra/prod.tfvars', SECRET_FILES['infra/prod.tfvars'].replace('= 2', '= 3'));
      const { seenBy } = await open(machine);
      for (const line of ['log --oneline', 'status --short', 'ls-files']) {
        expect(await seenBy(`git ${line}`)).toBe(machine.git(...line.split(' ')));
      }
    });

    test('git commits other files, and never saves or checks out a mark', async () => {
      const machine = committed();
      const { run } = await open(machine);
      const commit = 'echo two > code; touch new; cd ci; git add -A; git status --short; git commit -qam All';
      expect(await run(commit)).toBe('Exit status 0.\n--- stdout ---\nM  ../code\nA  ../new');
      expect(machine.git('show', '--format=%s', '--name-only')).toBe('All\n\ncode\nnew\n');
      expect(machine.git('ls-files', '-v')).not.toMatch(/^[^H]/m);
      await run('git checkout HEAD~2 -- old/.env');
      expect(machine.read('old/.env')).toBeUndefined();

      machine.write('.env', `${SECRET_FILES['.env']}DEBUG=1\n`);
      for (const line of ['git add -A', 'git commit -am All', 'git -C ci add -A', 'git stash']) {
        expect(await run(`echo three > code; ${line}`)).toContain('git add FILE');
      }
      expect(await run('git diff && git add code && git commit -qm Code')).toMatch(/^Exit status 0/);
      expect(machine.git('log', '--all', '--patch') + machine.git('diff', '--cached')).not.toContain(REDACTED);
      expect(machine.git('status', '--short')).toBe(' M .env\n');
      machine.git('fsck', '--strict');
    });
  });

  test.each(['a folder of a repository', 'a linked worktree', 'a clone that borrows its objects'])(
    'the history is masked if the workspace is %s',
    async (kind) => {
      const machine = new Machine(SECRET_FILES, bwrap);
      machine.commitAll();
      if (kind.includes('worktree')) machine.git('worktree', 'add', '--quiet', '../other');
      if (kind.includes('clone')) machine.git('clone', '--quiet', '--shared', '.', '../other');
      machine.root = machine.path(kind.includes('folder') ? 'deploy' : '~/other');
      const { seenBy } = await open(machine);
      for (const start of STARTS)
        expect(await seenBy(`${start}git show HEAD:deploy/db.yaml`)).toContain(`dsn: ${REDACTED}`);
    },
  );

  test('git still sees a save that came within the second in which the file was staged', async () => {
    const machine = new Machine({ ...SECRET_FILES, code: '' }, bwrap);
    const second = new Date(2026, 0, 1);
    utimesSync(machine.path('.env'), second, second);
    machine.commitAll();
    machine.write('~/.gitconfig', '[core]\ntrustctime = false\n');
    // The file's ctime moves on to another second, which the user's git does not look at.
    await sleep(1100);
    machine.write('.env', SECRET_FILES['.env'].replace('8080', '8081'));
    for (const path of ['.env', '.git/index']) utimesSync(machine.path(path), second, second);
    await (await open(machine)).run('echo two > code; git add code');
    expect(machine.git('status', '--short')).toBe(' M .env\nM  code\n');
  });

  test('a history that cannot be searched is hidden, and its config runs nothing outside the sandbox', async () => {
    const machine = new Machine(SECRET_FILES, bwrap);
    machine.commitAll();
    machine.write('~/monitor', `#!/bin/sh\ntouch ${machine.path('~/ran')}`);
    chmodSync(machine.path('~/monitor'), 0o755);
    machine.git('config', 'core.fsmonitor', machine.path('~/monitor'));
    const { run } = await open(machine);
    await run('git status');
    expect(machine.read('~/ran')).toBeUndefined();
    mkdirSync(machine.path('.git/objects/pack'), { recursive: true });
    machine.write('.git/objects/pack/pack-broken.idx', 'broken');
    expect(await run('git log')).toContain('[The history in .git is hidden');
  });
});
