import { META, STOP_METHOD } from '@bowline/kit';
import { allFilesIn } from '@bowline/kit/testing';
import { machinePrograms } from '@bowline/lab/services/machine';
import { describeWith } from '@bowline/lab/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { ownFolder, soon } from '../testing/clients.ts';
import { openOnMachines, ownMachine, sharedMachine } from '../testing/machines.ts';

const SECRET = 'Zx9-made-up-Pw41';
const idIn = (text: string) => /change (\w{13})/.exec(text)?.[1];

describeWith(machinePrograms, 'changing a remote file', () => {
  describe.each([false, true])('with BusyBox: %s', (busybox) => {
    const machine = sharedMachine({ busybox, dataSize: '1m' });
    const sh = (script: string, stdin?: string) => machine.asRoot(script, stdin);
    let folders = 0;

    /** A new folder of ops's, and clients that share one state folder, as the processes of one user do. */
    async function setUp(script = '', section = {}) {
      const folder = `/srv/case${folders++}`;
      await sh(`mkdir ${folder}; cd ${folder}; ${script || true}; chown -hR ops: .`);
      const HOME = ownFolder();
      const connect = () => openOnMachines([machine], { env: { HOME }, section });
      const client = await connect();
      const at = (name: string, more: object) => ({ host: 'web1', path: `${folder}/${name}`, ...more });
      return { folder, HOME, connect, client, at, here: (line: string) => sh(`cd ${folder}; ${line}`) };
    }

    it("edits root's file through its symlink, keeps mode and owner, and is undone by another client", async () => {
      const { folder, client, connect, at, here } = await setUp(
        `printf 'a 1\\nport 80\\nz\\n' > real.conf; ln -s real.conf link`,
      );
      await here('chown root:www real.conf .; chmod 640 real.conf');
      const text = await client.text('ssh_edit', at('link', { old: 'port 80', new: 'port 8080', sudo: true }));
      expect(client.questions).toEqual([
        expect.stringContaining('\n a 1\n-port 80\n+port 8080\n z\nThis can be undone'),
      ]);
      expect(client.questions[0]).toMatch(
        `Change ${folder}/real.conf (asked for as ${folder}/link) on web1 as ops@${machine.addr}, AS ROOT`,
      );
      const state = `stat -c '%n %F %a %U:%G' real.conf; readlink link; ls -A; cat real.conf`;
      const unchanged = 'real.conf regular file 640 root:www\nreal.conf\nlink\nreal.conf\n';
      expect(await here(state)).toBe(`${unchanged}a 1\nport 8080\nz\n`);

      const later = await connect();
      expect(await later.text('ssh_undo', {})).toContain(`Undid the change ${idIn(text)}`);
      expect(later.questions[0]).toContain('-port 8080\n+port 80\n');
      expect(await here(state)).toBe(`${unchanged}a 1\nport 80\nz\n`);
      expect(await later.error('ssh_undo', { change: idIn(text) })).toContain('undone already');
      expect(await later.error('ssh_undo', {})).toContain('no change');
    });

    it('creates a file of any name, and undoes a row of changes from the last to the first', async () => {
      const { client, at, here } = await setUp('ln -s target dangling');
      const name = `-it's $(touch x) "a" \\ *!é`;
      await client.text('ssh_write', at(name, { content: 'one\n' }));
      await client.text('ssh_edit', at(name, { old: 'one', new: 'two' }));
      await client.text('ssh_write', at('dangling', { content: '' }));
      expect(await here('LC_ALL=C ls -A; cat ./-*; stat -c "%a %U" target')).toBe(
        `${name}\ndangling\ntarget\ntwo\n644 ops\n`,
      );
      await client.text('ssh_undo', {});
      await client.text('ssh_undo', {});
      expect(await here('cat ./-*')).toBe('one\n');
      expect(await client.text('ssh_undo', {})).toContain('is deleted');
      expect(await here('ls -A')).toBe('dangling\n');
    });

    it('takes a path from the home folder, and a file at the root', async () => {
      const { client } = await setUp();
      await client.text('ssh_write', { host: 'web1', path: '~/-notes', content: 'a' });
      await client.text('ssh_edit', { host: 'web1', path: '-notes', old: 'a', new: 'b', sudo: true });
      await client.text('ssh_write', { host: 'web1', path: '/top', content: 'c', sudo: true });
      expect(await sh('cat /home/ops/-notes /top; stat -c %U /home/ops/-notes')).toBe('bcops\n');
    });

    it('writes and restores any text byte for byte', async () => {
      const { client, at, here } = await setUp();
      const pieces = fc.constantFrom(
        '\n',
        '\r\n',
        '-',
        '%s',
        '\\',
        "'",
        '1',
        'é',
        '😀',
        '\t',
        '\x01',
        '$x',
        'word ',
        '\uFEFF',
      );
      const texts = fc
        .sample(fc.array(pieces, { maxLength: 30 }), { seed: 19, numRuns: 6 })
        .map((parts) => parts.join(''));
      const contents = [...new Set(texts), '-é%\n'.repeat(5000)];
      for (const content of contents) {
        await client.text('ssh_write', at('file', { content }));
        expect(await here('cat file')).toBe(content);
      }
      for (const content of contents.slice(0, -1).reverse()) {
        await client.text('ssh_undo', {});
        expect(await here('cat file')).toBe(content);
      }
    });

    it('keeps UTF-16 and CRLF, and refuses what is not text', async () => {
      const files = String.raw`printf '\xff\xfea\0\r\0\n\0b\0' > wide; printf 'caf\xe9' > latin`;
      const { client, at, here } = await setUp(files, { allow_reads: true });
      await client.text('ssh_edit', at('wide', { old: 'a\nb', new: 'c\nd' }));
      expect(await here('od -An -tx1 wide')).toBe(' ff fe 63 00 0d 00 0a 00 64 00\n');
      await client.text('ssh_write', at('wide', { content: 'e' }));
      await client.text('ssh_undo', {});
      await client.text('ssh_undo', {});
      expect(await here('od -An -tx1 wide')).toBe(' ff fe 61 00 0d 00 0a 00 62 00\n');
      expect(await client.error('ssh_write', at('latin', { content: 'x' }))).toContain('is not UTF-8');
    });

    it('writes only if the file is still what was shown, and undoes only if it is still what was written', async () => {
      const { client, at, here, folder } = await setUp('echo one > file; echo one > twin; ln -s file link');
      const host = await openOnMachines([machine], { confirm: 'host' });
      for (const meanwhile of ['echo more >> file', 'echo gone > file', 'ln -sf twin link']) {
        await here('echo one > file');
        const args = at('link', { old: 'one', new: 'two' });
        const meta = { [META.previewId]: (await host.preview('ssh_edit', args)).id };
        await here(meanwhile);
        expect(await host.error('ssh_edit', args, { meta })).toContain('has changed since the diff was shown');
        expect(await here('cat file twin')).not.toContain('two');
      }

      const first = idIn(await client.text('ssh_edit', at('twin', { old: 'one', new: 'two' })));
      await client.text('ssh_edit', at('file', { old: 'one', new: 'two' }));
      await here('echo later >> file');
      expect(await client.error('ssh_undo', {})).toMatch(
        new RegExp(`has changed since.*before it is ${first}, to web1:${folder}/twin`),
      );
      expect(await here('cat file')).toBe('two\nlater\n');
    });

    it('loses none of several edits that are made at once', async () => {
      const { client, at, here } = await setUp('echo a b c d e f > file');
      const letters = 'abcdef'.split('');
      const edits = letters.map((old) => client.call('ssh_edit', at('file', { old, new: old.toUpperCase() })));
      const results = await Promise.all(edits);
      const expected = letters.map((letter, index) => (results[index].isError ? letter : letter.toUpperCase()));
      expect(expected).not.toEqual(letters);
      expect(await here('cat file')).toBe(`${expected.join(' ')}\n`);
    });

    it('clears the lock that a crash has left', async () => {
      const { client, at, here, folder } = await setUp('echo one > file');
      await here(
        `lock=.bowline-$(printf %s ${folder}/file | sha256sum | cut -c 1-12); mkdir $lock; touch -d '1 hour ago' $lock; chown ops $lock`,
      );
      await client.text('ssh_write', at('file', { content: 'two' }));
      expect(await here('ls -A; cat file')).toBe('file\ntwo');
    });

    it('keeps secrets off this machine, and still undoes their change', async () => {
      const original = `LOG=info\nDB_PASSWORD=${SECRET}\n`;
      const { client, connect, at, here, HOME } = await setUp(`printf '${original}' > app.conf`);
      await client.text('ssh_edit', at('app.conf', { old: 'info', new: 'debug' }));
      expect(client.questions[0]).not.toContain('is kept on');
      const id = idIn(await client.text('ssh_write', at('app.conf', { content: 'LOG=off\n' })));
      expect(client.questions[1]).toMatch(
        /overwrites a masked value.*is kept on web1, in \/home\/ops\/.local\/state\/bowline\/undo/s,
      );
      const copy = `/home/ops/.local/state/bowline/undo/${id}`;
      expect(await sh(`stat -c %a ${copy}`)).toBe('600\n');
      expect(await client.error('ssh_read', { host: 'web1', path: copy })).toContain('credentials');

      const later = await connect();
      await later.text('ssh_undo', {});
      await later.text('ssh_undo', {});
      expect(await here('cat app.conf')).toBe(original);
      expect(await sh('ls /home/ops/.local/state/bowline/undo')).toBe('');
      expect(allFilesIn(HOME)).toContain('app.conf');
      expect(allFilesIn(HOME) + [...client.questions, ...later.questions].join('')).not.toContain(SECRET);
    });

    it('says beforehand when a change cannot be undone', async () => {
      const { client, at } = await setUp(`echo DB_PASSWORD=${SECRET} > app.conf`);
      await sh('rm -rf /home/ops/.local; chown root /home/ops');
      try {
        expect(await client.text('ssh_write', at('app.conf', { content: 'none\n' }))).toContain('It cannot be undone');
      } finally {
        await sh('chown ops /home/ops');
      }
      expect(client.questions[0]).toContain('This CANNOT be undone');
      expect(await client.error('ssh_undo', {})).toContain('cannot be undone');
    });

    it('tells nothing about a file without a yes, and nothing about its secrets at all', async () => {
      const { client, at } = await setUp(`echo DB_PASSWORD=${SECRET} > app.conf`);
      const probe = (old: string) => client.error('ssh_edit', at('app.conf', { old, new: 'x' }));
      expect(await probe('=Zx9')).toBe(await probe('=Qq1'));
      expect(client.questions).toHaveLength(2);
      expect(client.questions[0]).toContain('Nothing will be changed');

      const reader = await openOnMachines([machine], { section: { allow_reads: true } });
      const args = at('app.conf', { old: 'absent', new: 'x' });
      expect(await reader.error('ssh_edit', args)).toContain('is not in the file');
      expect(reader.questions).toHaveLength(0);
      await reader.error('ssh_edit', { ...args, sudo: true });
      expect(reader.questions).toHaveLength(1);
    });

    it('warns of what the diff does not show', async () => {
      const { client, at } = await setUp(`echo DB_PASSWORD=${SECRET} > app.conf; ln app.conf other`);
      const args = at('app.conf', { old: 'DB_PASSWORD', new: 'NOTE' });
      const host = await openOnMachines([machine], { confirm: 'host' });
      expect(await host.error('ssh_edit', args)).toContain('nobody has seen the diff');
      await client.text('ssh_edit', args);
      expect(client.questions[0]).toMatch(/can read a value that was masked.*other hard links/s);
    });

    it('names the obstacle, and changes nothing', async () => {
      const files =
        'mkdir dir; mkfifo pipe; echo a > theirs; echo a > locked; chmod 444 locked; ln -s loop loop; ln -s /etc/shadow link; truncate -s 5M large';
      const { client, at, here } = await setUp(files, { allow_reads: true });
      await here(
        'chown www theirs; chmod 666 theirs; echo a | tee shared > setuid; chown ops:www shared; chown ops: setuid; chmod 4755 setuid',
      );
      const problems = {
        dir: 'is a folder',
        pipe: 'not a regular file',
        theirs: 'would lose its owner',
        shared: 'would lose its group',
        setuid: 'would lose its setuid',
        locked: 'may not be written',
        loop: 'loop of symlinks',
        link: 'credentials',
        large: 'larger than',
        'nowhere/file': 'does not exist',
        '../../etc/new': 'Set sudo',
        '../../home/ops/.ssh/authorized_keys': 'credentials',
        'a\nb': 'control character',
      };
      for (const [name, problem] of Object.entries(problems)) {
        expect(await client.error('ssh_write', at(name, { content: 'b' })), name).toContain(problem);
      }
      expect(client.questions).toEqual([]);
    });

    it('refuses credentials that have been moved, and masks a file by the name of its link', async () => {
      const files = `mkdir aws; echo region=a > aws/config; ln -s aws .kube; ln -s .kube/config link; echo MODE=${SECRET} > plain; ln -s plain .env`;
      const { client, at, folder } = await setUp(files, { allow_reads: true });
      expect(await client.error('ssh_write', at('link', { content: 'b' }))).toContain('credentials');
      await sh(`ln -s ${folder}/aws /home/ops/.aws`);
      for (const path of [`${folder}/aws/config`, '~/.aws/config', '.aws/config']) {
        expect(await client.error('ssh_write', { host: 'web1', path, content: 'b' })).toContain('credentials');
      }
      await client.text('ssh_write', at('.env', { content: 'b' }));
      await client.text('ssh_undo');
      expect(client.questions.join()).not.toContain(SECRET);
    });

    it('leaves the old file, no draft and no record when the disk is full', async () => {
      const { client } = await setUp();
      await sh('echo old > /data/file; chown ops: /data/file');
      const args = { host: 'web1', path: '/data/file', content: 'a line\n'.repeat(160_000) };
      expect(await client.error('ssh_write', args)).toMatch(/was not changed.*is the disk full/);
      expect(await sh('ls -A /data; cat /data/file')).toBe('file\nold\n');
      expect(await client.error('ssh_undo', {})).toContain('no change');
    });

    it('does not try a refused sudo password again unasked', async () => {
      const client = await openOnMachines([machine], { env: { WEB1_SUDO: 'not the password' } });
      const args = { host: 'web1', path: '/etc/motd', content: 'x', sudo: true };
      const answers = await Promise.all([1, 2, 3, 4].map(() => client.error('ssh_write', args)));
      expect(answers.filter((text) => text.includes('sudo did not run the command'))).toHaveLength(1);
      expect(answers.filter((text) => text.includes('not tried again unasked'))).toHaveLength(3);
    });

    it('warns that a file can lock the user out, and writes no sudoers that is broken', async () => {
      const { client } = await setUp();
      const args = { host: 'web1', path: '/etc/sudoers', old: 'ops ALL=(ALL) ALL', sudo: true };
      expect(await client.error('ssh_edit', { ...args, new: 'ops ALL=(ALL ALL' })).toContain(
        'visudo finds a syntax error',
      );
      expect(client.questions[0]).toContain('LOCK YOU OUT');
      await client.text('ssh_edit', { ...args, new: 'ops ALL=(ALL:ALL) ALL' });
      await client.text('ssh_undo');
    });

    it('says that a write may still finish after Ctrl-C, and how to find out', async () => {
      const { at, here, folder, HOME, client } = await setUp('echo one > file');
      await here(`mkdir .bowline-$(printf %s ${folder}/file | sha256sum | cut -c 1-12)`);
      const call = client.call('ssh_write', at('file', { content: 'two' }), { meta: { [META.callId]: 'slow' } });
      await soon(() => allFilesIn(HOME).includes('pending'));
      await soon(() => sh('grep -qa sleep /proc/[0-9]*/cmdline --exclude=/proc/$$/cmdline -x -z'));
      await client.mcp.request({ method: STOP_METHOD, params: { id: 'slow' } }, z.object({}));
      expect((await call).text).toMatch(/not known whether.*may still finish.*change \w{13}/);
      await here('rmdir .bowline-*');
      await soon(async () => expect(await here('ls -A; cat file')).toBe('file\ntwo'));
      expect(await client.text('ssh_undo')).toContain('Undid');
    });
  });

  it('goes by the home folder whatever a login script does, and shows the mode that a new file gets', async () => {
    const machine = await ownMachine();
    await machine.asRoot(
      `cd /home/ops; echo 'cd /srv; umask 077' > .bashrc; mkdir dot; ln -s dot .aws; chown -R ops: .`,
    );
    const client = await openOnMachines([machine]);
    for (const sudo of [false, true]) {
      const owner = sudo ? 'root' : 'ops';
      await client.text('ssh_write', { host: 'web1', path: `~/${owner}`, content: 'a', sudo });
      expect(client.questions.at(-1)).toContain(`with mode 600, owner ${owner}:`);
      expect(await machine.asRoot(`stat -c '%a %U' /home/ops/${owner}`)).toBe(`600 ${owner}\n`);
      expect(await client.error('ssh_write', { host: 'web1', path: '/home/ops/dot/a', content: 'a', sudo })).toContain(
        'credentials',
      );
    }
  });

  it("refuses a file with an ACL that BusyBox's cp would drop", async () => {
    const machine = await ownMachine({ busybox: true });
    await machine.asRoot(
      `echo a > /srv/file; printf '#!/busybox/sh\\necho mask::rw-' > /busybox/getfacl; chmod 755 /busybox/getfacl`,
    );
    const client = await openOnMachines([machine]);
    expect(await client.error('ssh_write', { host: 'web1', path: '/srv/file', content: 'b', sudo: true })).toContain(
      'would lose its ACL',
    );
  });
});
