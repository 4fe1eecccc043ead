import type { CallEvent } from '../call/types.ts';

export type StopReason =
  | 'finished'
  | 'cancelled'
  | 'step-limit'
  | 'repeated-failure'
  | 'output-limit'
  | 'filtered'
  | 'empty-reply'
  | 'call-as-text';

export type AgentEvent =
  | { type: 'text'; text: string }
  | CallEvent
  /** Of one request to the model. */
  | { type: 'usage'; inputTokens: number; outputTokens: number }
  | { type: 'notice'; message: string }
  /** `text` is the model's last reply. */
  | { type: 'done'; reason: StopReason; text: string };
