import { check, formatBytes, messageOf, untilAborted, withDeadline, type ToolResult } from '@bowline/kit';
import { z } from 'zod';
import { asText } from './functions.ts';
import { MAX_REPLY_BYTES, Program, type ProgramOptions } from './program.ts';
import { isJsonObject, type JsonObject, type SourceTool, type ToolSource } from './source.ts';

export interface ExtensionOptions extends ProgramOptions {
  name: string;
  deferred?: boolean | undefined;
  startupTimeoutSeconds?: number | undefined;
  timeoutSeconds?: number | undefined;
}

const listing = z.object({
  tools: z.array(
    z.object({
      name: z.string().min(1),
      description: z.string().nullish(),
      schema: z.record(z.string(), z.unknown()).nullish(),
      mutates: z.unknown().optional(),
    }),
  ),
});

const STRING_OR_BRACE = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g;

/** Gathers lines into replies. A line outside any object is junk, and is skipped. */
function replyReader(onReply: (reply: string) => void, onTooLarge: () => void): (line: string) => void {
  let lines: string[] = [];
  let [depth, size] = [0, 0];
  return (line) => {
    if (depth === 0 && !/^\s*\{/.test(line)) return;
    lines.push(line);
    size += line.length;
    if (size > MAX_REPLY_BYTES) return onTooLarge();
    for (const [token] of line.matchAll(STRING_OR_BRACE)) depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (depth > 0) return;
    onReply(lines.join('\n').trim());
    [lines, depth, size] = [[], 0, 0];
  };
}

/** Replies carry no ID, so requests go one at a time, and a program that misses a reply is started afresh. */
class Dialogue {
  readonly #options: ProgramOptions;
  #program: Program | undefined;
  #waiting: Waiting | undefined;
  #closed = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: ProgramOptions) {
    this.#options = options;
  }

  ask(request: JsonObject, seconds: number, cancellation: AbortSignal): Promise<JsonObject> {
    const reply = this.#queue.then(() => withDeadline(seconds, cancellation, (signal) => this.#send(request, signal)));
    this.#queue = reply.catch(() => {});
    return untilAborted(reply, cancellation);
  }

  #start(): Program {
    const program: Program = new Program(
      this.#options,
      replyReader(
        (reply) => this.#program === program && this.#waiting?.resolve(reply),
        () => program.kill(`it wrote a reply of more than ${formatBytes(MAX_REPLY_BYTES)}`),
      ),
    );
    void program.ended.then((how) => {
      if (this.#program !== program) return;
      this.#program = undefined;
      this.#waiting?.reject(new Error(`No reply, because ${how}.`));
    });
    return program;
  }

  async #send(request: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    if (this.#closed) throw new Error('It has been closed.');
    const program = (this.#program ??= this.#start());
    const reply = new Promise<string>((resolve, reject) => (this.#waiting = { resolve, reject }));
    program.writeLine(JSON.stringify(request));
    try {
      return JSON.parse(await untilAborted(reply, signal)) as JsonObject;
    } catch (error) {
      this.#program = undefined;
      program.kill('it missed a reply');
      // The parser's message quotes a piece of the reply, which may be part of a secret.
      throw error instanceof SyntaxError ? new Error('Its reply is not valid JSON.') : error;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#program?.stop();
  }
}

interface Waiting {
  resolve(reply: string): void;
  reject(error: Error): void;
}

function resultOf({ result, error }: JsonObject): ToolResult {
  if (error != null && error !== '' && error !== false)
    return { text: asText(isJsonObject(error) && error.message ? error.message : error), failure: 'failed' };
  if (result === undefined) return { text: 'The reply holds neither "result" nor "error".', failure: 'failed' };
  return { text: asText(result) };
}

/** A program in any language that answers one JSON object with another. */
export function extension(options: ExtensionOptions): ToolSource {
  const { name, deferred, startupTimeoutSeconds = 10, timeoutSeconds = 120 } = options;
  const dialogue = new Dialogue(options);
  return {
    name: `extension ${name}`,
    deferred,
    transport: () => 'JSON lines',
    close: () => dialogue.close(),
    async start() {
      const reply = await dialogue.ask({ event: 'list_tools' }, startupTimeoutSeconds, new AbortController().signal);
      const checked = check(listing, reply, 'key');
      if (checked.problems) throw new Error(`Its reply to list_tools does not fit: ${checked.problems[0]?.message}`);
      return checked.value.tools.map((tool): SourceTool => ({
        name: tool.name,
        description: tool.description ?? '',
        inputSchema: tool.schema ?? { type: 'object' },
        effect: tool.mutates === false ? 'read' : 'write',
        run: (args, { signal }) =>
          dialogue
            .ask({ event: 'invoke_tool', tool: tool.name, args }, timeoutSeconds, signal)
            .then(resultOf, (error: unknown) => {
              const doubt = tool.mutates === false ? '' : ' It may have made its change: check before trying again.';
              throw new Error(`The extension ${name} failed. ${messageOf(error)}${doubt}`);
            }),
      }));
    },
  };
}
