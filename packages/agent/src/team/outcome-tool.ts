// The tool with which a model learns what became of a call that it had to leave waiting.
import { parseArguments, inputSchemaOf, normalizeTypes, type ToolResult } from '@bowline/kit';
import { z } from 'zod';
import { refusalOf, waitingResult } from '../call/asking.ts';
import type { AskedQuestion } from '../questions/question.ts';
import type { ToolSource } from '../sources/source.ts';

const NAME = 'bowline_outcome';
/** Under the minute after which many hosts give up on a call. */
const DEFAULT_WAIT_SECONDS = 45;

const input = {
  question: z.string().describe('The ID from the result that began with "Waiting"'),
  wait_seconds: z.number().min(0).max(600).optional().describe(`Default ${DEFAULT_WAIT_SECONDS}`),
};

/** Gives the question when it is over, or as it stands when the signal fires. It follows replacements. */
export type AwaitOutcome = (id: string, signal: AbortSignal) => Promise<AskedQuestion>;

/** Tells a model how to learn the outcome. */
export function outcomeAdvice({ id }: AskedQuestion): string {
  return `Do not repeat the call. Tell the user, then call ${NAME} {"question": "${id}"}, which waits for the outcome.`;
}

function resultOf(question: AskedQuestion): ToolResult {
  const { tool, state, result, answer } = question;
  const approved = `Approved by ${answer?.approver ?? 'an unknown person'}.`;
  if (result) return { ...result, change: undefined, undoes: undefined, text: `${approved}\n${result.text}` };
  if (state === 'waiting') return waitingResult(question, outcomeAdvice(question));
  if (state === 'running')
    return { text: `${approved} ${tool} is still running. Call ${NAME} again.`, failure: 'failed' };
  if (state === 'interrupted') {
    const text = `${approved} Bowline stopped while ${tool} ran. It may have made its change, and was not repeated: check first.`;
    return { text, failure: 'failed' };
  }
  return refusalOf(question);
}

/** Once `stopping` fires, the tool no longer waits. */
export function outcomeTool(awaitOutcome: AwaitOutcome, stopping: AbortSignal): ToolSource {
  const inputSchema = inputSchemaOf(input);
  return {
    name: 'questions',
    start: async () => [
      {
        name: NAME,
        effect: 'read',
        awaitsAnswer: true,
        description: 'Use after a call answered "Waiting". It waits for the approver, and gives that call’s result.',
        inputSchema,
        normalize: (args) => normalizeTypes(inputSchema, args),
        async run(args, { signal }) {
          const { question: id, wait_seconds: seconds = DEFAULT_WAIT_SECONDS } = parseArguments(NAME, input, args);
          const timeUp = new AbortController();
          const timer = setTimeout(() => timeUp.abort(), seconds * 1000);
          const waiting = awaitOutcome(id, AbortSignal.any([signal, timeUp.signal, stopping]));
          const question = await waiting.finally(() => clearTimeout(timer));
          const result = resultOf(question);
          if (question.id === id) return result;
          return { ...result, text: `What the call would do had changed, so it was asked anew.\n${result.text}` };
        },
      },
    ],
  };
}
