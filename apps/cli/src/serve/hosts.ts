import { join } from 'node:path';
import { didYouMean, forShell, UsageError } from '@bowline/kit';
import { endpointUrl, isPrivateChannel } from '@bowline/kit/http';
import { APP_FOLDER, programOf } from '../config/servers.ts';
import { HOSTS, type Hook, type Host } from './host-formats.ts';

const WHY_A_CALLER =
  'Never give a host an approver’s token. Its model may be able to read the token, and could then approve its own changes. A caller’s changes wait for an approver.';

const OTHER_NAMES = new Map([
  ['claude', 'claudecode'],
  ['gemini', 'geminicli'],
  ['codexcli', 'codex'],
  ['visualstudiocode', 'vscode'],
]);

const lettersOf = (name: string): string => name.toLowerCase().replace(/[\s._-]/g, '');

/** Takes a name as users type it: "Claude Desktop", "claude_desktop", "gemini". */
function hostNamed(typed: string): Host {
  const letters = OTHER_NAMES.get(lettersOf(typed)) ?? lettersOf(typed);
  for (const [name, host] of Object.entries(HOSTS)) if (lettersOf(name) === letters) return host;
  const names = Object.keys(HOSTS);
  throw new UsageError(`There are no lines for "${typed}".${didYouMean(typed, names)} There are: ${names.join(', ')}.`);
}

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
  const host = hostNamed(hostName);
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
