import { join } from 'node:path';
import { UsageError } from '@bowline/kit';
import { APP_FOLDER, programOf } from '../config/programs.ts';

const forShell = (words: string[]): string =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`)).join(' ');
const asJson = (value: object): string => JSON.stringify(value, null, 2);

interface Launch {
  command: string;
  args: string[];
}

const HOSTS = new Map<string, (server: Launch, hook: string) => string>([
  [
    'claude-code',
    ({ command, args }, hook) =>
      [
        'Run:',
        forShell(['claude', 'mcp', 'add', '--scope', 'user', 'bowline', '--', command, ...args]),
        'To put the guard on its own shell, add to ~/.claude/settings.json:',
        asJson({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: hook }] }] } }),
      ].join('\n\n'),
  ],
  [
    'codex',
    ({ command, args }) => `Add to ~/.codex/config.toml:

[mcp_servers.bowline]
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
# Codex passes on only the variables that are named here. Add those that your config names.
env_vars = ["KUBECONFIG", "SSH_AUTH_SOCK", "AWS_PROFILE"]
startup_timeout_sec = 30
tool_timeout_sec = 900`,
  ],
  ['cursor', (server) => `Add to ~/.cursor/mcp.json:\n\n${asJson({ mcpServers: { bowline: server } })}`],
  [
    'vscode',
    (server) => `Add to .vscode/mcp.json:\n\n${asJson({ servers: { bowline: { type: 'stdio', ...server } } })}`,
  ],
]);

/** With absolute paths, since an editor seldom has the shell's PATH, and a hook that is not found blocks nothing. */
export function hostLines(host: string, configPath: string | undefined): string {
  const lines = HOSTS.get(
    host
      .toLowerCase()
      .replace(/^vs.code$/, 'vscode')
      .replace(/^claude(?:.code)?$/, 'claude-code'),
  );
  if (!lines) throw new UsageError(`There are no lines for "${host}". There are: ${[...HOSTS.keys()].join(', ')}.`);
  const config = configPath ? ['--config', configPath] : [];
  const server = { command: process.execPath, args: [join(APP_FOLDER, 'bin/bowline.js'), 'serve', ...config] };
  return lines(server, forShell([process.execPath, programOf('guard'), 'hook', ...config]));
}
