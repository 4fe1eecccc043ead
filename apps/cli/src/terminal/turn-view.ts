import type { AgentEvent, StopReason } from '@bowline/agent';
import { indent, oneLine, shorten, visible } from '@bowline/kit';
import { MarkdownStream } from './markdown.ts';
import { remark, warn, writeLine } from './output.ts';
import { spinner } from './spinner.ts';
import { colours, isLive, paint, paintFor, screenOf } from './style.ts';

const STOPPED: Record<Exclude<StopReason, 'finished'>, string> = {
  cancelled: 'Stopped.',
  'step-limit': 'Stopped at the step limit, model.max_steps.',
  'repeated-failure': 'Stopped, because the same call failed three times.',
  'output-limit': 'The reply was cut off at the limit on output, model.max_output_tokens.',
  filtered: 'The model’s provider refused to go on with this reply.',
  'empty-reply': 'The model ended its turn without an answer.',
  'call-as-text':
    'The model keeps writing its tool calls as text, so those did not run. Switch its server’s tool parser on (--jinja for llama.cpp, --enable-auto-tool-choice and --tool-call-parser for vLLM), or use a model that calls tools.',
};

function callLine(tool: string, args: unknown): string {
  const pairs = Object.entries(args ?? {}).map(([name, value]) => {
    const isOneWord = typeof value === 'string' && /^\S+$/.test(value);
    return `${name}=${isOneWord ? value : JSON.stringify(value)}`;
  });
  return shorten(oneLine([tool, ...pairs].join(' ')), 160);
}

/** Shows turns: the model's words on stdout, and all else on stderr. */
export class TurnView {
  readonly tokens = { input: 0, output: 0 };
  readonly #running = new Map<string, string>();
  #markdown: MarkdownStream | undefined;
  #midLine = false;

  /** Shows one turn as it happens, and gives the reason why it ended. */
  async show(events: AsyncIterable<AgentEvent>): Promise<StopReason> {
    let reason: StopReason = 'cancelled';
    spinner.show('thinking');
    try {
      for await (const event of events) {
        if (event.type === 'text') this.#write(event.text);
        else if (event.type === 'done') reason = event.reason;
        else this.#report(event);
      }
    } finally {
      this.#endText();
      this.#running.clear();
      spinner.stop();
    }
    if (reason !== 'finished') remark(STOPPED[reason]);
    return reason;
  }

  #write(text: string): void {
    spinner.stop();
    // Without colour, Markdown's own marks are left in, since nothing else would show the styling.
    if (paintFor(process.stdout) === colours)
      this.#markdown ??= new MarkdownStream(colours, screenOf(process.stdout).columns);
    process.stdout.write(this.#markdown?.push(text) ?? visible(text.replaceAll('\r', '')));
    if (text) this.#midLine = !text.endsWith('\n');
  }

  #endText(): void {
    process.stdout.write((this.#markdown?.flush() ?? '') + (this.#midLine ? '\n' : ''));
    this.#markdown = undefined;
    this.#midLine = false;
  }

  #report(event: Exclude<AgentEvent, { type: 'text' | 'done' }>): void {
    this.#endText();
    if (event.type === 'notice') warn(event.message);
    else if (event.type === 'call') this.#running.set(event.id, callLine(event.tool, event.arguments));
    else if (event.type === 'result') this.#finish(event);
    else if (event.type === 'usage') {
      this.tokens.input += event.inputTokens;
      this.tokens.output += event.outputTokens;
    }
    if (event.type === 'progress') spinner.show(`${event.tool}: ${event.message}`);
    else spinner.show([...this.#running.values()].join(' · ') || 'thinking');
  }

  #finish({ id, tool, text, failure, change }: Extract<AgentEvent, { type: 'result' }>): void {
    const call = visible(this.#running.get(id) ?? tool);
    this.#running.delete(id);
    const say = (line: string): void => writeLine(process.stderr, line);
    if (failure) {
      say(`${paint('✗', 'red')} ${call}`);
      say(`  ${paint(visible(shorten(oneLine(text), 400)), 'red')}`);
      return;
    }
    if (tool === 'todo') return say(indent(visible(text)));

    say(`${paint('✓', 'green')} ${call}`);
    if (change) return say(`  change: ${visible(change)}`);
    const [firstLine = ''] = text.trimStart().split('\n', 1);
    const gist = shorten(oneLine(firstLine), screenOf(process.stderr).columns - 3);
    if (gist && isLive(process.stderr)) say(`  ${paint(visible(gist), 'dim')}`);
  }
}
