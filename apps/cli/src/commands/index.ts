import { TRANSPORT_FLAGS, type Flag } from '@bowline/kit';
import { HOSTS } from '../serve/host-formats.ts';
import type { Description, Listing } from './command.ts';
import { CLUSTER_FLAGS, CONSOLE_PORT, MODEL_FLAGS } from './run-flags.ts';
import { FORMATS } from './triage-flags.ts';

const json: Flag = { help: 'Print JSON.' };

/** `bowline` with no command. */
export const CHAT: Description = {
  usage: '',
  help: 'Chat.',
  runFlags: { ...CLUSTER_FLAGS, ...MODEL_FLAGS },
};

/** `bowline -p`. */
export const PROMPT: Listing = {
  usage: 'PROMPT',
  help: 'Do one task, with nobody to ask. Reads stdin too.',
  flags: { json: { help: 'Print the answer, the calls and the tokens as JSON.' } },
  runFlags: { ...CHAT.runFlags, print: { short: 'p', help: 'Do one task, and leave.' } },
  examples: ['bowline --k8s -p "Why is checkout slow?"', 'journalctl -u api | bowline -p "Why did it stop?"'],
  load: () => import('./prompt.ts'),
};

/** Each command is a file of this folder that exports `command`, and has an entry here. */
export const COMMANDS: ReadonlyMap<string, Listing> = new Map(
  Object.entries<Listing>({
    triage: {
      usage: '[KIND [NAME]]',
      help: 'Find what is wrong in a cluster, a dump or on machines, with no model.',
      flags: {
        namespace: { value: 'NAME', short: 'n', help: 'Look in this namespace. Default: the context’s.' },
        'all-namespaces': { short: 'A', help: 'Look in every namespace.' },
        context: { value: 'NAME', help: 'Look in this context. Default: the current one.' },
        from: { value: 'PATH', help: 'Diagnose a dump from kubectl, and reach no cluster.' },
        hosts: { value: 'GLOB', multiple: true, help: 'Diagnose these machines over SSH.' },
        sudo: { help: 'With --hosts: look as root.' },
        format: {
          value: 'NAME',
          choices: FORMATS,
          help: 'Print text, markdown or json. Only text offers fixes.',
        },
        json,
      },
      runFlags: {
        watch: { help: 'Keep a live view. In a pipe, print what changes.' },
        interval: { value: 'TIME', help: 'With --watch: the time between looks. Default: 10s.' },
        'allow-writes': { help: 'Offer the fixes in this run. Each needs your yes.' },
        k8s: { help: 'Changes nothing: triage reads without it.' },
      },
      examples: ['bowline triage -n shop', 'bowline triage deploy/web --allow-writes', "bowline triage --hosts 'web*'"],
      inChat: true,
      load: () => import('./triage.ts'),
    },
    undo: {
      usage: '[ID]',
      help: 'Take a change back: this one, or the latest.',
      flags: { context: { value: 'NAME', help: 'Take back the latest change in this context.' } },
      runFlags: { k8s: CLUSTER_FLAGS.k8s, 'allow-writes': CLUSTER_FLAGS['allow-writes'] },
      inChat: true,
      load: () => import('./undo.ts'),
    },
    call: {
      usage: 'TOOL [KEY=VALUE…]',
      help: 'Make one call, with no model.',
      flags: { json, 'max-bytes': { value: 'N', help: 'Cut the result to this size.' } },
      runFlags: CLUSTER_FLAGS,
      examples: ['bowline --k8s call k8s_get kind=pods', `bowline --k8s call k8s_get '{"kind": "pods"}'`],
      inChat: true,
      load: () => import('./call.ts'),
    },
    tools: {
      usage: '',
      help: 'List the tools and their effects.',
      flags: { json },
      runFlags: CLUSTER_FLAGS,
      inChat: true,
      load: () => import('./tools.ts'),
    },
    policy: {
      usage: 'TOOL [KEY=VALUE…]',
      help: 'Say what would be decided, and by which rule.',
      flags: { json },
      runFlags: CLUSTER_FLAGS,
      inChat: true,
      load: () => import('./policy.ts'),
    },
    log: {
      usage: '[ID]',
      help: 'List conversations, show one, or search the record.',
      flags: {
        changes: { help: 'List what was changed, by whom, and on whose yes.' },
        report: { help: 'Write the conversation up in Markdown.' },
        verify: { help: 'Check that no line was altered.' },
        since: { value: 'TIME', help: 'From then on: 2h, 09:30, 2027-01-01.' },
        until: { value: 'TIME', help: 'Up to then.' },
        person: { value: 'NAME', help: 'What this person called, wrote or answered.' },
        tool: { value: 'GLOB', help: 'Calls of these tools.' },
        grep: { value: 'TEXT', help: 'What has this text.' },
        all: { help: 'Show all, not only the latest.' },
        json,
      },
      examples: ['bowline log --changes --since 2h'],
      load: () => import('./log.ts'),
    },
    serve: {
      usage: '',
      help: 'Serve every tool, behind the policy, to another MCP host.',
      flags: TRANSPORT_FLAGS,
      runFlags: CLUSTER_FLAGS,
      load: () => import('./serve.ts'),
    },
    console: {
      usage: '',
      help: 'Serve the web console: alerts in, causes found, fixes approved.',
      flags: {
        http: { value: '[HOST:]PORT', help: `Listen here. Default: ${CONSOLE_PORT}.` },
        'allowed-host': { ...TRANSPORT_FLAGS['allowed-host'], help: 'Accept this name or glob in Host and Origin.' },
      },
      runFlags: CLUSTER_FLAGS,
      load: () => import('./console.ts'),
    },
    init: {
      usage: '',
      help: 'Find clusters, hosts and a model, and write the config; or print the lines for another MCP host.',
      flags: {
        host: { value: 'NAME', choices: Object.keys(HOSTS), help: 'Print the lines that add Bowline to this host.' },
        url: { value: 'URL', help: 'With --host: connect it to the shared Bowline at this address.' },
      },
      load: () => import('./init.ts'),
    },
    doctor: {
      usage: '',
      help: 'Check the config, and what it leads to.',
      runFlags: CHAT.runFlags,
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
