import { EventEmitter, on } from 'node:events';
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

/** Turns what a turn emits into a stream. The stream ends after `done`, or throws the error that is emitted. */
export function eventChannel(): {
  emit: (event: AgentEvent | Error) => void;
  events: AsyncGenerator<AgentEvent, void>;
} {
  const channel = new EventEmitter();
  const emitted = on(channel, 'event') as AsyncIterable<[AgentEvent | Error]>;
  async function* read(): AsyncGenerator<AgentEvent, void> {
    for await (const [event] of emitted) {
      if (event instanceof Error) throw event;
      yield event;
      if (event.type === 'done') return;
    }
  }
  return { emit: (event) => void channel.emit('event', event), events: read() };
}
