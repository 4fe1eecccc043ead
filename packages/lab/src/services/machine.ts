// A whole small machine for a sysadmin: sshd as root, real accounts, real sudo, and a small disk at /data.
import { existsSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { scriptPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { freePort } from '../process/ports.ts';
import { run } from '../process/run.ts';
import { supervise } from '../process/supervise.ts';
import { withTeardown } from '../process/teardown.ts';
import { fromDebian } from '../programs/debian.ts';
import { Unavailable } from '../unavailable.ts';
import { canServeRoot, generateKey, hashPassword, openSshTree, sharedSettings } from './sshd.ts';

const ISOLATE = 'unshare --mount --pid --uts --ipc --fork --kill-child'.split(' ');
const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';
const OPS_ID = 54_322;

export interface MachineOptions {
  name?: string;
  /** What the account "ops" may do: anything with its password, anything without it, or nothing. */
  sudo?: 'password' | 'passwordless' | 'none';
  /** Further lines of sudoers. They come last, and so win. */
  sudoers?: string[];
  /** Whether the shell and all programs, but for sudo, are BusyBox's. */
  busybox?: boolean;
  /** The size of /data, such as `16m`, and how many files it holds. */
  dataSize?: string;
  dataInodes?: number;
  /** Lines of sshd_config, which win over the lab's. */
  config?: string[];
  /** Files to copy into /etc/ssh before sshd starts, by their names there. */
  sshFiles?: Record<string, string>;
}

/** For `describeWith`: fetches the machine's programs, or says why there can be no machine here. */
export async function machinePrograms(): Promise<{ openssh: string; sudo: string; busybox: string }> {
  if (!canServeRoot()) throw new Unavailable('a machine with real sudo needs root, and mount namespaces');
  const sudo = await fromDebian('sudo', ['sudo', 'busybox-static'], ['libapparmor1']);
  const busybox = ['usr/bin/busybox', 'bin/busybox'].map((path) => join(sudo, path)).find(existsSync) ?? '';
  return { openssh: await openSshTree(), sudo, busybox };
}

function accountFiles({ sudo = 'password', sudoers = [], busybox }: MachineOptions, passwordHash: string) {
  const shell = busybox ? '/busybox/sh' : '/bin/bash';
  const grants = { password: ['ops ALL=(ALL) ALL'], passwordless: ['ops ALL=(ALL) NOPASSWD: ALL'], none: [] };
  return {
    passwd: [
      `root:x:0:0::/root:${shell}`,
      `ops:x:${OPS_ID}:${OPS_ID}::/home/ops:${shell}`,
      'www:x:33:33::/srv:/bin/false',
      'sshd:x:65534:65534::/run/sshd:/bin/false',
    ],
    group: ['root:x:0:', 'tty:x:5:', 'www:x:33:', `ops:x:${OPS_ID}:`],
    shadow: ['root:*:20000::::::', `ops:${passwordHash}:20000::::::`],
    sudoers: [
      `Defaults secure_path="${busybox ? '/busybox' : SYSTEM_PATH}"`,
      'root ALL=(ALL) ALL',
      ...grants[sudo],
      ...sudoers,
    ],
    'pam.d/sudo': [
      'auth required pam_unix.so nodelay',
      'account required pam_unix.so',
      'session required pam_permit.so',
    ],
  };
}

/** Both "ops" and root log in with `identityFile`. */
export function startMachine(options: MachineOptions = {}) {
  const { name = 'web1', busybox, dataSize = '16m', dataInodes = 2000, config = [], sshFiles = {} } = options;
  return withTeardown(async (defer) => {
    const programs = await machinePrograms();
    const { path: folder, remove } = tempFolder('machine');
    defer(remove);
    await mkdir(join(folder, 'etc/ssh'), { recursive: true });

    const port = await freePort();
    const identityFile = join(folder, 'id_ed25519');
    const knownHosts = join(folder, 'known_hosts');
    const hostKey = await generateKey(join(folder, 'etc/ssh/ssh_host_ed25519_key'));
    await writeFile(knownHosts, `[127.0.0.1]:${port} ${hostKey}\n`);
    const sudoPassword = `made-up sudo $pass'word of ${name}`;
    const files = {
      ...accountFiles(options, await hashPassword(sudoPassword)),
      hosts: [`127.0.0.1 localhost ${name}`],
      'ssh/authorized_keys': [await generateKey(identityFile)],
      'ssh/sshd_config': [
        ...config,
        ...sharedSettings(port, existsSync(join(programs.openssh, 'usr/lib/openssh/sshd-session'))),
        ...(busybox ? ['SetEnv PATH=/busybox:/usr/local/sudo'] : []),
        'HostKey /etc/ssh/ssh_host_ed25519_key',
        'AuthorizedKeysFile /etc/ssh/authorized_keys',
        'PasswordAuthentication no',
        'Subsystem sftp internal-sftp',
      ],
    };
    for (const [path, lines] of Object.entries(files)) {
      const file = join(folder, 'etc', path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, `${lines.join('\n')}\n`, { mode: ['shadow', 'sudoers'].includes(path) ? 0o440 : 0o644 });
    }
    for (const [file, source] of Object.entries(sshFiles)) await copyFile(source, join(folder, 'etc/ssh', file));

    const log = join(folder, 'sshd.log');
    const machine = supervise('env', [...ISOLATE, scriptPath('machine.sh')], {
      cwd: folder,
      log,
      env: {
        PATH: SYSTEM_PATH,
        NAME: name,
        OPS_ID: String(OPS_ID),
        DATA_SIZE: dataSize,
        DATA_INODES: String(dataInodes),
        OPENSSH: programs.openssh,
        SUDO: programs.sudo,
        BUSYBOX: programs.busybox,
      },
    });
    defer(machine.stop);
    await machine.ready(() => readFileSync(log, 'utf8').includes('Server listening'));
    const namespaces = `/proc/${machine.pid}/ns`;
    const enter = [`--mount=${namespaces}/mnt`, `--pid=${namespaces}/pid_for_children`, `--uts=${namespaces}/uts`];

    return {
      name,
      addr: `127.0.0.1:${port}`,
      port,
      user: 'ops',
      home: '/home/ops',
      identityFile,
      knownHosts,
      hostKey,
      sudoPassword,
      log: () => readFileSync(log, 'utf8'),
      /** Runs a bash script on the machine as root, without SSH, and gives its output. It throws if a step fails. */
      asRoot: (script: string, stdin = '') =>
        run('nsenter', [...enter, 'bash', '-ec', script], { stdin, env: { PATH: SYSTEM_PATH } }),
    };
  });
}

export type Machine = Awaited<ReturnType<typeof startMachine>>;
