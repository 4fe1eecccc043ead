import type { Listing } from './command.ts';

/** Each command is a file of this folder that exports `command`, and has an entry here. */
export const COMMANDS: ReadonlyMap<string, Listing> = new Map(
  Object.entries<Listing>({
    call: {
      usage: 'TOOL [JSON] [--json] [--max-bytes N]',
      help: 'Make one call, with no model.',
      inChat: true,
      load: () => import('./call.ts'),
    },
    tools: {
      usage: '[--json]',
      help: 'List the tools and their effects.',
      inChat: true,
      load: () => import('./tools.ts'),
    },
    policy: {
      usage: 'TOOL [JSON] [--json]',
      help: 'Say what would be decided, and by which rule.',
      inChat: true,
      load: () => import('./policy.ts'),
    },
    triage: {
      usage: '[KIND [NAME]] [-n NAMESPACE | -A] [--context NAME] [--from PATH] [--hosts GLOB [--sudo]] [--json]',
      help: 'Diagnose a cluster or a dump, and offer fixes, with no model. With --hosts, diagnose machines.',
      inChat: true,
      load: () => import('./triage.ts'),
    },
    undo: {
      usage: '[ID] [--context NAME]',
      help: 'Take a change back: this one, or the latest.',
      inChat: true,
      load: () => import('./undo.ts'),
    },
    log: {
      usage:
        '[ID] [--changes | --report | --verify] [--since TIME] [--until TIME] [--person NAME] [--tool GLOB] [--grep TEXT] [--all] [--json]',
      help: 'List conversations, show or write up one, search the record, list what was changed, or verify it.',
      load: () => import('./log.ts'),
    },
    serve: {
      usage: '[--http [HOST:]PORT] [--confirm ask|host]',
      help: 'Serve every tool, behind the policy, to another MCP host.',
      load: () => import('./serve.ts'),
    },
    console: {
      usage: '[--http [HOST:]PORT]',
      help: 'Serve the web console: alerts in, causes found, fixes approved.',
      load: () => import('./console.ts'),
    },
    init: {
      usage: '[--host NAME [--url URL]]',
      help: 'Write a first config, or print the lines for another host; with --url, for a shared Bowline.',
      load: () => import('./init.ts'),
    },
    doctor: {
      usage: '',
      help: 'Check the config, and what it leads to.',
      inChat: true,
      load: () => import('./doctor.ts'),
    },
    trust: {
      usage: '',
      help: 'Accept this project’s .bowline/config.json and AGENTS.md.',
      load: () => import('./trust.ts'),
    },
  }),
);
