import { messageOf } from '@bowline/kit';
import type { App } from '../app.ts';
import type { Command } from '../commands/command.ts';
import type { Keyboard } from '../terminal/keyboard.ts';
import { writeLine } from '../terminal/output.ts';
import { complain, remark, warn } from '../terminal/sentences.ts';
import { spinner } from '../terminal/spinner.ts';
import { readStdinLines } from '../terminal/stdin.ts';
import { TurnView } from '../terminal/turn-view.ts';
import type { Completion } from './completion-menu.ts';
import { Composer } from './composer.ts';
import { InputHistory, loadHistory } from './input-history.ts';
import { attachFiles, completeMention } from './mentions.ts';
import { recap } from './recap.ts';
import { completeSlash, isSlashCommand, runSlashCommand } from './slash.ts';
import { statusLine } from './status.ts';

const NO_MODEL = 'There is no model. To add one, run "bowline init". Commands work without.';

interface Chat {
  app: App;
  view: TurnView;
  signal: AbortSignal;
  /** Called when a prompt is up. The servers start only then, so that they do not delay the first one. */
  startServers: () => void;
}

interface Message {
  /** What the user wrote, without what they pasted. */
  typed: string;
  whole: string;
  /** Aborts when the user stops the turn. */
  signal: AbortSignal;
}

async function complete(typed: string, app: App): Promise<Completion[]> {
  if (!/^\/[a-z]*(?:\s|$)/i.test(typed)) return (await completeMention(typed, await app.agent())) ?? [];
  const lines = await completeSlash(typed, app);
  return lines.map((text) => ({ text, label: text.trimEnd().split(' ').at(-1) ?? text }));
}

async function* typedMessages(keyboard: Keyboard, chat: Chat): AsyncGenerator<Message> {
  const { app, view, signal } = chat;
  const { settings } = await app.config();
  let agent = await app.agent();
  const history = new InputHistory(await loadHistory(), (text) => agent.redact(text));
  const composer = new Composer(keyboard, history, (typed) => complete(typed, app));
  let turn = new AbortController();
  keyboard.editor = composer;
  keyboard.onInterrupt = () => {
    composer.unqueue();
    turn.abort(new DOMException('The user stopped the turn.', 'AbortError'));
  };
  const showStatus = (): void => writeLine(process.stderr, `\n${statusLine(agent, settings, view.tokens)}`);
  keyboard.onExpand = () => {
    view.results.expand();
    if (composer.isAtPrompt) showStatus();
  };
  view.results.canExpand = true;
  spinner.hint = 'Esc stops';
  await keyboard.hold();
  try {
    while (true) {
      agent = await app.agent();
      showStatus();
      turn = new AbortController();
      const next = composer.next(signal);
      chat.startServers();
      const typed = await next;
      if (typed === undefined) return;
      yield { typed, whole: keyboard.pastes.expand(typed), signal: AbortSignal.any([signal, turn.signal]) };
    }
  } finally {
    await history.saved();
  }
}

async function* pipedMessages({ signal, startServers }: Chat): AsyncGenerator<Message> {
  startServers();
  for await (const line of readStdinLines(signal)) {
    const typed = line.trim();
    if (typed) yield { typed, whole: typed, signal };
  }
}

async function respond({ typed, whole, signal }: Message, { app, view }: Chat): Promise<void> {
  const agent = await app.agent();
  try {
    if (isSlashCommand(whole)) return await runSlashCommand(agent.lift(whole), app, signal);
    if (!agent.model) return remark(NO_MODEL);
    view.results.startTurn();
    await attachFiles(typed, agent, view, signal);
    await view.show(agent.run(whole, { signal }));
  } catch (error) {
    complain(agent.redact(messageOf(error)));
    // What is queued counted on this, as a request does on the /context before it.
    app.person?.keyboard.editor?.unqueue();
  }
}

export const command: Command = {
  async run({ app, signal: ending }) {
    const agent = await app.agent();
    const cannotStart = new AbortController();
    const chat: Chat = {
      app,
      view: new TurnView(),
      signal: AbortSignal.any([ending, cannotStart.signal]),
      startServers() {
        const started = app.agent().then((current) => current.start());
        started.catch((error: unknown) => cannotStart.abort(error));
      },
    };
    const resumed = app.flags.continue || app.flags.resume;
    remark(`Bowline, ${resumed ? 'carrying on ' : ''}conversation ${agent.id}. /help lists the commands.`);
    if (resumed) remark(await recap(agent.id));
    if (!agent.model) remark(NO_MODEL);
    if (app.flags['no-guard']) warn('The guard’s kubectl rules are off for this run, and the record says so.');

    const keyboard = app.person?.keyboard;
    for await (const message of keyboard ? typedMessages(keyboard, chat) : pipedMessages(chat)) {
      if (/^\/(?:exit|quit)$/i.test(message.whole) || chat.signal.aborted) break;
      await respond(message, chat);
    }
    cannotStart.signal.throwIfAborted();
  },
};
