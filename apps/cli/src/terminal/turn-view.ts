import type { AgentEvent, StopReason } from '@bowline/agent';
import { oneLine, shorten, visible } from '@bowline/kit';
import { liveArea } from './live-area.ts';
import type { MarkdownStream } from './markdown.ts';
import { remark, warn } from './sentences.ts';
import { ResultView } from './result-view.ts';
import { spinner } from './spinner.ts';
import { colours, paintFor, screenOf } from './style.ts';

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
  readonly results = new ResultView();
  readonly #running = new Map<string, string>();
  /** The latest progress of each running call. */
  readonly #progress = new Map<string, string>();
  /** Set on a terminal with colours. Elsewhere Markdown's own marks are left in, since nothing else would show them. */
  #Markdown: typeof MarkdownStream | undefined;
  #markdown: MarkdownStream | undefined;
  #midLine = false;

  /** Shows one turn as it happens, and gives the reason why it ended. */
  async show(events: AsyncIterable<AgentEvent>): Promise<StopReason> {
    let reason: StopReason = 'cancelled';
    spinner.show('thinking');
    try {
      if (paintFor(process.stdout) === colours) this.#Markdown ??= (await import('./markdown.ts')).MarkdownStream;
      for await (const event of events) {
        if (event.type === 'text') this.#write(event.text);
        else if (event.type === 'done') reason = event.reason;
        else this.#report(event);
      }
    } finally {
      this.#endText();
      this.#running.clear();
      this.#progress.clear();
      spinner.stop();
    }
    if (reason !== 'finished') remark(STOPPED[reason]);
    return reason;
  }

  #write(text: string): void {
    spinner.stop();
    const { columns } = screenOf(process.stdout);
    if (this.#Markdown) this.#markdown ??= new this.#Markdown(colours, columns);
    if (this.#markdown) this.#markdown.columns = columns;
    liveArea.write(process.stdout, this.#markdown?.push(text) ?? visible(text.replaceAll('\r', '')));
    if (text) this.#midLine = !text.endsWith('\n');
  }

  #endText(): void {
    liveArea.write(process.stdout, (this.#markdown?.flush() ?? '') + (this.#midLine ? '\n' : ''));
    this.#markdown = undefined;
    this.#midLine = false;
  }

  #report(event: Exclude<AgentEvent, { type: 'text' | 'done' }>): void {
    this.#endText();
    if (event.type === 'notice') warn(event.message);
    else if (event.type === 'call') this.#running.set(event.id, callLine(event.tool, event.arguments));
    else if (event.type === 'progress') this.#progress.set(event.id, event.message);
    else if (event.type === 'result') this.#finish(event);
    else if (event.type === 'usage') {
      this.tokens.input += event.inputTokens;
      this.tokens.output += event.outputTokens;
    }
    spinner.show(this.#activity());
  }

  /** The running calls on one line, and under it the further lines of their progress, such as a command's output. */
  #activity(): string {
    const headings: string[] = [];
    const details: string[] = [];
    for (const [id, call] of this.#running) {
      const [news, ...lines] = this.#progress.get(id)?.split('\n') ?? [];
      headings.push(news ? `${shorten(call, 32)}: ${news}` : call);
      details.push(...lines);
    }
    return [headings.join(' · ') || 'thinking', ...details].join('\n');
  }

  #finish(result: Extract<AgentEvent, { type: 'result' }>): void {
    this.results.show(this.#running.get(result.id) ?? result.tool, result);
    this.#running.delete(result.id);
    this.#progress.delete(result.id);
  }
}
