import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import type * as Xterm from '@xterm/headless';
import { onTestFinished } from 'vitest';
import { eventually } from '../process/eventually.ts';

export interface TerminalSize {
  columns: number;
  rows: number;
}

const POLLING = { intervalMs: 20 };

/** Runs a program on a pseudo-terminal. On stdin, `ESC [ 8 ; ROWS ; COLUMNS t` resizes that, and all else is typed. */
const RELAY = String.raw`
import fcntl, os, pty, re, select, struct, sys, termios
def resize(fd, rows, columns):
    fcntl.ioctl(fd, termios.TIOCSWINSZ, struct.pack('HHHH', int(rows), int(columns), 0, 0))
    return b''
pid, terminal = pty.fork()
if pid == 0:
    resize(0, sys.argv[1], sys.argv[2])
    os.execv(sys.argv[3], sys.argv[3:])
os.set_blocking(terminal, False)
sources, typed = [terminal, 0], b''
try:
    while True:
        readable, writable, _ = select.select(sources, [terminal] if typed else [], [])
        if terminal in readable:
            shown = os.read(terminal, 65536)
            if not shown: break
            sys.stdout.buffer.write(shown)
            sys.stdout.buffer.flush()
        elif writable:
            typed = typed[os.write(terminal, typed):]
        if 0 in readable:
            keys = os.read(0, 65536)
            if not keys: sources.remove(0)
            typed += re.sub(rb'\x1b\[8;(\d+);(\d+)t', lambda size: resize(terminal, *size.groups()), keys)
except OSError:
    pass
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
`;

/** The arguments with which python3 runs a command on a pseudo-terminal. */
export function inTerminal(command: string[], { rows, columns }: TerminalSize): string[] {
  return ['-c', RELAY, String(rows), String(columns), ...command];
}

function newEmulator({ columns, rows }: TerminalSize): Xterm.Terminal {
  const { Terminal } = createRequire(import.meta.url)('@xterm/headless') as typeof Xterm;
  return new Terminal({ cols: columns, rows, allowProposedApi: true, reflowCursorLine: true });
}

/** Types at a program that was started `inTerminal`, and reads what it shows. */
export function watchTerminal(child: ChildProcessWithoutNullStreams, size: TerminalSize) {
  let raw = '';
  let seen = 0;
  let emulator: Xterm.Terminal | undefined;
  let emulated = 0;
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (raw += chunk));
  const type = (keys: string): void => void child.stdin.write(keys);

  /** Waits for a text to be written, and gives all that was written since the last wait. */
  function until(wanted: string): Promise<string> {
    function look(): string {
      const fresh = stripVTControlCharacters(raw).slice(seen);
      if (!fresh.includes(wanted)) throw new Error(`"${wanted}" was not shown, but:\n${fresh}`);
      seen += fresh.indexOf(wanted) + wanted.length;
      return fresh;
    }
    return eventually(look, POLLING);
  }

  async function catchUp(): Promise<Xterm.Terminal> {
    const terminal = (emulator ??= newEmulator(size));
    const fresh = raw.slice(emulated);
    emulated = raw.length;
    await new Promise<void>((resolve) => terminal.write(fresh, resolve));
    return terminal;
  }

  /** The rows that a terminal has by now, with its scrollback. `cursor` is put where the cursor is. */
  async function screen(cursor = ''): Promise<string> {
    const buffer = (await catchUp()).buffer.active;
    const rows = Array.from({ length: buffer.length }, (_, at) => {
      const row = buffer.getLine(at);
      if (!row || at !== buffer.baseY + buffer.cursorY) return row?.translateToString(true);
      return row.translateToString(false, 0, buffer.cursorX) + cursor + row.translateToString(true, buffer.cursorX);
    });
    return rows
      .map((row = '') => row.trimEnd())
      .join('\n')
      .trimEnd();
  }

  /** Waits until the screen, with ▮ for the cursor, holds a text or matches a pattern. It gives the screen. */
  function shows(wanted: string | RegExp): Promise<string> {
    async function look(): Promise<string> {
      const shown = await screen('▮');
      const isShown = typeof wanted === 'string' ? shown.includes(wanted) : wanted.test(shown);
      if (!isShown) throw new Error(`The screen does not show ${wanted}, but:\n${shown}`);
      return shown;
    }
    return eventually(look, POLLING);
  }

  async function resize({ columns, rows }: TerminalSize): Promise<void> {
    (await catchUp()).resize(columns, rows);
    type(`\x1b[8;${rows};${columns}t`);
  }

  const paste = (pasted: string): void => type(`\x1b[200~${pasted}\x1b[201~`);
  return { type, paste, until, screen, shows, resize, raw: () => raw };
}

/** A shell's command line on a wide terminal, in the home folder of `env`. It is killed when the test ends. */
export function shellInTerminal(command: string, env: NodeJS.ProcessEnv) {
  const size = { columns: 200, rows: 50 };
  const args = inTerminal(['/bin/sh', '-c', `exec ${command}`], size);
  const child = spawn('python3', args, { cwd: env.HOME, env: { ...env, TERM: 'xterm' } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const status = once(child, 'close').then(([code]) => code as number | null);
  return { status, ...watchTerminal(child, size) };
}
