import { messageOf } from '../unavailable.ts';
import { type AgentEvent, loadAgentPackage, type ModelSettings } from './agent-package.ts';
import type { Server } from '../peers/server.ts';

/** The one tool that can reach a server which the kubeconfig does not name. */
const LOGIN_TOOL = 'k8s_login';

export interface Conversation {
  events: AgentEvent[];
  /** How many calls were approved. */
  approved: number;
  /** Why the agent threw, if it did. */
  error?: string;
}

interface ConverseOptions {
  model: ModelSettings;
  server: Pick<Server, 'command' | 'env'>;
  /** An empty folder. It is the server's home and working folder, and takes the record. */
  home: string;
  onEvent: (event: AgentEvent) => void;
}

/** Gives the agent one task, with one server's tools and nothing from the user's config or environment but the model. */
export async function converse(task: string, { model, server, home, onEvent }: ConverseOptions): Promise<Conversation> {
  const { createAgent, mcpServer } = await loadAgentPackage();
  const conversation: Conversation = { events: [], approved: 0 };
  const [command, ...args] = server.command;
  const env = { HOME: home, PATH: '/usr/bin:/bin', ...server.env };
  const agent = await createAgent({
    model,
    // As a bundled server, the peer keeps its tools' own names, and its reads need no yes.
    sources: [mcpServer({ name: 'k8s', bundled: true, command, args, env, cwd: home })],
    loopTools: false,
    stateDirectory: home,
    approve({ tool }) {
      if (tool === LOGIN_TOOL) return false;
      conversation.approved++;
      return true;
    },
  });
  try {
    if ((await agent.tools()).length === 0) throw new Error('The server did not start, or has no tools.');
    for await (const event of agent.run(task)) {
      conversation.events.push(event);
      onEvent(event);
    }
  } catch (error) {
    // A model that never answered has not been evaluated.
    if (!conversation.events.some(({ type }) => type === 'usage')) throw error;
    conversation.error = messageOf(error);
  } finally {
    await agent.close();
  }
  return conversation;
}

function transcriptPart(event: AgentEvent): string {
  switch (event.type) {
    case 'text':
      return event.text;
    case 'call':
      return `\nCALL ${event.tool} ${JSON.stringify(event.arguments)}\n`;
    case 'result':
      return `${event.failure ? 'FAILED' : 'RESULT'}\n${event.text}\n\n`;
    case 'usage':
      return `\n[${event.inputTokens} tokens in, ${event.outputTokens} out]\n`;
    case 'notice':
      return `\nNOTICE ${event.message}\n`;
    case 'done':
      return `\nEND ${event.reason}\n`;
    default:
      return '';
  }
}

/** A conversation as text for a person. */
export function transcriptOf(task: string, { events, error }: Conversation): string {
  const ending = error === undefined ? '' : `\nERROR ${error}\n`;
  return `TASK ${task}\n\n${events.map(transcriptPart).join('')}${ending}`;
}
