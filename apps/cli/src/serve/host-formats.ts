// What each MCP host wants in its settings.
import { forShell } from '@bowline/kit';
import { desktopVariables, npxPath, searchPath } from './desktop-environment.ts';

const asJson = (value: object): string => JSON.stringify(value, null, 2);

interface Launch {
  command: string;
  args: string[];
}

/** The guard's hook as a shell line, with these flags. */
export type Hook = (...flags: string[]) => string;

const claudeHook = (matcher: string, command: string): string =>
  asJson({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] } });

/** The variable from which a host takes its token for a shared Bowline. */
const TOKEN_VARIABLE = 'BOWLINE_CALLER_TOKEN';
const TOKEN_FROM_VARIABLE = `Set ${TOKEN_VARIABLE} where the host starts, to a token of team.users whose role is "caller".`;

const bearer = (reference: string): object => ({ Authorization: `Bearer ${reference}` });

const CODEX_WAITS = `# Without this, Codex waits one second for a server, and then runs the turn without its tools.
required = true
startup_timeout_sec = 30
tool_timeout_sec = 900`;

const GEMINI_SETTINGS = 'Add to ~/.gemini/settings.json:';
const OPENCODE_SETTINGS = 'Add to ~/.config/opencode/opencode.json:';
const DESKTOP_SETTINGS = `Add to ${process.platform === 'darwin' ? '~/Library/Application Support' : '~/.config'}/Claude/claude_desktop_config.json, which Settings > Developer > Edit Config opens, and restart Claude Desktop:`;
/** The time for a call, in which a person may have to read a preview. */
const CALL_TIMEOUT_MS = 900_000;

/** For a host that has no MCP elicitation. */
const cannotAsk = (host: string): string =>
  `${host} cannot show Bowline’s questions, so reads run and a call that needs your yes is refused. To make changes, run "bowline console" and connect the host to it with --url: they then wait for your yes there.`;
const unguarded = (host: string): string[] => [
  `The guard has no hook for ${host}. Its own shell runs under its own rules, with your credentials.`,
];

/** The paragraphs to print for one host. */
export interface Host {
  /** To have it start a Bowline of its own. */
  own: (server: Launch) => string[];
  /** To have it connect to a shared Bowline's /mcp. */
  shared: (url: string) => string[];
  guard: (hook: Hook) => string[];
}

export const HOSTS: Record<string, Host> = {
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
  'claude-desktop': {
    own: (server) => [
      DESKTOP_SETTINGS,
      asJson({ mcpServers: { bowline: { ...server, env: desktopVariables(process.env) } } }),
      'It passes on few variables, so add to "env" those that your config names. It starts in no folder of yours, so the workspace needs workspace.root in your config.',
      cannotAsk('Claude Desktop'),
    ],
    // Its file takes only programs, so a URL needs one that relays.
    shared(url) {
      const allowHttp = url.startsWith('http:') ? ['--allow-http'] : [];
      const args = ['-y', 'mcp-remote@0.18.3', url, '--header', 'Authorization:${AUTH_HEADER}', ...allowHttp];
      const env = { PATH: searchPath(process.env), AUTH_HEADER: 'Bearer TOKEN' };
      return [
        DESKTOP_SETTINGS,
        asJson({ mcpServers: { bowline: { command: npxPath(process.env), args, env } } }),
        'In place of TOKEN, put a token of team.users whose role is "caller". It passes through mcp-remote, a program from npm that is no part of Bowline.',
      ];
    },
    guard: () => [],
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
  'gemini-cli': {
    own: (server) => [
      GEMINI_SETTINGS,
      asJson({ mcpServers: { bowline: { ...server, env: { SSH_AUTH_SOCK: '$SSH_AUTH_SOCK' } } } }),
      'It keeps back variables whose names look secret, so add to "env" those that your config or your cluster’s login needs.',
      cannotAsk('Gemini CLI'),
    ],
    // Under "url", its older releases expect legacy SSE.
    shared: (url) => [
      GEMINI_SETTINGS,
      asJson({ mcpServers: { bowline: { httpUrl: url, headers: bearer(`\${${TOKEN_VARIABLE}}`) } } }),
      TOKEN_FROM_VARIABLE,
    ],
    guard: () => unguarded('Gemini CLI'),
  },
  opencode: {
    own: ({ command, args }) => [
      OPENCODE_SETTINGS,
      asJson({ mcp: { bowline: { type: 'local', command: [command, ...args], timeout: CALL_TIMEOUT_MS } } }),
      cannotAsk('opencode'),
    ],
    shared(url) {
      const headers = bearer(`{env:${TOKEN_VARIABLE}}`);
      return [
        OPENCODE_SETTINGS,
        asJson({ mcp: { bowline: { type: 'remote', url, headers, oauth: false, timeout: CALL_TIMEOUT_MS } } }),
        TOKEN_FROM_VARIABLE,
      ];
    },
    guard: () => unguarded('opencode'),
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
