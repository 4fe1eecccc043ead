import { MODES, type Mode } from '@bowline/agent';
import { callAndPrint } from '../../commands/call-and-print.ts';
import type { Command, Listing } from '../../commands/command.ts';
import { COMMANDS } from '../../commands/index.ts';

export interface SlashListing extends Listing {
  /** The rest of the line is its one argument, as typed. */
  takesText?: boolean;
  /** It prints what a tool or a report says, which must not be wrapped as the chat's own sentences are. */
  printsVerbatim?: boolean;
}

const modeCommand: Command = {
  arity: [0, 1],
  async run({ app, args: [mode], print }) {
    const agent = await app.agent();
    if (mode !== undefined) agent.setMode(mode.toLowerCase() as Mode);
    print(`The mode is ${agent.mode}.`);
  },
};
const rewindCommand: Command = { run: (invocation) => callAndPrint(invocation, 'rewind', {}) };

const OWN_COMMANDS: Record<string, SlashListing> = {
  rewind: {
    usage: '',
    help: 'Take back the last change to the workspace’s files.',
    printsVerbatim: true,
    load: async () => ({ command: rewindCommand }),
  },
  context: {
    usage: '[NAME]',
    help: 'Show, pick or set the Kubernetes context, for this run.',
    load: async () => ({ command: (await import('./place.ts')).contextCommand }),
  },
  namespace: {
    usage: '[NAME]',
    help: 'The same for the namespace.',
    load: async () => ({ command: (await import('./place.ts')).namespaceCommand }),
  },
  mode: {
    usage: '[MODE]',
    help: `Show or set the mode: ${MODES.join(', ')}.`,
    load: async () => ({ command: modeCommand }),
  },
  model: { usage: '[[PROVIDER/]NAME]', help: 'Show, pick or set the model.', load: () => import('./model.ts') },
  clear: { usage: '', help: 'Begin a new conversation.', load: () => import('./clear.ts') },
  compact: {
    usage: '[WHAT TO KEEP]',
    help: 'Replace the conversation with a summary, to make room.',
    takesText: true,
    load: () => import('./compact.ts'),
  },
  resume: { usage: '[ID]', help: 'Carry an earlier conversation on.', load: () => import('./resume.ts') },
  help: {
    usage: '[COMMAND]',
    help: 'Show this, or a command’s options.',
    load: async () => ({ command: (await import('./help.ts')).helpCommand(SLASH_COMMANDS) }),
  },
};

const SHARED_COMMANDS = [...COMMANDS].filter(([, { inChat }]) => inChat);

/** The chat's commands, but for /exit: those that it shares with the command line, and then its own. */
export const SLASH_COMMANDS: ReadonlyMap<string, SlashListing> = new Map([
  ...SHARED_COMMANDS.map(([name, listing]): [string, SlashListing] => [name, { ...listing, printsVerbatim: true }]),
  ...Object.entries(OWN_COMMANDS),
]);

export const SLASH_NAMES = [...SLASH_COMMANDS.keys(), 'exit'].map((name) => `/${name}`);
