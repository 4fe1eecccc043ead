// What the user is told when no compaction can help.
import type { ContextWindow } from './window.ts';

export const enlargeOllama = ({ tokens }: ContextWindow): string =>
  `Start Ollama with OLLAMA_CONTEXT_LENGTH=${Math.max(32_768, 2 * tokens)}`;

export const formatTokens = (tokens: number): string => tokens.toLocaleString('en');

export interface Limits {
  window: ContextWindow;
  /** The bytes of the system prompt and the tools. */
  fixed: number;
  isOllama: boolean;
}

function howToEnlarge({ window, isOllama }: Limits): string {
  if (!window.isLearnt) return 'Raise model.context_tokens if the model takes more';
  return isOllama ? enlargeOllama(window) : 'Give the model a larger context';
}

/** There is no room for any conversation. */
export function contextTooSmall(limits: Limits): string {
  const { window, fixed } = limits;
  const needed = formatTokens(window.counter.estimate({ fixed, conversation: 0 }));
  const cause = `The instructions and tools take about ${needed} tokens of the model’s ${formatTokens(window.tokens)}, which leaves no room for a conversation and a reply.`;
  return `${cause} ${howToEnlarge(limits)}, or switch some tools off.`;
}

/** There is no room for this prompt. */
export function promptTooLarge(limits: Limits, promptBytes: number): string {
  const { window, fixed } = limits;
  const tokensIn = (bytes: number): string => formatTokens(window.counter.estimate({ fixed: 0, conversation: bytes }));
  const room = tokensIn(Math.max(window.roomBeside(fixed), 0));
  const cause = `The prompt is too large: it has about ${tokensIn(promptBytes)} tokens, and the model’s context has room for ${room}.`;
  return `${cause} ${howToEnlarge(limits)}, or send less.`;
}
