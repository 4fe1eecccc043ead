import { join } from 'node:path';
import { UsageError } from '@bowline/kit';
import { endpointUrl, isPrivateChannel } from '@bowline/kit/http';
import { APP_FOLDER, programOf } from '../config/servers.ts';

function quoteForShell(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

const forShell = (words: string[]): string => words.map(quoteForShell).join(' ');
const asJson = (value: object): string => JSON.stringify(value, null, 2);

interface Launch {
  command: string;
  args: string[];
}

/** The guard's hook as a shell line, with these flags. */
type Hook = (...flags: string[]) => string;

const claudeHook = (matcher: string, command: string): string =>
  asJson({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] } });

/** The variable from which a host takes its token for a shared Bowline. */
const TOKEN_VARIABLE = 'BOWLINE_CALLER_TOKEN';
const TOKEN_FROM_VARIABLE = `Set ${TOKEN_VARIABLE} where the host starts, to a token of team.users whose role is "caller".`;
const WHY_A_CALLER =
  'Never give a host an approver’s token. Its model may be able to read the token, and could then approve its own changes. A caller’s changes wait for an approver.';

const bearer = (reference: string): object => ({ Authorization: `Bearer ${reference}` });

const CODEX_WAITS = `# Without this, Codex waits one second for a server, and then runs the turn without its tools.
required = true
startup_timeout_sec = 30
tool_timeout_sec = 900`;

/** The paragraphs to print for one host. */
interface Host {
  /** To have it start a Bowline of its own. */
  own: (server: Launch) => string[];
  /** To have it connect to a shared Bowline's /mcp. */
  shared: (url: string) => string[];
  guard: (hook: Hook) => string[];
}

const HOSTS: Record<string, Host> = {
  'claude-code': {
    own: ({ command, args }) => [
      'Run:',
      forShell(['claude', 'mcp', 'add', '--scope', 'user', 'bowline', '--', command, ...args]),
    ],
    shared(url) {
      const server = JSON.stringify({ type: 'http', url, headers: bearer(`\${${TOKEN_VARIABLE}}`) });
      return [
        'Run:',
        forShell(['claude', 'mcp', 'add-json', '--scope', 'user', 'bowline', server]),
        TOKEN_FROM_VARIABLE,
      ];
    },
    guard: (hook) => [
      'To put the guard on its own shell, add to ~/.claude/settings.json:',
      claudeHook('Bash|Monitor', hook()),
    ],
  },
  codex: {
    own: ({ command, args }) => [
      'Add to ~/.codex/config.toml:',
      `[mcp_servers.bowline]
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
# Codex passes on only the variables that are named here. Add those that your config names.
env_vars = ["KUBECONFIG", "SSH_AUTH_SOCK", "AWS_PROFILE", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "HTTPS_PROXY", "NO_PROXY"]
${CODEX_WAITS}`,
    ],
    shared: (url) => [
      'Add to ~/.codex/config.toml:',
      `[mcp_servers.bowline]
url = ${JSON.stringify(url)}
# ${TOKEN_FROM_VARIABLE}
bearer_token_env_var = "${TOKEN_VARIABLE}"
${CODEX_WAITS}`,
    ],
    guard: (hook) => [
      `# The guard on Codex's own shell. A hook cannot ask there, so what needs your yes is refused, for you to run.
# It runs once you have trusted it, which Codex asks for at its next start.
[[hooks.PreToolUse]]
matcher = "Bash"
[[hooks.PreToolUse.hooks]]
type = "command"
command = ${JSON.stringify(hook('--never-ask'))}`,
    ],
  },
  cursor: {
    own: (server) => ['Add to ~/.cursor/mcp.json:', asJson({ mcpServers: { bowline: server } })],
    shared: (url) => [
      'Add to ~/.cursor/mcp.json:',
      asJson({ mcpServers: { bowline: { url, headers: bearer(`\${env:${TOKEN_VARIABLE}}`) } } }),
      TOKEN_FROM_VARIABLE,
    ],
    guard: (hook) => [
      'To put the guard on its own shell, switch on Cursor’s third-party configs, and add this to ~/.claude/settings.json. A hook cannot ask there, so what needs your yes is refused, for you to run.',
      claudeHook('Bash|Monitor|Shell', hook()),
    ],
  },
  vscode: {
    own: (server) => ['Add to .vscode/mcp.json:', asJson({ servers: { bowline: { type: 'stdio', ...server } } })],
    // VS Code does not reliably put a variable into a header. It asks for an input once, and stores it.
    shared: (url) => [
      'Add to .vscode/mcp.json:',
      asJson({
        inputs: [
          { type: 'promptString', id: 'bowline-token', description: 'Your caller token for Bowline', password: true },
        ],
        servers: { bowline: { type: 'http', url, headers: bearer('${input:bowline-token}') } },
      }),
      'When VS Code asks, give it a token of team.users whose role is "caller".',
    ],
    guard: (hook) => [
      'To put the guard on its own shell, write .github/hooks/bowline.json:',
      asJson({ hooks: { PreToolUse: [{ type: 'command', command: hook() }] } }),
    ],
  },
};

/** The URL of MCP, from that of a shared Bowline with or without /mcp. */
function mcpUrl(given: string): string {
  if (!endpointUrl.safeParse(given).success)
    throw new UsageError(
      '--url takes the address of a shared Bowline, such as https://bowline.example.com, with no login in it.',
    );
  const { origin, pathname } = new URL(given);
  return `${origin}${pathname.replace(/(?:\/mcp)?\/*$/, '')}/mcp`;
}

/**
 * What to add to a host's settings, for a Bowline of its own or else the shared one at `sharedUrl`. Paths are absolute,
 * since an editor seldom has the shell's PATH.
 */
export function hostLines(hostName: string, configPath: string | undefined, sharedUrl?: string): string {
  const name = hostName
    .toLowerCase()
    .replace(/^vs.code$/, 'vscode')
    .replace(/^claude(?:.code)?$/, 'claude-code');
  const host = Object.hasOwn(HOSTS, name) ? HOSTS[name] : undefined;
  if (!host) throw new UsageError(`There are no lines for "${hostName}". There are: ${Object.keys(HOSTS).join(', ')}.`);
  const config = configPath ? ['--config', configPath] : [];
  // A host blocks a command only on the status 2, so a hook that cannot run must exit with that too.
  const hook: Hook = (...flags) =>
    `${forShell([process.execPath, programOf('guard'), 'hook', ...config, ...flags])} || exit 2`;
  if (sharedUrl === undefined) {
    const server = { command: process.execPath, args: [join(APP_FOLDER, 'bin/bowline.js'), 'serve', ...config] };
    return [...host.own(server), ...host.guard(hook)].join('\n\n');
  }
  const url = mcpUrl(sharedUrl);
  const warnings = isPrivateChannel(new URL(url))
    ? []
    : ['This URL is not https, so the token crosses the network unencrypted.'];
  return [WHY_A_CALLER, ...warnings, ...host.shared(url), ...host.guard(hook)].join('\n\n');
}
